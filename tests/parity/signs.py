"""Judging a decomposition, whose vectors have arbitrary signs."""

import numpy as np
import torch

from tests.parity.bridge import values_of

# For each operation: where its values come among the results, and where each matrix of vectors does.
PLACES = {"svd": (1, (0, 2)), "linalg.svd": (1, (0, 2)), "linalg.eigh": (0, (1,))}


def as_columns(name, outcome):
    """The results with each vector a column, less the extra ones of `full_matrices`, which may be any.

    None if the vectors, the extra ones too, are not of length 1 and at right angles.
    """
    values_at, places = PLACES[name]
    parts = [*outcome[:2], outcome[2].mT] if name == "linalg.svd" else list(outcome)
    for at in places:
        columns = values_of(parts[at])
        if not np.allclose(columns.mT @ columns, np.eye(columns.shape[-1]), atol=1e-5):
            return None
        parts[at] = parts[at][..., : parts[values_at].shape[-1]]
    return parts


def with_our_signs(name, theirs, ours):
    """PyTorch's columns, each turned to face as ours does. A left and a right vector turn together."""
    parts, places = as_columns(name, theirs), PLACES[name][1]
    overlaps = (values_of(parts[places[0]]) * values_of(ours[places[0]])).sum(-2, keepdims=True)
    flips = torch.tensor(np.sign(overlaps)).to(parts[0])
    return [part * flips if at in places else part for at, part in enumerate(parts)]
