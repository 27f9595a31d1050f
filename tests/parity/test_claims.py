"""What the course claims and older tutorials write, a line each in claims.txt. PyTorch is the judge."""

import math
import warnings
from pathlib import Path

import numpy as np
import pytest
import torch

import tensorlab

CLAIMS = Path(__file__).with_name("claims.txt").read_text(encoding="utf-8").splitlines()


def outcome(library, claim):
    *steps, last = claim.split("; ")
    names = {
        name: getattr(library, name) for name in tensorlab.__all__ if name not in ("int", "float", "bool")
    }
    names |= {"torch": library, "T": library.tensor, "np": np, "math": math}
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            exec("; ".join(steps), names)
            result = repr(eval(last, names))
        except (SyntaxError, NameError):
            raise  # A malformed claim would fail alike on both libraries, and so "agree".
        except Exception as error:
            result = type(error).__name__
    library.set_default_dtype(library.float32)
    library.set_printoptions(profile="default")
    return result, any(each.category is UserWarning for each in caught)


@pytest.fixture(autouse=True)
def pytorch_warns_every_time(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    torch.set_warn_always(True)
    monkeypatch.setattr(torch.storage, "_always_warn_typed_storage_removal", True)
    yield
    torch.set_warn_always(False)


@pytest.mark.parametrize("claim", CLAIMS)
def test_a_claim_has_the_same_outcome_and_warning(claim):
    assert outcome(tensorlab, claim) == outcome(torch, claim)
