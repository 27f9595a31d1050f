"""Fitting a line, first with bare parameters and then with a layer."""

import tensorlab as torch
from tensorlab import nn

torch.manual_seed(4)
x = torch.arange(0, 2, 0.125).unsqueeze(dim=1)
y = 1.5 * x - 0.25


class Line(nn.Module):
    def __init__(self):
        super().__init__()
        self.slope = nn.Parameter(torch.randn(1, dtype=torch.float), requires_grad=True)
        self.height = nn.Parameter(torch.randn(1))

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        return self.slope * x + self.height


for model, judge in [(Line(), nn.L1Loss()), (nn.Linear(in_features=1, out_features=1), nn.HuberLoss())]:
    print(list(model.parameters()), next(model.parameters()).device)
    optimizer = torch.optim.SGD(params=model.parameters(), lr=0.05)
    for epoch in range(60):
        loss = judge(model(x), y)
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        if epoch % 30 == 0:
            with torch.inference_mode():
                print(epoch, f"{judge(model(x), y):.3f}")
    print(model.state_dict())
