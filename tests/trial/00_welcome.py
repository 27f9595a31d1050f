"""Model-written answers for chapter 0 that lie close to the line between right and wrong."""

import tensorlab as torch


def double__wrong_whole(x):
    """It drops fractions."""
    return (x * 2).long()


def double__wrong_narrow(x):
    """Large integers overflow."""
    return (x.int() * 2).to(x.dtype) if x.dtype == torch.int64 else x * 2


def double__right_stacked(x):
    """Two copies added up."""
    return torch.stack([x, x]).sum(0)


def to_fahrenheit__wrong_weather(celsius):
    """It assumes that the temperature is that of the weather."""
    return celsius.clamp(-50, 60) * 1.8 + 32
