"""Model-written answers for chapter 16 that lie close to the line between right and wrong."""

import tensorlab as torch


def has_right_gradient__wrong_tracks_the_input(f, x):
    """It switches tracking on for the caller's tensor."""
    return torch.autograd.gradcheck(f, (x.requires_grad_().double(),), raise_exception=False)


def has_right_gradient__right_by_catching(f, x):
    """It catches the error."""
    try:
        return torch.autograd.gradcheck(f, x.double().requires_grad_())
    except RuntimeError:
        return False
