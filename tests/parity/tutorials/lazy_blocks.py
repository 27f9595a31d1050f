"""Building from blocks, with lazy layers and first weights of one's own."""

import tensorlab as torch
from tensorlab import nn

torch.manual_seed(3)


class Skip(nn.Module):
    def __init__(self, channels, stride):
        super().__init__()
        self.body = nn.Sequential(nn.LazyConv2d(channels, 3, stride, 1), nn.LazyBatchNorm2d(), nn.ReLU(True))
        self.side = nn.LazyConv2d(channels, 1, stride) if stride > 1 else nn.Identity()

    def forward(self, x):
        y = self.body(x).clone()
        y += self.side(x)
        return y


class Chain(nn.Module):
    def __init__(self, *steps):
        super().__init__()
        for number, step in enumerate(steps):
            self._modules[str(number)] = step

    def forward(self, x):
        for step in self._modules.values():
            x = step(x)
        return x


def start(module):
    if type(module) in (nn.Linear, nn.Conv2d):
        nn.init.xavier_uniform_(module.weight)
        nn.init.constant_(module.bias, 0.1)


net = nn.Sequential(Skip(2, 1), Skip(4, 2), nn.AvgPool2d(2, padding=1))
net.add_module("head", Chain(nn.AdaptiveAvgPool2d((1, 1)), nn.Flatten(), nn.LazyLinear(3)))
print(net[0].body[0].weight, net.head)
x = torch.rand(5, 2, 8, 8)
for layer in net:
    x = layer(x)
    print(type(layer).__name__, "gives", x.shape)
net.apply(start)
print(net, [(name, each.shape) for name, each in net[1].named_parameters()])
print(net[0].body[1].state_dict(), net(torch.rand(2, 2, 8, 8)))
