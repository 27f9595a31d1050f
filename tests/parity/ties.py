"""Judging an operation that may name any one of several equal values."""

import torch

from tests.parity.bridge import values_of

# Where `dim` comes among the arguments. max, min, argmax, argmin and a stable sort promise the first of
# equal values, so their indices must be the same as PyTorch's.
DIM_AT = {"sort": 1, "argsort": 1, "mode": 1, "median": 1, "topk": 2, "kthvalue": 2}


def indices_in(outcome):
    return outcome[1] if isinstance(outcome, tuple) else outcome


def chose_otherwise(name, kwargs, theirs, ours):
    """Whether the operation is free to choose, and the two libraries named different positions."""
    if name not in DIM_AT or kwargs.get("stable") or (name == "median" and not isinstance(theirs, tuple)):
        return False
    return (values_of(indices_in(theirs)) != values_of(indices_in(ours))).any()


def with_our_choice(name, args, kwargs, theirs, ours):
    """What is wrong with our indices, if anything, and the outcome that PyTorch would have with them.

    The values of that outcome are gathered from our positions, so its gradient goes to those positions.
    """
    input = args[0]
    dim = args[DIM_AT[name]] if len(args) > DIM_AT[name] else kwargs.get("dim", -1)
    named = torch.tensor(values_of(indices_in(ours)), device=input.device)
    our_places, their_places = (
        each if each.ndim == input.ndim else each.unsqueeze(dim) for each in (named, indices_in(theirs))
    )
    if ((our_places < 0) | (our_places >= (input.size(dim) if input.ndim else 1))).any():
        return "indices out of range", None
    if (our_places.sort(dim).values.diff(dim=dim) == 0).any():
        return "indices name one position twice", None
    picked, due = input.gather(dim, our_places), input.gather(dim, their_places)
    if not ((picked == due) | (picked.isnan() & due.isnan())).all():
        return "indices pick other values", None
    return None, (picked.view(named.shape), named) if isinstance(theirs, tuple) else named
