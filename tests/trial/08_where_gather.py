"""Model-written answers for chapter 8 that lie close to the line between right and wrong."""

import tensorlab as torch

F = torch.nn.functional


def leaky_relu__right_maximum(x, slope):
    """The slope is at most 1."""
    return torch.maximum(x, slope * x)


def green_screen__wrong_zero_is_missing(actor, scenery):
    """Scenery may be black."""
    cloth = actor[..., 1:2] > actor[..., ::2].amax(2, keepdim=True)
    behind = scenery * cloth
    return torch.where(behind > 0, behind, actor)


def mean_of_known__wrong_sentinel(readings):
    """A real reading may be -999."""
    filled = readings.nan_to_num(-999)
    return (filled * (filled != -999)).sum(1) / (filled != -999).sum(1)


def causal_weights__wrong_minus_100(scores):
    """A real score may be lower."""
    return scores.masked_fill(torch.ones_like(scores).tril() == 0, -100).softmax(-1)


def causal_weights__right_minus_a_billion(scores):
    """No score comes near it."""
    return scores.masked_fill(torch.ones_like(scores).tril() == 0, -1e9).softmax(-1)


def loud_samples__wrong_each_click(sound, threshold):
    """It loops over the loud samples."""
    at = (sound.abs() >= threshold).nonzero()[:, 0]
    return at, torch.tensor([sound[i].item() for i in at], dtype=torch.int64)


def loud_samples__wrong_zeros_lost(sound, threshold):
    """With a threshold of 0, silence is loud too."""
    at = (sound * (sound.abs() >= threshold)).nonzero()[:, 0]
    return at, sound[at]


def marks_earned__wrong_no_penalties(marks, chosen):
    """Marks may be negative."""
    return marks.gather(1, chosen).clamp(min=0).sum(0)


def sort_by_key__wrong_absolute(pages, relevance):
    """Relevance may be negative."""
    return pages.gather(1, relevance.abs().argsort(descending=True))


def confusion_table__right_one_hot(labels, guesses, classes):
    """A product of two one-hot tables."""
    return (F.one_hot(labels, classes).float().T @ F.one_hot(guesses, classes).float()).long()


def bounding_box__wrong_scans(mask):
    """It walks in from each side."""
    ends = []
    for hits in (mask.any(1), mask.any(0), mask.any(1).flip(0), mask.any(0).flip(0)):
        ends.append(0)
        while not hits[ends[-1]]:
            ends[-1] += 1
    return torch.tensor([*ends[:2], mask.shape[0] - 1 - ends[2], mask.shape[1] - 1 - ends[3]])


def bounding_box__wrong_gaps(mask):
    """Assumes no gaps."""
    p = mask.nonzero().amin(0)
    return torch.cat([p, p + torch.stack([mask.any(1).sum(), mask.any(0).sum()]) - 1])


def mean_of_known__right_nansum(readings):
    """Uses nansum."""
    return readings.nansum(1) / (readings == readings).sum(1)
