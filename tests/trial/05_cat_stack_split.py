"""Model-written answers for chapter 5 that lie close to the line between right and wrong."""

import tensorlab as torch


def frame_image__wrong_border_loop(image, border):
    """It adds one ring at a time."""
    for _ in range(border):
        framed = torch.zeros(image.shape[0] + 2, image.shape[1] + 2, image.shape[2])
        framed[1:-1, 1:-1] = image
        image = framed
    return image


def interleave_rows__wrong_long(even, odd):
    """Floats lose their fractions."""
    result = torch.zeros(2 * len(even), even.shape[1], dtype=torch.int64)
    result[::2], result[1::2] = even, odd
    return result


def flight_path__right_broadcast(start, velocity, steps):
    """Each step at once."""
    return start + torch.arange(steps + 1)[:, None] * velocity


def box_corners__right_matrix(boxes):
    """The corners are linear in the box."""
    return boxes @ torch.tensor([[1, 0, 1, 0], [0, 1, 0, 1], [-0.5, 0, 0.5, 0], [0, -0.5, 0, 0.5]])


def pad_sentences__wrong_through_floats(sentences, filler):
    """Large codes lose digits."""
    lengths = [len(s) for s in sentences]
    batch = torch.ones(len(lengths), max(lengths)) * filler
    for row, sentence in zip(batch, sentences, strict=True):
        row[: len(sentence)] = sentence
    return batch.long(), torch.tensor(lengths)


def pack_documents__wrong_skips_empty(documents, end, width):
    """An empty document gets its mark too."""
    codes = [code for document in documents if len(document) for code in [*document.tolist(), end]]
    return torch.tensor(codes + [end] * (-len(codes) % width)).view(-1, width)


def add_ones_column__wrong_divide(x):
    """Nan at zeros."""
    return torch.cat([x[:, :1] / x[:, :1], x], 1)
