"""Right answers for chapter 3 that are written differently from the model ones."""

import math

import tensorlab as torch


def shrink_channel(image, channel, step):
    plane = image.permute(2, 0, 1)[channel]
    return plane[torch.arange(0, len(plane), step)][:, ::step]


def crop_center(images, height, width):
    for dim, wanted in ((-2, height), (-1, width)):
        images = images.narrow(dim, (images.size(dim) - wanted) // 2, wanted)
    return images.clone()


def black_out(image, top, left, side):
    keep = torch.ones_like(image)
    keep[top:, left:][:side, :side].fill_(0)
    return image * keep


def contiguous_strides(shape):
    return [math.prod(shape[d + 1 :]) for d in range(len(shape))]


def slice_layout(cols, strides, offset, top, bottom, step):
    down, across = strides
    return [[bottom - top, math.ceil(cols / step)], [down, step * across], down * top + offset]


def true_class_scores(scores, labels):
    return scores.flatten()[torch.arange(0, scores.numel(), scores.shape[1]) + labels]


def true_class_scores__with_a_range(scores, labels):
    return scores[range(len(scores)), labels]


def replace_missing(readings, fill):
    return torch.where(readings < -998, fill, readings)


def flatten_batch(images):
    return images.contiguous().view(-1, images[0].numel())


def channels_first(image):
    return image.transpose(0, 2).transpose(1, 2)


def gray_to_color(images):
    return images[None].expand(3, *images.shape).transpose(0, 1)


def tile_wallpaper(tile, height, width):
    column = tile.repeat(math.ceil(height / tile.shape[0]), 1, 1)[:height]
    return column.repeat(1, math.ceil(width / tile.shape[1]), 1)[:, :width]


def film_strip(frames):
    return frames.transpose(1, 2).flatten(0, 1).t()


def enlarge(image, factor):
    rows, cols = (torch.arange(size * factor) // factor for size in image.shape)
    return image[rows][:, cols]


def cut_patches(image, side):
    return image.unfold(0, side, side).unfold(1, side, side).flatten(0, 1).movedim(1, -1)


def join_patches(patches, across):
    return patches.unflatten(0, (-1, across)).transpose(1, 2).flatten(2, 3).flatten(0, 1)
