"""Model-written answers for chapter 3 that lie close to the line between right and wrong."""

import tensorlab as torch

F = torch.nn.functional


def shrink_channel__wrong_long(image, channel, step):
    """Floats lose their fractions."""
    return image[::step, ::step, channel].long()


def black_out__wrong_each_row(image, top, left, side):
    """It loops over the rows of the square."""
    result = image.clone()
    for row in range(top, top + side):
        result[row, left : left + side] = 0
    return result


def black_out__wrong_three_channels(image, top, left, side):
    """There may be more."""
    result = image.clone()
    result[top : top + side, left : left + side, :3] = 0
    return result


def black_out__wrong_minimum(image, top, left, side):
    """Negative values stay."""
    result = image.clone()
    result[top : top + side, left : left + side].clamp_(max=0)
    return result


def black_out__right_mask(image, top, left, side):
    """Multiplying by a mask."""
    mask = torch.ones_like(image)
    mask[top : top + side, left : left + side] = 0
    return image * mask


def crop_center__wrong_each_picture(images, height, width):
    """It loops over the batch."""
    top, left = (images.shape[-2] - height) // 2, (images.shape[-1] - width) // 2
    flat = images.reshape(-1, *images.shape[-2:])
    crops = [one[top : top + height, left : left + width] for one in flat]
    return torch.stack(crops).view(*images.shape[:-2], height, width)


def true_class_scores__wrong_masked_max(scores, labels):
    """A negative score loses to the zeros."""
    return (scores * F.one_hot(labels, scores.shape[1])).amax(1)


def true_class_scores__right_masked_sum(scores, labels):
    """The other scores become 0."""
    return (scores * F.one_hot(labels, scores.shape[1])).sum(1)


def replace_missing__wrong_each_gap(readings, fill):
    """It loops over the missing readings."""
    result = readings.flatten().clone()
    for at in (result == -999).nonzero():
        result[at] = fill
    return result.view(readings.shape)


def replace_missing__wrong_threshold(readings, fill):
    """A real reading may be very low."""
    return readings.masked_fill(readings < -50, fill)


def replace_missing__wrong_absolute(readings, fill):
    """999 is a real reading."""
    return readings.masked_fill(readings.abs() == 999, fill)


def replace_missing__right_arithmetic(readings, fill):
    """A mask weighs the two choices."""
    missing = (readings == -999).float()
    return readings * (1 - missing) + fill * missing


def channels_first__wrong_offset(image):
    """A part of a tensor does not start at 0."""
    h, w, c = image.shape
    return image.as_strided((c, h, w), (image.stride(2), image.stride(0), image.stride(1)), 0)


def channels_first__right_strides(image):
    """The same strides in another order."""
    h, w, c = image.shape
    return image.as_strided((c, h, w), (image.stride(2), image.stride(0), image.stride(1)))


def enlarge__wrong_through_floats(image, factor):
    """Large integers lose digits."""
    return image.float().repeat_interleave(factor, 0).repeat_interleave(factor, 1).to(image.dtype)


def enlarge__right_lookup(image, factor):
    """Each pixel looks up its source."""
    rows, cols = (torch.arange(n * factor) // factor for n in image.shape)
    return image[rows][:, cols]
