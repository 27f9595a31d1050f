"""A model of which letter follows which, and a look at its activations."""

import tensorlab as torch
import tensorlab.nn.functional as F

words = "moss fern reed sedge rose sorrel".split()  # noqa: SIM905
letters = [".", *sorted(set("".join(words)))]
pairs = [(letters.index(a), letters.index(b)) for w in words for a, b in zip("." + w, w + ".", strict=True)]
before, after = torch.tensor(pairs).T
counts = torch.zeros((len(letters),) * 2, dtype=torch.int32)
for a, b in pairs:
    counts[a, b] += 1
chances = (counts + 1).float()
chances /= chances.sum(1, keepdims=True)
dice = torch.Generator().manual_seed(77)
print([letters[torch.multinomial(chances[n], 1, replacement=True, generator=dice).item()] for n in range(6)])
table, weights = (torch.randn(shape, generator=dice) for shape in [(len(letters), 4), (4, len(letters))])
for each in (table, weights):
    each.requires_grad = True
for _ in range(30):
    rows = torch.randint(0, len(before), (8,), generator=dice)
    hidden = torch.tanh(table[before[rows]])
    hidden.retain_grad()
    loss = F.cross_entropy(hidden @ weights, after[rows])
    table.grad = weights.grad = None
    loss.backward()
    for each in (table, weights):
        each.data += -0.3 * each.grad
heights, edges = torch.histogram(hidden.detach(), bins=4, density=True)
print(f"{loss.log10().item():.3f} {hidden.grad.std():.3e}", heights.round(decimals=2), len(edges))
