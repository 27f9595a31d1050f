"""Model answers for chapter 6."""

import tensorlab as torch


def nudge_weights(weights, slopes, rate):
    """-= writes into the caller's tensor, where = only moved a local name to a new one."""
    weights -= rate * slopes


def cross_fade(first, last, frames):
    """Weights of shape [frames, 1, 1] vary with the frame, and stretch over the picture."""
    weights = torch.linspace(0, 1, frames)[:, None, None]
    return first.lerp(last, weights)


def predict_result_dtypes():
    """The higher kind wins, a Python number never widens, / gives floats, and in place nothing can change."""
    return {
        "int64 + float32": "float32",
        "int64 / int64": "float32",
        "int32 * float16": "float16",
        "uint8 * 100": "uint8",
        "uint8 * 1.0": "float32",
        "float16 + 0.1": "float16",
        "bool + int16": "int16",
        "int64 *= 0.5": "RuntimeError",
    }


def snap_to_grid(x, step, limit):
    """Counted in steps, the allowed values are the whole numbers, which round can find."""
    return ((x / step).round() * step).clamp(-limit, limit)


def pixel_box(low, high):
    """floor and ceil keep their direction for negative numbers too, and after them the cast loses nothing."""
    return low.floor().long(), high.ceil().long()


def wrap_degrees(angles):
    """% 360 gives 0 to 359 whatever the sign, and shifting there and back moves that range down by 180."""
    return (angles + 180) % 360 - 180


def decibels(power, quietest):
    """Clamping comes first, so the logarithm never sees a zero."""
    return 10 * power.clamp(min=quietest).log10()


def chance_of_any(p, n):
    """log1p never stores 1 - p, and expm1 never stores a result near 1, so no digits are lost."""
    return -torch.expm1(n * torch.log1p(-p))


def from_polar(distances, degrees):
    """cos and sin give the point at distance 1 in that direction, once the angle is in radians."""
    angles = degrees * torch.pi / 180
    return torch.stack([distances * angles.cos(), distances * angles.sin()], dim=1)


def to_polar(points):
    """atan2 sees the sign of each coordinate, so it knows which quarter of the circle a point is in."""
    x, y = points.unbind(1)
    return torch.stack([(x**2 + y**2).sqrt(), torch.atan2(y, x)], dim=1)


def sigmoid_by_hand(x):
    """exp may overflow to inf, but 1 / inf is 0, which is the right answer."""
    return 1 / (1 + torch.exp(-x))


class Switch(torch.nn.Module):
    def __init__(self, threshold, sharpness):
        super().__init__()
        self.threshold = threshold
        self.sharpness = sharpness
        self.squash = torch.nn.Sigmoid()

    def forward(self, x):
        return self.squash(self.sharpness * (x - self.threshold))


def soft_switch(threshold, sharpness):
    """Each object keeps its own two numbers and its part, and calling it runs forward."""
    return Switch(threshold, sharpness)


def shopping_bills(orders, recipes, costs):
    """The first product adds up over the cakes, and the second over the ingredients."""
    return orders @ recipes @ costs


def matmul_by_hand(a, b):
    """[n, k, 1] * [k, m] holds every product, and summing over k leaves [n, m]."""
    return (a[:, :, None] * b).sum(1)


def dense_layer(x, weight, bias):
    """Transposed, each output's weights are a column, and the bias lines up with those columns."""
    return (x @ weight.t() + bias).relu()


def predict_matmul_shapes():
    """The inner sizes must be equal and disappear. Only earlier dimensions broadcast, and never for mm."""
    return {
        "[2, 3] @ [3, 4]": [2, 4],
        "[3, 4] @ [2, 3]": "RuntimeError",
        "[2, 3] @ [3]": [2],
        "[3] @ [3]": [],
        "[2, 3] @ [1, 4]": "RuntimeError",
        "[7, 2, 3] @ [3, 4]": [7, 2, 4],
        "[7, 1, 2, 3] @ [5, 3, 4]": [7, 5, 2, 4],
        "mm([7, 2, 3], [3, 4])": "RuntimeError",
    }


def attention_scores(queries, keys):
    """Swapping the last two dimensions makes the keys columns, and leaves any batch dimensions alone."""
    d = queries.shape[-1]
    return queries @ keys.transpose(-2, -1) / d**0.5


def cosine_table(a, b):
    """Once every row has length 1, a plain dot product is the cosine."""
    a = a / (a**2).sum(1, keepdim=True).sqrt()
    b = b / (b**2).sum(1, keepdim=True).sqrt()
    return a @ b.t()


def squared_distances(a, b):
    """Only the middle term needs both points. The other two are a column and a row, which broadcast."""
    a_squared = (a**2).sum(1, keepdim=True)
    b_squared = (b**2).sum(1)
    return (a_squared - 2 * a @ b.t() + b_squared).clamp(min=0)
