"""A convolutional network, and a walk along its graph."""

import tensorlab as torch
import tensorlab.nn.functional as F
from tensorlab import nn

torch.manual_seed(2)


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.near, self.far = nn.Conv2d(1, 3, 3), nn.Conv2d(3, 5, kernel_size=(2, 3))
        self.drop, self.last = nn.Dropout2d(0.25), nn.Linear(5 * 2 * 1, 3)

    def forward(self, x):
        x = F.max_pool2d(F.relu(self.near(x)), (2, 2))
        x = F.max_pool2d(self.drop(F.leaky_relu(self.far(x))), 2)
        return F.log_softmax(self.last(x.view(x.size(0), -1)), dim=1)


net = Net()
print(net, [each.size() for each in net.parameters()])
x, y = torch.randn(6, 1, 12, 12), torch.tensor([0, 1, 2] * 2)
loss = F.nll_loss(net(x), y, reduction="sum")
print(f"{loss:.3f}", loss.grad_fn.name(), loss.grad_fn.next_functions[0][0].name())
net.zero_grad()
print(net.near.bias.grad)
loss.backward()
print(net.near.bias.grad.round(decimals=2))
optimizer = torch.optim.Adadelta(net.parameters(), lr=1.0)
schedule = torch.optim.lr_scheduler.StepLR(optimizer, step_size=2, gamma=0.7)
for _ in range(5):
    optimizer.zero_grad()
    F.nll_loss(net(x), y).backward()
    optimizer.step()
    schedule.step()
print(optimizer, net.eval()(x).argmax(dim=1, keepdim=True).eq(y.view(-1, 1)).sum())
