"""Model answers for chapter 8."""

import tensorlab as torch


def leaky_relu(x, slope):
    """Both choices are worked out for every element, and the sign picks between them."""
    return torch.where(x < 0, slope * x, x)


def green_screen(actor, scenery):
    """The mask has one answer for each pixel, and a 1 in its shape lets the three channels share it."""
    red, green, blue = actor.unbind(2)
    cloth = (green > red) & (green > blue)
    return torch.where(cloth[:, :, None], scenery, actor)


def mean_of_known(readings):
    """where does not choose the nan, while multiplying by 0 kept it."""
    known = ~readings.isnan()
    return torch.where(known, readings, 0.0).sum(1) / known.sum(1)


def causal_weights(scores):
    """exp(-inf) is 0, so the future gets nothing, and what is left still adds up to 1."""
    positions = torch.arange(scores.shape[2])
    future = positions > positions[:, None]
    return scores.masked_fill(future, -torch.inf).softmax(2)


def loud_samples(sound, threshold):
    """nonzero gives [hits, 1], and taking its column leaves [hits], however many there are."""
    loud = sound.abs() >= threshold
    return loud.nonzero()[:, 0], sound[loud]


def bounding_box(mask):
    """Each hit is a row and a column, so the smallest and largest of each are the box's edges."""
    hits = mask.nonzero()
    return torch.cat([hits.amin(0), hits.amax(0)])


def reverse_along(x, dim):
    """Picking every slice, from the last down to 0, reverses them."""
    return x.index_select(dim, torch.arange(x.shape[dim] - 1, -1, -1))


def predict_selected_shapes():
    """where broadcasts, take has its index's shape, and a masked result has one entry for each hit."""
    return {
        "x.index_select(0, i)": [2, 4],
        "x.index_select(1, i)": [3, 2],
        "x.take(i)": [2],
        "x.masked_select(x >= 4)": [8],
        "(x >= 9).nonzero()": [3, 2],
        "torch.where(x >= 9, x, 0)": [3, 4],
        "torch.where(i[:, None] > 0, x[0], 0)": [2, 4],
        "x.masked_select((x >= 4).byte())": "RuntimeError",
    }


def marks_earned(marks, chosen):
    """Each choice stays in its question's row and picks an option. Then the sum removes the questions."""
    return marks.gather(1, chosen).sum(0)


def predict_gathers():
    """Each number of the index is replaced by one element, and must be a real position along dim."""
    return {
        "1, [[2], [0]]": [[3], [4]],
        "1, [[1, 1, 0, 2], [2, 1, 0, 0]]": [[2, 2, 1, 3], [6, 5, 4, 4]],
        "0, [[1, 0, 1]]": [[4, 2, 6]],
        "1, [[2, 0]]": [[3, 1]],
        "0, [[2], [0]]": "RuntimeError",
        "1, [[-1], [0]]": "RuntimeError",
    }


def sort_by_key(pages, relevance):
    """The indices say where each row's best came from, and gather fetches the page from the same place."""
    return pages.gather(1, relevance.argsort(descending=True))


def last_real_word(words, lengths):
    """The result has the shape of the index, so the position is repeated for every feature."""
    batch, _, features = words.shape
    index = (lengths - 1)[:, None, None].expand(batch, 1, features)
    return words.gather(1, index).squeeze(1)


def keep_top_k(scores, k):
    """topk says what to keep and where it was, and scatter writes it back there."""
    values, indices = scores.topk(k)
    return torch.full_like(scores, -torch.inf).scatter(1, indices, values)


def confusion_table(labels, guesses, classes):
    """Each sample votes for one cell, by its flat position, and scatter_add_ counts every vote."""
    cells = labels * classes + guesses
    counts = torch.zeros(classes * classes, dtype=torch.int64)
    return counts.scatter_add_(0, cells, torch.ones_like(cells)).view(classes, classes)


def cross_entropy_by_gather(scores, labels):
    """log_softmax never stores a tiny probability, and gather picks each row's true class."""
    return -scores.log_softmax(1).gather(1, labels[:, None]).mean()


def padded_loss(scores, targets):
    """The real positions, as [hits, words] and [hits], are the inputs of an ordinary cross-entropy."""
    real = targets != -100
    return -scores[real].log_softmax(1).gather(1, targets[real][:, None]).mean()
