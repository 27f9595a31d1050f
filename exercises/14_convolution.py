"""How the exercises of chapter 14 are checked."""

from itertools import pairwise
from typing import Any

import numpy as np

import tensorlab as torch
from tensorlab.course.checking import (
    choice,
    exercise,
    floats,
    forbid,
    integer,
    no_loops,
    only,
    outcome,
    prediction,
    tensor,
    uses,
)

nn = torch.nn
F = torch.nn.functional
RANKS = ("1d", "2d", "3d")
NO_CONVOLUTION = forbid(
    "convolution", *(f"conv{kind}{rank}" for kind in ("", "_transpose") for rank in RANKS)
)
NO_POOLING = forbid(*(f"{kind}_pool{rank}" for kind in ("max", "adaptive_max") for rank in RANKS))


def _starts(n: int, k: int, stride: int) -> range:
    return range(0, n - k + 1, stride)


def _filtered(image: np.ndarray, kernel: np.ndarray, stride: int = 1) -> np.ndarray:
    """One feature map. Any dims before the last two are summed too."""
    (height, width), (kh, kw) = image.shape[-2:], kernel.shape[-2:]
    return np.array(
        [
            [(image[..., i : i + kh, j : j + kw] * kernel).sum() for j in _starts(width, kw, stride)]
            for i in _starts(height, kh, stride)
        ]
    )


def _bordered(images: np.ndarray, padding: int) -> np.ndarray:
    return np.pad(images, [(0, 0)] * (images.ndim - 2) + [(padding, padding)] * 2)


@exercise(
    inputs=[floats("n"), floats("k")],
    sizes={"k": (1, "n")},
    kind="build",
    rules=[no_loops, NO_CONVOLUTION],
)
def slide_kernel(signal: np.ndarray, kernel: np.ndarray) -> np.ndarray:
    return np.array([signal[i : i + len(kernel)] @ kernel for i in _starts(len(signal), len(kernel), 1)])


slide_kernel.hints(
    "Make a table with one window in each row. Each row then needs its dot product with the kernel.",
    "`unfold` makes the table. A matrix `@` a vector gives a dot product for each row.",
    "`signal.unfold(0, ___, 1) @ ___`",
)
slide_kernel.mistake(
    lambda signal, kernel: signal.unfold(0, len(kernel), 1) * kernel,
    "Those are the products. Now add up the products of each window.",
)
slide_kernel.mistake(
    lambda signal, kernel: signal.unfold(0, len(kernel), len(kernel)) @ kernel,
    "Those windows do not overlap. The window should move by one position each time.",
)
slide_kernel.mistake(
    lambda signal, kernel: signal.unfold(0, len(kernel), 1) @ kernel.flip(0),
    "That reverses the kernel. Here its first weight meets the first value of each window.",
)


@exercise(
    examples=[
        *((6, 3, 1, 1), (6, 3, 2, 1), (10, 3, 4, 0), (7, 2, 1, 0), (11, 3, 4, 0), (9, 4, 3, 2), (5, 5, 2, 0)),
        *((1, 1, 1, 0), (2, 5, 1, 2), (4, 1, 7, 3), (224, 7, 2, 3), (13, 2, 5, 1)),
    ],
    rules=[only()],
)
def output_length(n: int, k: int, stride: int, padding: int) -> int:
    return sum(start + k <= n + padding for start in range(-padding, n + padding, stride))


output_length.hints(
    "How long is the padded input? How many values are left after the first window?",
    "Each whole stride that fits in those values gives one more window. `//` counts whole strides.",
    "`(n + ___ - k) // stride + ___`",
)
output_length.mistake(
    lambda n, k, stride, padding: (n + padding - k) // stride + 1, "The padding is added at both ends."
)
output_length.mistake(
    lambda n, k, stride, padding: (n + 2 * padding - k) // stride,
    "That counts the moves. The first window is there before any move.",
)
output_length.mistake(
    lambda n, k, stride, padding: (n + 2 * padding - k + 1) // stride,
    "Add the first window after you divide by the stride.",
)


