"""Model answers for chapter 5."""

import tensorlab as torch


def join_recordings(clips):
    """There will be more time, and time is dimension 1."""
    return torch.cat(clips, dim=1)


def add_ones_column(x):
    """cat does not broadcast, so the ones are made as a full column: [rows, 1]."""
    return torch.cat([torch.ones(len(x), 1), x], dim=1)


def cat_shape(shapes, dim):
    """Every shape must agree with the first, except at dim, where the sizes add up."""
    result = list(shapes[0])
    for shape in shapes[1:]:
        if len(shape) != len(result):
            return None
        for d in range(len(shape)):
            if d == dim:
                result[d] += shape[d]
            elif shape[d] != result[d]:
                return None
    return result


def frame_image(image, border):
    """Once the sides are on, the picture is wider, and the top and bottom must be as wide as that."""
    height, width, channels = image.shape
    side = torch.zeros(height, border, channels)
    bar = torch.zeros(border, width + 2 * border, channels)
    return torch.cat([bar, torch.cat([side, image, side], dim=1), bar])


def merge_channels(red, green, blue):
    """The channels are a new dimension, and dim says where it goes in the result."""
    return torch.stack([red, green, blue], dim=2)


def predict_joins():
    """cat adds the sizes along dim. stack inserts the number of tensors there. Neither stretches a 1."""
    return {
        "cat [5, 3] [5, 3] dim=0": [10, 3],
        "stack [3] [3] dim=0": [2, 3],
        "stack [5, 4] [5, 4] [5, 4] dim=1": [5, 3, 4],
        "cat [5, 3] [1, 3] dim=0": [6, 3],
        "cat [5, 3] [1, 3] dim=1": "RuntimeError",
        "stack [5, 3] [1, 3] dim=0": "RuntimeError",
        "stack [] [] dim=0": [2],
    }


def stack_by_cat(tensors, dim):
    """Each tensor gets the new dimension at size 1, and cat adds those 1s up."""
    return torch.cat([tensor.unsqueeze(dim) for tensor in tensors], dim)


def interleave_rows(even, odd):
    """[rows, 2, cols] puts each even row next to its odd one, and reshape keeps that order."""
    rows, cols = even.shape
    return torch.stack([even, odd], dim=1).reshape(2 * rows, cols)


def flight_path(start, velocity, steps):
    """+ makes a new tensor for each step, where += kept changing one. stack gives each its own row."""
    position = start
    path = [position]
    for _ in range(steps):
        position = position + velocity
        path.append(position)
    return torch.stack(path)


def cut_batches(samples, labels, size):
    """Both are cut at the same places, so zip pairs each batch with its own labels."""
    return list(zip(samples.split(size), labels.split(size), strict=True))


def predict_pieces():
    """split is told the size. chunk works one out, rounding up, and may run out of elements early."""
    return {
        "x.split(2)": [2, 2, 1],
        "x.chunk(2)": [3, 2],
        "x.split(4)": [4, 1],
        "x.chunk(4)": [2, 2, 1],
        "x.split(9)": [5],
        "x.split([1, 4])": [1, 4],
        "x.split([2, 2])": "RuntimeError",
    }


def share_evenly(jobs, workers):
    """Everyone gets the share rounded down, and the first few take one each of the jobs left over."""
    share = len(jobs) // workers
    extra = len(jobs) % workers
    return jobs.split([share + 1] * extra + [share] * (workers - extra))


def box_corners(boxes):
    """Counting from the end finds the four numbers, however many dimensions come before them."""
    x, y, width, height = boxes.unbind(-1)
    return torch.stack([x - width / 2, y - height / 2, x + width / 2, y + height / 2], dim=-1)


def pad_sentences(sentences, filler):
    """cat makes the sentences equally long, and then stack accepts them."""
    lengths = [len(sentence) for sentence in sentences]
    longest = max(lengths)
    rows = []
    for sentence in sentences:
        padding = torch.full((longest - len(sentence),), filler)
        rows.append(torch.cat([sentence, padding]))
    return torch.stack(rows), torch.tensor(lengths)


def pack_documents(documents, end, width):
    """The second % turns a whole missing row into none, for a stream that already fills its last row."""
    pieces = []
    for document in documents:
        pieces += [document, torch.tensor([end])]
    stream = torch.cat(pieces)
    missing = (width - len(stream) % width) % width
    return torch.stack(torch.cat([stream, torch.full((missing,), end)]).split(width))
