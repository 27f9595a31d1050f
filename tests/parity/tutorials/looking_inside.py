"""Freezing layers, watching them with hooks, and writing an optimiser."""

from collections import OrderedDict

import tensorlab as torch
from tensorlab import nn

torch.manual_seed(12)
layers = OrderedDict(body=nn.Linear(4, 5), bend=nn.ELU(), head=nn.Linear(5, 9), shape=nn.Unflatten(1, (3, 3)))
model = nn.Sequential(layers)
for each in model.parameters():
    each.requires_grad = False
model.head = nn.Linear(model.head.in_features, 9)
seen = {}
handles = [
    layer.register_forward_hook(lambda layer, given, result, name=name: seen.update({name: result.shape}))
    for name, layer in model.named_children()
]


class BySign(torch.optim.Optimizer):
    def __init__(self, params, lr):
        super().__init__(params, dict(lr=lr))

    @torch.no_grad()
    def step(self, closure=None):
        for group in self.param_groups:
            for each in group["params"]:
                self.state[each]["moves"] = self.state[each].get("moves", 0) + 1
                each.sub_(each.grad.sign(), alpha=group["lr"])


optimizer = BySign(filter(lambda each: each.requires_grad, model.parameters()), lr=0.1)
wrapped = nn.DataParallel(model).double()
wrapped(torch.ones(2, 4, dtype=torch.double)).square().mean().backward()
optimizer.step()
for handle in handles:
    handle.remove()
print(seen, model.body.weight.grad, optimizer, optimizer.state_dict()["state"], sep="\n")
print(wrapped.get_submodule("module.head").bias, [name for name, _ in wrapped.named_modules()])