@exercise(
    inputs=[floats("n"), floats("k"), integer(1, 3), integer(0, 2)],
    sizes={"k": (1, "n")},
    examples=[
        (np.arange(1.0, 7), np.array([1.0, 2, 4]), 2, 1),
        (np.arange(1.0, 10), np.array([1.0, 3]), 4, 3),
    ],
    special={"the kernel is longer than the signal": [(np.array([1.0, 2]), np.arange(1.0, 5), 1, 2)]},
    kind="build",
    rules=[no_loops, NO_CONVOLUTION],
)
def slide_with_stride(signal: np.ndarray, kernel: np.ndarray, stride: int, padding: int) -> np.ndarray:
    return np.correlate(np.pad(signal, padding), kernel)[::stride]


slide_with_stride.hints(
    "Pad first, and then cut the windows from the padded signal.",
    "`F.pad` takes a tuple, with an amount for each end. The stride is the third argument of `unfold`.",
    "`F.pad(signal, (___, ___)).unfold(0, len(kernel), ___) @ kernel`",
)
slide_with_stride.mistake(
    lambda signal, kernel, stride, padding: (
        F.pad(signal, (0, padding)).unfold(0, len(kernel), stride) @ kernel
    ),
    "That pads only one end.",
)
slide_with_stride.mistake(
    lambda signal, kernel, stride, padding: (
        F.pad(signal, (padding, padding)).unfold(0, len(kernel), 1) @ kernel
    ),
    "The padding is right, but the window still moves by 1.",
)


@exercise(
    inputs=[floats("height width"), floats("kh kw")],
    sizes={"kh": (1, "height"), "kw": (1, "width")},
    examples=[(np.arange(20.0).reshape(4, 5) ** 2, np.array([[1.0, 2], [-3, 5]]))],
    count=6,
    kind="build",
    difficulty=2,
    rules=[no_loops, NO_CONVOLUTION],
)
def filter_image(image: np.ndarray, kernel: np.ndarray) -> np.ndarray:
    return _filtered(image, kernel)


def _windows(x, kh, kw, stride=1):
    return x.unfold(x.ndim - 2, kh, stride).unfold(x.ndim - 1, kw, stride)


filter_image.hints(
    "Cut the windows, multiply each one by the kernel, and add up each window's products.",
    "The windows have shape `[down, across, kh, kw]`, so the kernel broadcasts over the first two dims.",
    "`windows = image.unfold(0, kh, 1).unfold(___, ___, 1)`, and then `(windows * kernel).sum(___)`.",
)
filter_image.mistake(
    lambda image, kernel: (_windows(image, *kernel.shape) * kernel).sum(3),
    "That adds up each row of a window. Add up its rows as well: `sum` takes a tuple of dims.",
)
filter_image.mistake(
    lambda image, kernel: (_windows(image, *kernel.shape) @ kernel).sum((2, 3)),
    "`@` is a matrix product. Each value should meet only the weight at its own place, so use `*`.",
)
filter_image.mistake(
    lambda image, kernel: (_windows(image, *kernel.shape) * kernel).sum((0, 1)),
    "That adds up over the places. The dims that disappear should be those inside a window.",
)


def _layer(x: tuple[int, ...], weight: tuple[int, ...], stride: int, padding: int) -> tuple[Any, ...]:
    shapes = (x, weight, weight[:1])
    values = [np.cos(np.arange(np.prod(shape)) ** 2 + len(shape)).round(1).reshape(shape) for shape in shapes]
    return *(tensor(each, "float32", requires_grad=True) for each in values), stride, padding


