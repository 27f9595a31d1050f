"""Model answers for chapter 3."""

import tensorlab as torch


def shrink_channel(image, channel, step):
    """The two slices keep their dimensions, and the plain number removes the channels."""
    return image[::step, ::step, channel]


def crop_center(images, height, width):
    """// gives the smaller half of each margin, and ... leaves the earlier dimensions whole."""
    top = (images.shape[-2] - height) // 2
    left = (images.shape[-1] - width) // 2
    return images[..., top : top + height, left : left + width]


def black_out(image, top, left, side):
    """A clone has its own storage, where a slice, even of everything, is a view."""
    result = image.clone()
    result[top : top + side, left : left + side] = 0
    return result


def contiguous_strides(shape):
    """A step along one dimension jumps over all the elements of the dimensions after it."""
    strides = []
    step = 1
    for size in reversed(shape):
        strides.insert(0, step)
        step *= size
    return tuple(strides)


def slice_layout(cols, strides, offset, top, bottom, step):
    """Skipping rows moves the offset by whole row strides, and a step multiplies its dimension's stride."""
    shape = (bottom - top, len(range(0, cols, step)))
    return shape, (strides[0], strides[1] * step), offset + top * strides[0]


def true_class_scores(scores, labels):
    """Two index tensors are read together, so row i is paired with column labels[i]."""
    return scores[torch.arange(len(labels)), labels]


def replace_missing(readings, fill):
    """Assigning through a mask writes in place, so it is done to a clone."""
    result = readings.clone()
    result[readings == -999] = fill
    return result


def flatten_batch(images):
    """-1 stands for everything after the batch, and reshape copies if the strides need that."""
    return images.reshape(len(images), -1)


def predict_squeezes():
    """Sizes of 1 can be added and removed, and there must always be 8 elements."""
    return {
        "x.squeeze(0)": [4, 1, 2],
        "x.squeeze()": [4, 2],
        "x.squeeze(1)": [1, 4, 1, 2],
        "x.unsqueeze(-1)": [1, 4, 1, 2, 1],
        "x[0, :, None]": [4, 1, 1, 2],
        "x.view(2, -1)": [2, 4],
        "x.view(3, -1)": "RuntimeError",
    }


def channels_first(image):
    """permute moves each stride along with its size, so every element keeps its meaning."""
    return image.permute(2, 0, 1)


def predict_views():
    """Lists and masks copy. No one stride reads a transpose in order, so view refuses and reshape copies."""
    return {
        "x[1:, ::2]": "view",
        "x[[1, 2]]": "copy",
        "x[x > 5]": "copy",
        "x.reshape(2, 6)": "view",
        "x.t()[0]": "view",
        "x.t().view(12)": "RuntimeError",
        "x.t().reshape(12)": "copy",
    }


def gray_to_color(images):
    """The new dimension gets a stride of 0, so all three channels read the same memory."""
    return images.unsqueeze(1).expand(-1, 3, -1, -1)


def tile_wallpaper(tile, height, width):
    """One more copy than fits whole always covers the wall, and the slices cut off the rest."""
    rows, cols, _ = tile.shape
    return tile.repeat(height // rows + 1, width // cols + 1, 1)[:height, :width]


def film_strip(frames):
    """With count just before width, merging the two lays each frame's row after that of the frame before."""
    count, height, width = frames.shape
    return frames.permute(1, 0, 2).reshape(height, count * width)


def enlarge(image, factor):
    """Each dimension is followed by its copies, so merging the pairs keeps the copies side by side."""
    height, width = image.shape
    blocks = image[:, None, :, None].expand(height, factor, width, factor)
    return blocks.reshape(height * factor, width * factor)


def cut_patches(image, side):
    """Split to [down, y, across, x, channel], bring down and across together, and merge them."""
    height, width, channels = image.shape
    split = image.reshape(height // side, side, width // side, side, channels)
    return split.permute(0, 2, 1, 3, 4).reshape(-1, side, side, channels)


def join_patches(patches, across):
    """Split to [down, across, y, x, channel], put y after down, and merge each pair."""
    count, side, _, channels = patches.shape
    split = patches.reshape(count // across, across, side, side, channels)
    return split.permute(0, 2, 1, 3, 4).reshape(-1, across * side, channels)
