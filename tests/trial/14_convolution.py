"""Answers for chapter 14 that are easy to misjudge."""

import tensorlab as torch

nn = torch.nn
F = torch.nn.functional


def slide_kernel__wrong_loop(signal, kernel):
    """It loops over the windows."""
    return torch.stack([signal[i : i + len(kernel)] @ kernel for i in range(len(signal) - len(kernel) + 1)])


def slide_kernel__wrong_loop_over_weights(signal, kernel):
    """It loops over the kernel."""
    count = len(signal) - len(kernel) + 1
    return sum(kernel[j] * signal[j : j + count] for j in range(len(kernel)))


def slide_with_stride__wrong_library(signal, kernel, stride, padding):
    """It uses the library's convolution."""
    return torch.conv1d(signal[None, None], kernel[None, None], None, stride, padding)[0, 0]


def filter_image__wrong_loop_over_rows(image, kernel):
    """It loops over the rows of the result."""
    windows = image.unfold(0, len(kernel), 1).unfold(1, kernel.shape[1], 1)
    return torch.stack([(row * kernel).sum((1, 2)) for row in windows])


def conv2d_by_hand__wrong_loop_over_kernels(x, weight, bias, stride, padding):
    """It loops over the output channels."""
    windows = F.pad(x, [padding] * 4).unfold(2, weight.shape[2], stride).unfold(3, weight.shape[3], stride)
    maps = [(windows * kernel[:, None, None]).sum((1, 4, 5)) for kernel in weight]
    return torch.stack(maps, 1) + bias[:, None, None]


def conv2d_by_hand__wrong_loop_over_images(x, weight, bias, stride, padding):
    """It loops over the batch."""
    windows = F.pad(x, [padding] * 4).unfold(2, weight.shape[2], stride).unfold(3, weight.shape[3], stride)
    return (
        torch.stack([torch.einsum("chwij,ocij->ohw", each, weight) for each in windows]) + bias[:, None, None]
    )


def conv2d_by_hand__right_broadcast(x, weight, bias, stride, padding):
    """It broadcasts, and then sums."""
    padded = F.pad(x, [padding] * 4)
    windows = padded.unfold(2, weight.shape[2], stride).unfold(3, weight.shape[3], stride)
    return (windows[:, None] * weight[:, :, None, None]).sum((2, 5, 6)) + bias[:, None, None]


def pool_windows__wrong_layer(x, side, stride):
    """It uses the library's layer."""
    return nn.MaxPool2d(side, stride)(x)


def pool_windows__wrong_floor(x, side, stride):
    """A window of negative values gives 0."""
    return x.unfold(2, side, stride).unfold(3, side, stride).amax((4, 5)).clamp(min=0)


def image_logits__wrong_no_relu(conv, head, photos):
    """The activation is gone."""
    return head(conv(photos.permute(0, 3, 1, 2)).amax((2, 3)))


def build_convnet__right_lazy(channels, height, width, classes):
    """The last layer finds its own size."""
    layers = []
    for i in range(1, len(channels)):
        layers += [nn.Conv2d(channels[i - 1], channels[i], 3, 1, 1), nn.ReLU(True), nn.MaxPool2d(2, 2)]
    return nn.Sequential(*layers, nn.Flatten(), nn.LazyLinear(classes))


def slide_with_stride__wrong_loop(signal, kernel, stride, padding):
    """It loops over the windows."""
    windows = F.pad(signal, (padding, padding)).unfold(0, len(kernel), stride)
    return torch.stack([window @ kernel for window in windows])


def kernel_gradient__wrong_loop(signal, grad):
    """It loops over the weights."""
    return torch.stack([window @ grad for window in signal.unfold(0, len(grad), 1)])


def conv2d_by_hand__wrong_loop_over_weights(x, weight, bias, stride, padding):
    """It loops over the rows of a kernel."""
    windows = F.pad(x, [padding] * 4).unfold(2, weight.shape[2], stride).unfold(3, weight.shape[3], stride)
    result = bias[:, None, None]
    for i in range(weight.shape[2]):
        result = result + torch.einsum("bchwj,ocj->bohw", windows[..., i, :], weight[:, :, i])
    return result


def build_convnet__wrong_twice_the_poolings(channels, height, width, classes):
    """It divides by 2 * poolings, which equals 2 ** poolings for one or two."""
    layers, shrink = [], 2 * (len(channels) - 1)
    for i in range(1, len(channels)):
        layers += [nn.Conv2d(channels[i - 1], channels[i], 3, padding=1), nn.ReLU(), nn.MaxPool2d(2)]
    features = channels[-1] * (height // shrink) * (width // shrink)
    return nn.Sequential(*layers, nn.Flatten(), nn.Linear(features, classes))