@exercise(
    inputs=[
        *(floats(dims, -2, 2, requires_grad=True) for dims in ("batch c height width", "out c kh kw", "out")),
        integer(1, 2),
        integer(0, 1),
    ],
    sizes={"batch": (1, 2), "c": (1, 2), "out": (1, 3), "kh": (1, 2), "kw": (1, 3)},
    where=lambda x, weight, *_: x.shape[2] >= weight.shape[2] and x.shape[3] >= weight.shape[3],
    examples=[_layer((2, 3, 4, 5), (4, 3, 2, 3), 2, 1), _layer((1, 2, 3, 7), (2, 2, 3, 2), 3, 2)],
    cases=lambda rng, n: _layer((1, 1, n + 1, 2 * n), (1, 1, n, n), 1, 0),
    special={"the kernel is larger than the image": [_layer((1, 1, 1, 2), (2, 1, 3, 3), 1, 1)]},
    count=2,
    kind="build",
    difficulty=3,
    backward=True,
    rules=[no_loops, NO_CONVOLUTION],
)
def conv2d_by_hand(
    x: np.ndarray, weight: np.ndarray, bias: np.ndarray, stride: int, padding: int
) -> np.ndarray:
    padded, (kh, kw) = _bordered(x, padding), weight.shape[2:]
    downs, acrosses = _starts(padded.shape[2], kh, stride), _starts(padded.shape[3], kw, stride)
    result = np.zeros((len(x), len(weight), len(downs), len(acrosses))) + bias[:, None, None]
    for i, j in np.ndindex(kh, kw):  # What one place in the kernels adds to every result.
        met = padded[:, :, i::stride, j::stride][:, :, : len(downs), : len(acrosses)]
        result += np.einsum("oc,bchw->bohw", weight[:, :, i, j], met)
    return result


def _channels_last(x, weight, bias, stride, padding, order=(0, 2, 3, 1, 4, 5)):
    windows = _windows(F.pad(x, [padding] * 4), *weight.shape[2:], stride)
    return windows.permute(order).flatten(3) @ weight.flatten(1).t() + bias


conv2d_by_hand.hints(
    "Pad, cut the windows, and make the rows as in the cell above. Then it is a `Linear`, and a reordering.",
    "`rows @ weight.flatten(1).t() + bias` has shape `[batch, down, across, out_channels]`.",
    "Pad all four sides, and give `stride` to both calls of `unfold`. End with `permute(0, ___, 1, 2)`.",
)
conv2d_by_hand.mistake(
    lambda *given: _channels_last(*given),
    "The numbers are right, but the channels are last. They belong straight after the batch.",
)
conv2d_by_hand.mistake(
    lambda *given: _channels_last(*given, order=(0, 2, 3, 4, 5, 1)).permute(0, 3, 1, 2),
    "A window's numbers must be in the same order as a kernel's weights: channel, then row, then column.",
)
conv2d_by_hand.mistake(
    lambda x, weight, bias, stride, padding: F.conv2d(x, weight, 0 * bias, stride, padding),
    "The bias is missing.",
)


@conv2d_by_hand.mistake("`reshape` gives the right shape, but mixes up the numbers. Use `permute`.")
def _(*given):
    result = _channels_last(*given)
    return result.reshape(result.permute(0, 3, 1, 2).shape)


@prediction()
def predict_conv_shapes() -> dict[str, Any]:
    x, layer = torch.zeros(2, 3, 10, 12), nn.Conv2d(3, 4, 5)
    return {
        "nn.Conv2d(3, 4, 5).weight.shape": list(layer.weight.shape),
        "numbers in nn.Conv2d(3, 4, 5).parameters()": sum(each.numel() for each in layer.parameters()),
        "nn.Conv2d(3, 4, 5)(x).shape": list(layer(x).shape),
        "nn.Conv2d(3, 7, 3, stride=2, padding=1)(x).shape": list(nn.Conv2d(3, 7, 3, 2, 1)(x).shape),
        "nn.Conv2d(2, 4, 3)(x).shape": outcome(lambda: list(nn.Conv2d(2, 4, 3)(x).shape)),
    }


