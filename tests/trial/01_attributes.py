"""Model-written answers for chapter 1 that lie close to the line between right and wrong."""

import math

import tensorlab as torch


def values_per_sample__wrong_at_least_one(batch):
    """An empty sample has no elements."""
    return max(1, batch[0].numel())


def values_per_sample__right_shape(batch):
    """The product of the other sizes."""
    return math.prod(batch.shape[1:])


def nested_shape__wrong_three_levels(data):
    """It stops too soon."""
    shape = []
    while isinstance(data, list) and len(shape) < 7:
        shape.append(len(data))
        data = data[0] if data else 0
    return shape


def nested_shape__right_checks_itself(data):
    """A tensor that is only printed is not part of the answer."""
    print(torch.tensor(data).shape)
    shape = []
    while isinstance(data, list):
        shape.append(len(data))
        data = data[0] if data else 0
    return shape


def memory_bytes__wrong_span(x):
    """It counts the gaps between the elements."""
    return (
        (1 + sum((n - 1) * s for n, s in zip(x.shape, x.stride(), strict=True))) * x.element_size()
        if x.numel()
        else 0
    )


def smallest_int_dtype__wrong_unsigned(low, high):
    """Only 8 bits come unsigned."""
    if low >= 0 and 255 < high < 65536:
        return torch.int16
    dtypes = [torch.uint8, torch.int8, torch.int16, torch.int32, torch.int64]
    return next(d for d in dtypes if torch.iinfo(d).min <= low and high <= torch.iinfo(d).max)


def to_unit_range__wrong_guesses_scale(image):
    """A dark picture is taken to be scaled already."""
    return image / 255 if (image > 1).any() else image.float()


def to_unit_range__right_table(image):
    """A table of all the levels."""
    return torch.linspace(0, 1, 256)[image.long()]


def to_pixels__wrong_short(image):
    """int16 overflows before the clamp."""
    return (image * 255).round().short().clamp(0, 255).byte()


def to_pixels__wrong_biased(image):
    """It rounds up too early."""
    return (image.clamp(0, 1) * 255 + 0.6).byte()


def to_pixels__right_half_up(image):
    """Adding a half and cutting is rounding."""
    return (image.clamp(0, 1) * 255 + 0.5).byte()


def to_pixels__right_int32(image):
    """int32 holds a million times 255."""
    return (image * 255).round().int().clamp(0, 255).byte()


def blend_photos__right_bits(a, b):
    """The shared bits, and half of the others."""
    return (a & b) + (a ^ b) // 2


def storage_position__wrong_skips_zero(index, strides):
    """A stride may be 0."""
    return sum(i * max(s, 1) for i, s in zip(index, strides, strict=True))


def encode_text__wrong_lower(text, vocabulary):
    """Capitals are characters too."""
    return torch.tensor([vocabulary.index(c) for c in text.lower()], dtype=torch.int64)


def encode_text__wrong_bytes(text, vocabulary):
    """A position may be above 255."""
    return torch.tensor([vocabulary.index(c) % 256 for c in text], dtype=torch.uint8).long()


def decode_text__wrong_strips(codes, vocabulary):
    """Spaces at the ends belong to the text."""
    return "".join(vocabulary[i] for i in codes).strip()


def brighten__right_prints(image, amount):
    """Printing is not a loop."""
    print("before", image.tolist())
    return (image.short() + amount).clip(0, 255).byte()
