"""Whole networks, trained from one seed: first weights, the split, shuffling and dropout all count."""

import io

import pytest
import torch

import tensorlab
from tests.parity.comparing import difference


def convolutional(library):
    nn = library.nn
    model = nn.Sequential(
        *(nn.Conv2d(2, 4, 3, padding=1), nn.BatchNorm2d(4), nn.ReLU(), nn.MaxPool2d(2), nn.Dropout2d(0.2)),
        *(nn.LazyConv2d(6, 2, bias=False), nn.SiLU(), nn.AvgPool2d(2, 1), nn.AdaptiveAvgPool2d((2, 1))),
        *(nn.Flatten(), nn.Dropout(0.1), nn.LazyLinear(5)),
    )
    return model, library.randn(40, 2, 9, 8), library.randint(5, (40,))


def transformer(library):
    nn, F = library.nn, library.nn.functional

    class Block(nn.Module):
        def __init__(self):
            super().__init__()
            self.norms = nn.ModuleList([nn.LayerNorm(8), nn.LayerNorm(8)])
            self.attention = nn.MultiheadAttention(8, 2, dropout=0.1, batch_first=True)
            self.mix = nn.Sequential(nn.Linear(8, 16), nn.GELU(), nn.Linear(16, 8), nn.Dropout(0.1))
            self.register_buffer("future", library.ones(6, 6).triu(1).bool(), persistent=False)

        def forward(self, x):
            seen = self.norms[0](x)
            x = x + F.dropout(self.attention(seen, seen, seen, attn_mask=self.future)[0], 0.1, self.training)
            heads = x.view(-1, 6, 2, 4).transpose(1, 2)
            x = x + F.scaled_dot_product_attention(heads, heads, heads, is_causal=True).transpose(
                1, 2
            ).flatten(2)
            return x + self.mix(self.norms[1](x))

    model = nn.Sequential(nn.Embedding(11, 8), Block(), Block(), nn.Flatten(), nn.Linear(48, 5))
    nn.init.xavier_normal_(model[-1].weight)
    return model, library.randint(11, (40, 6)), library.randint(5, (40,))


def trained(library, network, seed, dtype, steps):
    library.manual_seed(seed)
    library.set_default_dtype(getattr(library, dtype))
    try:
        model, x, y = network(library)
        data = library.utils.data
        examples, _ = data.random_split(data.TensorDataset(x, y), [0.8, 0.2])
        optimiser = library.optim.AdamW(model.parameters(), lr=0.01)
        schedule, losses = library.optim.lr_scheduler.CosineAnnealingLR(optimiser, 20), []
        while len(losses) < steps:
            for inputs, labels in data.DataLoader(examples, batch_size=8, shuffle=True):
                loss = library.nn.functional.cross_entropy(model(inputs), labels, label_smoothing=0.1)
                optimiser.zero_grad()
                loss.backward()
                library.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
                optimiser.step()
                schedule.step()
                losses.append(loss.item())
    finally:
        library.set_default_dtype(library.float32)
    return losses[:steps], model, x


@pytest.mark.parametrize("network", [convolutional, transformer])
@pytest.mark.parametrize(("dtype", "steps", "tolerance"), [("float64", 20, 1e-9), ("float32", 1, 1e-4)])
def test_training_gives_pytorchs_losses_on_ten_seeds(network, dtype, steps, tolerance):
    for seed in range(10):
        ours, theirs = (trained(library, network, seed, dtype, steps)[0] for library in (tensorlab, torch))
        assert ours == pytest.approx(theirs, abs=tolerance, rel=0)


@pytest.mark.parametrize("network", [convolutional, transformer])
@pytest.mark.parametrize(("writer", "reader"), [(torch, tensorlab), (tensorlab, torch)])
def test_a_trained_model_predicts_the_same_in_the_other_library(network, writer, reader):
    _, model, x = trained(writer, network, 0, "float32", 4)
    writer.save([model.state_dict(), x], file := io.BytesIO())
    state, same_x = reader.load(io.BytesIO(file.getvalue()))
    twin = network(reader)[0]
    twin.load_state_dict(state)
    found = {writer: model.eval()(x), reader: twin.eval()(same_x)}
    assert difference(found[torch], found[tensorlab]) is None
    assert repr(network(reader)[0]) == repr(network(writer)[0])