predict_conv_shapes.hints(
    "The arguments are the input channels, the output channels, and the side of a square kernel.",
    "There is one kernel and one bias for each output channel. Each kernel covers all the input channels.",
    "Use `output_length` for the height, and again for the width. How many channels does `x` have?",
)
predict_conv_shapes.mistake(
    {"nn.Conv2d(3, 4, 5).weight.shape": [3, 4, 5, 5]}, "As in `Linear`, the weight has its outputs first."
)
predict_conv_shapes.mistake(
    {"numbers in nn.Conv2d(3, 4, 5).parameters()": 300}, "Each of the kernels has a bias too."
)
predict_conv_shapes.mistake(
    {"nn.Conv2d(3, 4, 5)(x).shape": [2, 4, 10, 12]}, "There is no padding unless you ask for it."
)


@exercise(
    inputs=[floats("channels height width"), choice(3, 1, 5)],
    count=4,
    difficulty=2,
    rules=[no_loops, uses("conv2d")],
)
def blur_channels(photo: np.ndarray, side: int) -> np.ndarray:
    kernel = np.full((side, side), 1 / side**2)
    return np.stack([_filtered(channel, kernel) for channel in _bordered(photo, side // 2)])


blur_channels.hints(
    "A kernel adds up over the channels of an image, but never over the images of a batch.",
    "Treat the photograph as a batch of images with one channel each. A mean is a kernel of equal weights.",
    "`F.conv2d(photo[:, None], torch.ones(1, 1, side, side) / ___, padding=___)[:, 0]`",
)
blur_channels.mistake(
    lambda photo, side: F.conv2d(photo[:, None], photo.new_ones(1, 1, side, side), padding=side // 2)[:, 0],
    "That is each window's sum. For the mean, the weights must add up to 1.",
)


@blur_channels.mistake("Each of those kernels adds up all the channels, so the colours are mixed.")
def _(photo, side):
    return F.conv2d(photo, photo.new_ones(len(photo), len(photo), side, side) / side**2, padding=side // 2)


@exercise(
    inputs=[floats("n"), floats("places")],
    sizes={"places": (1, "n")},
    kind="build",
    difficulty=2,
    rules=[no_loops, forbid("backward", "grad", "requires_grad_")],
)
def kernel_gradient(signal: np.ndarray, grad: np.ndarray) -> np.ndarray:
    k = len(signal) - len(grad) + 1
    return sum(slope * signal[start : start + k] for start, slope in enumerate(grad))


kernel_gradient.hints(
    "In the window that starts at `i`, weight `j` was multiplied by `signal[i + j]`.",
    "So the slope of weight `j` is the sum, over `i`, of `grad[i] * signal[i + j]`. You have seen that sum.",
    "It is a convolution too, with `grad` as its kernel: `signal.unfold(0, ___, 1) @ ___`.",
)
kernel_gradient.mistake(
    lambda signal, grad: signal.unfold(0, len(grad), 1) @ grad / len(grad),
    "Where paths meet, slopes add. They are not averaged.",
)
kernel_gradient.mistake(
    lambda signal, grad: signal.unfold(0, len(grad), 1).sum(1),
    "That would be right if `grad` were all ones. Multiply each window by its own gradient.",
)


@exercise(
    inputs=[floats("batch channels height width"), integer(1, 3), integer(1, 3)],
    where=lambda x, side, stride: side <= min(x.shape[2:]),
    examples=[
        (np.cos(np.arange(70.0) ** 2).reshape(1, 2, 5, 7) - 1, *window)
        for window in [(2, 2), (3, 1), (2, 3), (5, 4)]
    ],
    cases=lambda rng, n: (rng.uniform(-3, 3, (1, 1, n + 1, 2 * n)).round(2), n, 1),
    count=3,
    kind="build",
    difficulty=2,
    rules=[no_loops, NO_POOLING],
)
def pool_windows(x: np.ndarray, side: int, stride: int) -> np.ndarray:
    downs, acrosses = (_starts(n, side, stride) for n in x.shape[2:])
    maxima = [[x[:, :, i : i + side, j : j + side].max((2, 3)) for j in acrosses] for i in downs]
    return np.array(maxima).transpose(2, 3, 0, 1)


pool_windows.hints(
    "Cut the windows as for a convolution. Then take a maximum, in place of a weighted sum.",
    "Height and width are dims 2 and 3. After two calls of `unfold`, each window is in the last two dims.",
    "`x.unfold(2, side, stride).unfold(___, side, stride).amax(___)`",
)
pool_windows.mistake(
    lambda x, side, stride: _windows(x, side, side, side).amax((4, 5)),
    "Those windows move by `side`. They should move by `stride`.",
)
pool_windows.mistake(
    lambda x, side, stride: _windows(x, side, side, stride).amax((2, 3)),
    "Dims 2 and 3 now count the places. The values of one window are in dims 4 and 5.",
)
pool_windows.mistake(
    lambda x, side, stride: _windows(x, side, side, stride).mean((4, 5)),
    "That is the mean of each window, and the maximum is wanted.",
)


def _with_layers(torch, answer, photos, kernels, weight):
    conv = torch.nn.Conv2d(kernels.shape[1], len(kernels), kernels.shape[2:], padding=1, bias=False)
    head = torch.nn.Linear(len(kernels), len(weight), bias=False)
    conv.load_state_dict({"weight": kernels})
    head.load_state_dict({"weight": weight})
    return answer(conv, head, photos).detach()


@exercise(
    inputs=[
        floats(dims, -1, 1) for dims in ("batch height width channels", "maps channels 3 2", "classes maps")
    ],
    special={
        "a feature map is negative everywhere": [
            (np.ones((1, 2, 2, 1)), -np.ones((1, 1, 3, 2)), np.ones((2, 1)))
        ]
    },
    count=3,
    kind="repair",
    difficulty=2,
    rules=[no_loops],
    call=_with_layers,
)
def image_logits(photos: np.ndarray, kernels: np.ndarray, weight: np.ndarray) -> np.ndarray:
    images = _bordered(photos.transpose(0, 3, 1, 2), 1)
    return np.stack([weight @ [max(_filtered(image, k).max(), 0) for k in kernels] for image in images])


image_logits.hints(
    "One fault is in how the channels are moved. The other is in the pooling.",
    "`reshape` keeps the numbers in their old order. Global max pooling takes one maximum of a whole map.",
    "`x = photos.permute(0, ___, ___, ___)`, and at the end `head(x.amax(___))`.",
)
image_logits.mistake(
    lambda conv, head, photos: head(conv(photos.permute(0, 3, 1, 2)).relu().amax(3).mean(2)),
    "The channels are right now. But that is the mean of each row's maximum, and not the map's maximum.",
)
image_logits.mistake(
    lambda conv, head, photos: head(conv(photos.reshape(photos.movedim(3, 1).shape)).relu().amax((2, 3))),
    "The pooling is right now. But `reshape` mixes the channels with the pixels. Use `permute`.",
)
image_logits.mistake(
    lambda conv, head, photos: head(conv(photos.transpose(1, 3)).relu().amax((2, 3))),
    "That moves the channels, but it also swaps the height and the width.",
)


def _describe_the_layers(torch, answer, channels, height, width, classes):
    def pair(size):
        return tuple(size) if isinstance(size, tuple | list) else (size, size)

    def describe(layer):
        name = type(layer).__name__
        if isinstance(layer, torch.nn.Conv2d | torch.nn.MaxPool2d):
            padding = (
                layer.padding if layer.padding not in ("same", "valid") else int(layer.padding == "same")
            )
            name += (
                f", kernel {pair(layer.kernel_size)}, stride {pair(layer.stride)}, padding {pair(padding)}"
            )
        if isinstance(layer, torch.nn.Conv2d | torch.nn.Linear):
            name += f", from {layer.weight.shape[1]} to {len(layer.weight)}" + ", no bias" * (
                layer.bias is None
            )
        return name

    network = answer(channels, height, width, classes)
    if not isinstance(network, torch.nn.Sequential):
        raise TypeError(f"The result should be an nn.Sequential, not {type(network).__name__}.")
    network(torch.zeros(2, channels[0], height, width)).sum(1)  # The layers must fit together.
    convolutions = [layer for layer in network if isinstance(layer, torch.nn.Conv2d)]
    assert len(set(convolutions)) == len(convolutions), "The network holds the same `nn.Conv2d` twice."
    return [describe(layer) for layer in network]


@exercise(
    examples=[([1, 4], 6, 8, 3), ([3, 8, 5], 12, 20, 10), ([2, 2, 2, 2], 8, 24, 1)],
    special={"a map has an odd size": [([3, 4, 6], 11, 22, 7), ([1, 2], 3, 2, 2)]},
    difficulty=2,
    call=_describe_the_layers,
)
def build_convnet(channels: list[int], height: int, width: int, classes: int) -> list[str]:
    layers = []
    for before, after in pairwise(channels):
        layers += [f"Conv2d, kernel (3, 3), stride (1, 1), padding (1, 1), from {before} to {after}", "ReLU"]
        layers += ["MaxPool2d, kernel (2, 2), stride (2, 2), padding (0, 0)"]
        height, width = len(_starts(height, 2, 2)), len(_starts(width, 2, 2))
    return [*layers, "Flatten", f"Linear, from {channels[-1] * height * width} to {classes}"]


def _convnet(channels, features, classes):
    steps = ((nn.Conv2d(*pair, 3, padding=1), nn.ReLU(), nn.MaxPool2d(2)) for pair in pairwise(channels))
    return nn.Sequential(
        *(layer for step in steps for layer in step), nn.Flatten(), nn.Linear(features, classes)
    )


build_convnet.hints(
    "Collect the layers in a list, and keep track of the height and the width as you go.",
    "The convolution keeps both sizes. Each pooling halves both, and rounds down.",
    "In the loop, `height, width = height // 2, ___`. The `Linear` has `channels[-1] * ___ * ___` inputs.",
)
build_convnet.mistake(
    lambda channels, height, width, classes: _convnet(channels, channels[-1] * height * width, classes),
    "The `Linear` gets the maps after the pooling, and each pooling has halved their height and width.",
)
build_convnet.mistake(
    lambda channels, height, width, classes: _convnet(
        channels, channels[-1] * height * width // 4 ** (len(channels) - 1), classes
    ),
    "Pooling leaves out the last row or column of an odd size. Round each size down before you multiply.",
)


@exercise(
    examples=[
        ([(3, 1), (5, 1)],),
        ([(3, 1), (2, 2), (3, 1)],),
        ([(4, 3)],),
        ([(1, 1)],),
        ([(7, 2), (3, 2), (3, 1), (1, 1), (5, 3), (2, 1)],),
        ([(2, 3), (4, 3), (2, 5)],),
    ],
    difficulty=2,
)
def receptive_field(layers: list[tuple[int, int]]) -> int:
    seen = {0}
    for kernel_size, stride in reversed(layers):
        seen = {place * stride + offset for place in seen for offset in range(kernel_size)}
    return max(seen) + 1


receptive_field.hints(
    "Keep two numbers: the width so far, and how many input pixels apart two neighbouring results are.",
    "Both start at 1. A layer adds `kernel_size - 1` of those distances. Its stride matters only later.",
    "In the loop, `width += (kernel_size - 1) * ___`, and after that `distance *= ___`.",
)
receptive_field.mistake(
    lambda layers: 1 + sum(size - 1 for size, _ in layers),
    "That is right only for strides of 1. After a larger stride, each later layer adds more.",
)


@receptive_field.mistake("A layer's own stride does not widen its window. It affects only the later layers.")
def _(layers):
    width = distance = 1
    for kernel_size, stride in layers:
        distance *= stride
        width += (kernel_size - 1) * distance
    return width
