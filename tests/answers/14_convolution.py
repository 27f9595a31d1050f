"""Differently written right answers for chapter 14."""

from itertools import pairwise

import tensorlab as torch

nn = torch.nn
F = torch.nn.functional


def slide_kernel(signal, kernel):
    positions = torch.arange(len(signal) - len(kernel) + 1)[:, None] + torch.arange(len(kernel))
    return (signal[positions] * kernel).sum(1)


def output_length(n, k, stride, padding):
    return len(range(k, n + padding + padding + 1, stride))


def slide_with_stride(signal, kernel, stride, padding):
    zeros = signal.new_zeros(padding)
    return torch.cat([zeros, signal, zeros]).unfold(0, len(kernel), 1).mv(kernel)[::stride]


def filter_image(image, kernel):
    windows = image.unfold(1, kernel.shape[1], 1).unfold(0, kernel.shape[0], 1)
    return torch.einsum("hwji,ij->hw", windows, kernel)


def conv2d_by_hand(x, weight, bias, stride, padding):
    columns = F.unfold(x, weight.shape[2:], padding=padding, stride=stride)
    down = (x.shape[2] + 2 * padding - weight.shape[2]) // stride + 1
    return (weight.flatten(1) @ columns + bias[:, None]).unflatten(2, (down, -1))


def conv2d_by_hand__einsum(x, weight, bias, stride, padding):
    windows = F.pad(x, [padding] * 4).unfold(2, weight.size(2), stride).unfold(3, weight.size(3), stride)
    return torch.einsum("bchwij,ocij->bohw", windows, weight) + bias.view(-1, 1, 1)


def blur_channels(photo, side):
    kernels = photo.new_full((len(photo), 1, side, side), 1 / (side * side))
    return F.conv2d(photo, kernels, padding="same", groups=len(photo))


def kernel_gradient(signal, grad):
    return grad @ signal.unfold(0, len(signal) - len(grad) + 1, 1)


def pool_windows(x, side, stride):
    rows = x.unfold(3, side, stride).max(-1).values
    return rows.unfold(2, side, stride).max(-1).values


def image_logits(conv, head, photos):
    return head(F.relu(conv(photos.movedim(-1, 1)).flatten(2).max(2).values))


def build_convnet(channels, height, width, classes):
    network = nn.Sequential()
    for before, after in pairwise(channels):
        network.append(nn.Conv2d(before, after, (3, 3), padding="same"))
        network.append(nn.ReLU())
        network.append(nn.MaxPool2d((2, 2), stride=2))
    network.append(nn.Flatten())
    return network.append(nn.Linear(network(torch.zeros(1, channels[0], height, width)).shape[1], classes))


def receptive_field(layers):
    width = 1
    for kernel_size, stride in layers[::-1]:
        width = (width - 1) * stride + kernel_size
    return width
