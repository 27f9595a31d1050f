"""Data, a model, a loop, a file: the usual first program."""

import tensorlab as torch
from tensorlab import nn
from tensorlab.utils.data import DataLoader, Dataset

torch.manual_seed(1)
device = torch.accelerator.current_accelerator().type if torch.accelerator.is_available() else "cpu"


class Stripes(Dataset):
    """Pictures with one bright row. The label is its number."""

    def __init__(self, count):
        self.labels = torch.randint(4, (count,)).tolist()

    def __len__(self):
        return len(self.labels)

    def __getitem__(self, position):
        picture = torch.rand(1, 4, 6) / 2
        picture[0, self.labels[position]] += 0.5
        return picture, self.labels[position]


class Reader(nn.Module):
    def __init__(self):
        super().__init__()
        self.flatten = nn.Flatten()
        self.stack = nn.Sequential(nn.Linear(24, 16), nn.ReLU(), nn.Linear(16, 4))

    def forward(self, x):
        return self.stack(self.flatten(x))


lessons, exam = DataLoader(Stripes(96), batch_size=16, shuffle=True), DataLoader(Stripes(40), batch_size=16)
pictures, labels = next(iter(exam))
print(pictures.shape, labels.dtype, len(lessons), len(lessons.dataset))
model, judge = Reader().to(device), nn.CrossEntropyLoss()
print(model)
optimizer = torch.optim.SGD(model.parameters(), lr=0.3, momentum=0.5)
for epoch in range(3):
    model.train()
    for x, y in lessons:
        loss = judge(model(x.to(device)), y.to(device))
        loss.backward()
        optimizer.step()
        optimizer.zero_grad()
    model.eval()
    with torch.no_grad():
        right = sum((model(x).argmax(1) == y).type(torch.float).sum().item() for x, y in exam)
    print(f"epoch {epoch}: loss {loss.item():.3f}, right {right / len(exam.dataset):.1%}")
torch.save(model.state_dict(), "reader.pth")
print(Reader().load_state_dict(torch.load("reader.pth", weights_only=True)))
