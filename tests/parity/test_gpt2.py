"""The last step of the chapter on attention, with the real weights. The first run downloads 353 MB."""

import os
import socket
import subprocess
import sys

import numpy as np
import pytest
import torch

import tensorlab
from tests.course.exercise_checks import CATALOG, load
from tools.notebook import DOWNLOADS, read

CHAPTER = CATALOG.chapter("attention")
CELLS = [cell.source for cell in read(CHAPTER.notebook).cells if DOWNLOADS in cell.metadata.get("tags", [])]


def written_by(library):
    """The notebook's own cells, with the model answers, once the learner has agreed to the download."""
    names = load(CHAPTER.solutions, library)
    exec("from tensorlab.course import load_gpt2\n" + "\n".join(CELLS).replace("=False", "=True"), names)
    logits = names["gpt_logits"](names["story"], names["outer"], names["blocks"], 12)
    return names["story"], logits, names["gpt2"].tokenizer


def test_the_model_answers_give_the_same_logits_and_story_as_on_pytorch(capsys):
    (story, logits, tokenizer), (their_story, their_logits, _) = map(written_by, (tensorlab, torch))
    assert isinstance(logits, tensorlab.Tensor) and isinstance(their_logits, torch.Tensor)
    assert story.tolist() == their_story.tolist()
    np.testing.assert_allclose(logits.numpy(), their_logits.numpy(), rtol=1e-4, atol=1e-3)
    assert capsys.readouterr().out.count("Alice opened the door, and") == 2
    # Both libraries could agree on a wrong wiring. Only the right one finds English likely.
    assert tokenizer.decode([logits[0, 2].argmax().item()]) == " door"
    assert tensorlab.nn.functional.cross_entropy(logits[0, :-1], story[0, 1:]) < 4


def printed(code, home, **variables):
    program = f"import sys; from tensorlab.course import load_gpt2; {code}"
    settings = os.environ | {"HF_HOME": str(home), "HF_HUB_CACHE": str(home)} | variables
    result = subprocess.run(
        [sys.executable, "-c", program], env=settings, capture_output=True, text=True, check=True
    )
    return result.stdout


def test_it_asks_first_and_touches_no_network(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as hub:
        hub.setblocking(False)
        said = printed("print(load_gpt2())", tmp_path, HF_ENDPOINT=f"http://127.0.0.1:{hub.getsockname()[1]}")
        with pytest.raises(BlockingIOError):
            hub.accept()
    assert "353 MB" in said and said.endswith("None\n")


def test_it_says_when_it_is_offline(tmp_path):
    assert "may be offline" in printed("load_gpt2(download=True)", tmp_path, HF_HUB_OFFLINE="1")


def test_it_says_how_to_install_what_is_missing(tmp_path):
    said = printed("sys.modules['tokenizers'] = None; load_gpt2()", tmp_path)
    assert '%pip install "huggingface-hub' in said and '"tokenizers<1' in said
