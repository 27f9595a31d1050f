"""A checkpoint in the middle of training, and a whole model in a file."""

import copy

import tensorlab as torch
from tensorlab import nn
from tensorlab.optim.lr_scheduler import LambdaLR, ReduceLROnPlateau

torch.manual_seed(11)
x, y = torch.randn(16, 3), torch.randn(16, 2)


def parts():
    model = nn.Sequential(nn.Linear(3, 8), nn.LayerNorm(8), nn.SiLU(), nn.Linear(8, 2))
    optimizer = torch.optim.Adam(model.parameters(), lr=0.05, amsgrad=True)
    return model, optimizer, LambdaLR(optimizer, lambda step: min(1, (step + 1) / 4))


def train(model, optimizer, schedule):
    for _ in range(3):
        optimizer.zero_grad()
        (loss := nn.SmoothL1Loss()(model(x), y)).backward()
        nn.utils.clip_grad_value_(model.parameters(), 0.05)
        optimizer.step()
        schedule.step()
    print(f"{loss:.4f}", schedule.get_last_lr())


first, second = parts(), parts()
train(*first)
torch.save(
    {"epoch": 3, "made by": torch.__version__, "parts": [each.state_dict() for each in first]}, "stop.tar"
)
for each, state in zip(
    second, torch.load("stop.tar", map_location=torch.device("cpu"), weights_only=False)["parts"], strict=True
):
    each.load_state_dict(state)
train(*first)
train(*second)
torch.save(copy.deepcopy(first[0]), "whole.pt")
print(torch.load("whole.pt", weights_only=False)(x[:1]), first[1].state_dict()["param_groups"])
patient = ReduceLROnPlateau(first[1], "min", patience=0)
for loss in torch.tensor([1.0, 1.1, 0.2]):
    patient.step(loss)
print(first[1].param_groups[0]["lr"])
