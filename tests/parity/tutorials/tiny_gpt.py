"""A transformer that writes, with tied weights and two groups of settings."""

import math

import tensorlab as torch
import tensorlab.nn.functional as F
from tensorlab import nn
from tensorlab.utils.data import RandomSampler
from tensorlab.utils.data.dataloader import DataLoader

torch.manual_seed(7)
text = "the tide comes in and the tide goes out " * 3
letters = sorted(set(text))
codes, reach, width = torch.tensor([letters.index(each) for each in text], dtype=torch.long), 6, 12


class Block(nn.Module):
    def __init__(self):
        super().__init__()
        self.norm, self.project = nn.LayerNorm(width), nn.Linear(width, 3 * width, bias=False)
        self.mix = nn.ModuleDict(
            dict(up=nn.Linear(width, 20), bend=nn.GELU("tanh"), down=nn.Linear(20, width))
        )
        self.drop = nn.Dropout(0.1)
        self.register_buffer("past", torch.tril(torch.ones(reach, reach)).view(1, 1, reach, reach))

    def forward(self, x):
        count, steps, _ = x.size()
        q, k, v = (
            t.view(count, steps, 3, -1).transpose(1, 2) for t in self.project(self.norm(x)).split(width, 2)
        )
        scores = (q @ k.transpose(-2, -1) / math.sqrt(4)).masked_fill(
            self.past[..., :steps, :steps] == 0, -math.inf
        )
        x = x + (self.drop(F.softmax(scores, dim=-1)) @ v).transpose(1, 2).contiguous().view(count, steps, -1)
        return x + self.mix.down(self.mix["bend"](self.mix.up(x)))


class Writer(nn.Module):
    def __init__(self):
        super().__init__()
        self.what, self.where = nn.Embedding(len(letters), width), nn.Embedding(reach, width)
        self.blocks, self.guess = (
            nn.ModuleList([Block(), Block()]),
            nn.Linear(width, len(letters), bias=False),
        )
        self.what.weight = self.guess.weight
        for name, each in self.named_parameters():
            if name.endswith("down.weight"):
                torch.nn.init.normal_(each, mean=0.0, std=0.02)

    def forward(self, known):
        x = self.what(known) + self.where(torch.arange(known.size(1), device=known.device))
        for block in self.blocks:
            x = block(x)
        return self.guess(x)

    @torch.no_grad()
    def write(self, known, count):
        for _ in range(count):
            scores = self(known[:, -reach:])[:, -1, :]
            scores[scores < torch.topk(scores, 3).values[:, [-1]]] = -float("inf")
            known = torch.cat((known, torch.multinomial(F.softmax(scores, -1), num_samples=1)), dim=1)
        return known


model = Writer()
print(model, sum(each.numel() for each in model.parameters()))
groups = [[each for each in model.parameters() if (each.dim() > 1) == wide] for wide in (True, False)]
optimizer = torch.optim.AdamW(
    [{"params": groups[0]}, {"params": groups[1], "weight_decay": 0.0}], 0.01, (0.9, 0.95)
)
pieces = codes.unfold(0, reach + 1, 1)
batches = iter(DataLoader(pieces, 8, sampler=RandomSampler(pieces, replacement=True, num_samples=10**10)))
for step in range(12):
    batch = next(batches)
    loss = F.cross_entropy(
        model(batch[:, :-1]).view(-1, len(letters)), batch[:, 1:].reshape(-1), ignore_index=-1
    )
    model.zero_grad(set_to_none=True)
    loss.backward()
    length = torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
    optimizer.step()
    if step % 4 == 0:
        print(f"{loss.item():.2f} {length:.2f}")
print("".join(letters[each] for each in model.eval().write(codes[None, :3], 20)[0].tolist()))
