"""Telling a ring from its middle, with data that comes from NumPy."""

import numpy as np

import tensorlab as torch
from tensorlab import nn
from tensorlab.utils.data import DataLoader, TensorDataset, random_split

torch.manual_seed(5)
points = np.random.default_rng(0).normal(size=(120, 2))
x = torch.from_numpy(points).type(torch.float)
y = torch.from_numpy((points**2).sum(1) > 1.4).float()
seen, unseen = random_split(TensorDataset(x, y), [90, 30], generator=torch.Generator().manual_seed(9))
model = nn.Sequential(nn.Linear(2, 12), nn.BatchNorm1d(12), nn.Tanh(), nn.Linear(12, 1))
optimizer = torch.optim.RMSprop(model.parameters(), lr=0.01, eps=1e-3)
for _ in range(4):
    for batch, answers in DataLoader(seen, 30, shuffle=True, num_workers=0, drop_last=True):
        scores = model(batch).squeeze()
        loss = nn.BCEWithLogitsLoss()(scores, answers)
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
    print(f"{loss.item():.3f} {nn.BCELoss()(torch.sigmoid(scores), answers).item():.3f}")
batch, answers = unseen[:]
print(torch.eq(torch.round(torch.sigmoid(model.eval()(batch))).squeeze(1), answers).sum().item())
