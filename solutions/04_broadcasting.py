"""Model answers for chapter 4."""

import tensorlab as torch


def add_exam_bonus(scores, scale, bonus):
    """[exams] lines up with the last dimension, so every student's row meets the same numbers."""
    return scores * scale + bonus


def predict_broadcasts():
    """Lined up on the right, 32 meets 8 and 6 meets 3. Every other pair is equal or holds a 1."""
    return {
        "[4, 32, 8] + []": [4, 32, 8],
        "[4, 32, 8] + [1, 8]": [4, 32, 8],
        "[4, 32, 8] + [32]": "RuntimeError",
        "[4, 32, 8] + [32, 1]": [4, 32, 8],
        "[6, 2] + [3, 2]": "RuntimeError",
        "[5] + [1, 1, 5]": [1, 1, 5],
    }


def broadcast_shape(a, b):
    """Padding on the left lines the shapes up on the right. After that, each pair is handled by itself."""
    length = max(len(a), len(b))
    a = [1] * (length - len(a)) + a
    b = [1] * (length - len(b)) + b
    result = []
    for i in range(length):
        if a[i] != b[i] and a[i] != 1 and b[i] != 1:
            return None
        result.append(max(a[i], b[i]))
    return result


def add_student_bonus(scores, bonus):
    """[students, 1, 1] varies with the student, and stretches over terms and exams."""
    return scores + bonus[:, None, None]


def fade_images(images, mask, strength):
    """Each factor has its real size where it varies, and a 1 in every later dimension."""
    return images * mask[:, :, None] * strength[:, None, None, None]


def times_table(rows, cols):
    """A column against a row gives every pair."""
    return torch.arange(1, rows + 1)[:, None] * torch.arange(1, cols + 1)


def one_hot_labels(labels, classes):
    """Each label is compared with every class number, and equals exactly one of them."""
    return (labels[:, None] == torch.arange(classes)).float()


def padding_mask(lengths, width):
    """Positions count from 0, so the real ones are those below the length."""
    return torch.arange(width) < lengths[:, None]


def disc_mask(height, width, row, col, radius):
    """With y as a column and x as a row, the formula for one pixel covers them all."""
    y = torch.arange(height)[:, None]
    x = torch.arange(width)
    return (y - row) ** 2 + (x - col) ** 2 <= radius**2


def stretched_strides(shape, strides, target):
    """A stride of 0 reads the same place again, so new and stretched dimensions need no memory."""
    result = [0] * (len(target) - len(shape))
    for i in range(len(shape)):
        result.append(0 if shape[i] == 1 else strides[i])
    return result


def predict_in_place():
    """In place, the broadcast shape must be exactly the shape that the left tensor already has."""
    return {
        "[4, 3] += [3]": [4, 3],
        "[3] += [4, 3]": "RuntimeError",
        "[4, 1] * [1, 4]": [4, 4],
        "[4, 1] *= [1, 4]": "RuntimeError",
        "[4, 4] / [4]": [4, 4],
        "[3] += [1, 3]": "RuntimeError",
    }


def center_rows(x):
    """keepdim leaves the means as a [rows, 1] column, which stretches along each row."""
    return x - x.mean(1, keepdim=True)


def mean_squared_miss(predicted, actual):
    """With both of shape [n], nothing stretches, and each prediction meets only its own value."""
    return ((predicted.squeeze(1) - actual) ** 2).mean()


def normalize_channels(images, mean, std):
    """[channels, 1, 1] lines up with [channels, height, width], and the batch is added on the left."""
    return (images - mean[:, None, None]) / std[:, None, None]


def distance_table(a, b):
    """[n, 1, d] - [m, d] holds every difference, and summing over d leaves [n, m]."""
    differences = a[:, None] - b
    return (differences**2).sum(2).sqrt()
