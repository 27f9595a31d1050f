"""Model answers for chapter 14."""

import tensorlab as torch

nn = torch.nn
F = torch.nn.functional


def slide_kernel(signal, kernel):
    """Each row of the unfolded signal is a window, and `@` takes each row's dot product with the kernel."""
    return signal.unfold(0, len(kernel), 1) @ kernel


def output_length(n, k, stride, padding):
    """The first window covers `k` values. Each whole stride that fits in the rest gives one more."""
    return (n + 2 * padding - k) // stride + 1


def slide_with_stride(signal, kernel, stride, padding):
    """The zeros are added first, so the first window starts in the padding."""
    return F.pad(signal, (padding, padding)).unfold(0, len(kernel), stride) @ kernel


def filter_image(image, kernel):
    """The kernel lines up with the last two dims of the windows, and broadcasts over the places."""
    kh, kw = kernel.shape
    windows = image.unfold(0, kh, 1).unfold(1, kw, 1)
    return (windows * kernel).sum((2, 3))


def conv2d_by_hand(x, weight, bias, stride, padding):
    """With each window and each kernel as a row, the layer is a `Linear`. Its outputs become the channels."""
    kh, kw = weight.shape[2:]
    padded = F.pad(x, (padding, padding, padding, padding))
    windows = padded.unfold(2, kh, stride).unfold(3, kw, stride)
    rows = windows.permute(0, 2, 3, 1, 4, 5).flatten(3)
    result = rows @ weight.flatten(1).t() + bias
    return result.permute(0, 3, 1, 2)


def predict_conv_shapes():
    """There are 4 kernels of 3 × 5 × 5 weights, and 4 biases. The last layer expects 2 channels, not 3."""
    return {
        "nn.Conv2d(3, 4, 5).weight.shape": [4, 3, 5, 5],
        "numbers in nn.Conv2d(3, 4, 5).parameters()": 304,
        "nn.Conv2d(3, 4, 5)(x).shape": [2, 4, 6, 8],
        "nn.Conv2d(3, 7, 3, stride=2, padding=1)(x).shape": [2, 7, 5, 6],
        "nn.Conv2d(2, 4, 3)(x).shape": "RuntimeError",
    }


def blur_channels(photo, side):
    """The images of a batch never mix, so each channel is treated as an image of its own."""
    kernel = torch.ones(1, 1, side, side) / side**2
    return F.conv2d(photo[:, None], kernel, padding=side // 2)[:, 0]


def kernel_gradient(signal, grad):
    """Weight j met one value in each window, from `signal[j]` on. So this is a convolution too."""
    return signal.unfold(0, len(grad), 1) @ grad


def pool_windows(x, side, stride):
    """Each `unfold` adds a dim at the end, so the values of one window are in dims 4 and 5."""
    return x.unfold(2, side, stride).unfold(3, side, stride).amax((4, 5))


def image_logits(conv, head, photos):
    """`permute` keeps each value with its own pixel and channel. One `amax` covers the whole map."""
    x = conv(photos.permute(0, 3, 1, 2)).relu()
    return head(x.amax((2, 3)))


def build_convnet(channels, height, width, classes):
    """Only the pooling changes the height and width. `Flatten` then joins the channels, rows and columns."""
    layers = []
    for i in range(len(channels) - 1):
        layers += [nn.Conv2d(channels[i], channels[i + 1], 3, padding=1), nn.ReLU(), nn.MaxPool2d(2)]
        height, width = height // 2, width // 2
    return nn.Sequential(*layers, nn.Flatten(), nn.Linear(channels[-1] * height * width, classes))


def receptive_field(layers):
    """`distance` is how many input pixels apart two neighbours are, in the map that the layer reads."""
    width, distance = 1, 1
    for kernel_size, stride in layers:
        width += (kernel_size - 1) * distance
        distance *= stride
    return width
