"""A program written against release 1.0.0. Run there as a script, it wrote the files that lie beside it."""

import copy
import pickle
import warnings
from pathlib import Path

import numpy as np

import tensorlab as torch
import tensorlab.nn.functional as F
from tensorlab import nn
from tensorlab.optim import SGD, Adam


def trained():
    torch.manual_seed(0)
    model = nn.Sequential(nn.Embedding(5, 3), nn.Flatten(), nn.Linear(6, 4), nn.ReLU(), nn.Linear(4, 2))
    model.activation, model.score = torch.tanh, F.mse_loss
    optimizer = Adam(model.parameters(), lr=0.1)
    step(model, optimizer)
    return model, optimizer


def step(model, optimizer):
    optimizer.zero_grad()
    scores = model.activation(model(torch.tensor([[0, 1], [4, 2]])))
    loss = model.score(scores, torch.eye(2))
    loss.backward()
    optimizer.step()
    return loss


def objects():
    """One of each kind of thing that can be pickled."""
    grid, dice = torch.arange(6.0).view(2, 3), torch.Generator().manual_seed(3)
    torch.rand(2, generator=dice)
    return {
        "views": [grid, grid.t()],
        "parameter": nn.Parameter(torch.ones(2)),
        "sparse": torch.eye(2).to_sparse(),
        "descriptions": [grid.shape, torch.bfloat16, torch.strided, torch.device("cuda:1"), torch.finfo()],
        "pair": grid.max(1),
        "storage": torch.ones(1).untyped_storage(),
        "layers": [nn.Sigmoid(), nn.Tanh(), nn.Softmax(1), nn.Dropout(), nn.Module()],
        "losses": [nn.MSELoss(), nn.CrossEntropyLoss(torch.ones(2)), nn.BCEWithLogitsLoss()],
        "keys": nn.Linear(1, 1).load_state_dict({}, strict=False),
        "sgd": SGD([torch.ones(1, requires_grad=True)], momentum=0.5),
        "generator": dice,
        "trained": trained(),
    }


def described(things):
    """What the objects hold, and what happens when they are used again."""
    dice, (model, optimizer) = things.pop("generator"), things.pop("trained")
    things["views"][0][0, 1] = 50
    things["storage"] = things["storage"].tolist()
    losses = [step(model, optimizer) for _ in range(3)]
    return [repr(each) for each in (*things.items(), torch.rand(2, generator=dice), model, losses)]


CALLS = """
x.sum(axis=1, keepdims=True); torch.cat([x, x], axis=1); x.max(axis=0); x.clone().squeeze_(axis=0)
x.sum(axis=0, dim=1); x.exp(axis=0); torch.add(x, 2, x); x.clone().sub_(2, x); x.addcmul(2, x, x)
x.add(x, 2, 3); x.add(other=x, alpha=np.float32(2)); torch.add(1, 2); torch.pow(1, 2); x.add(x, alpha="a")
x.isclose(x + 1, 1.0, 0.5); x.clamp(max=2); x.clamp(min=x[0]); x.maximum(2); x.round(decimals=1); 2 - x
x.nan_to_num(torch.tensor(1.0)); x.view(3, 2); x.view((3, 2)); x.view(size=(6,)); torch.zeros(1, 2)
s + s; x + s; s + x; s + 1; torch.add(s, s, alpha=2); x.add(other=s); s @ x.t(); x.t() @ s; s.mm(x.t())
torch.matmul(s, x[0]); s.double(); s.float() is s; x.long().to(s); torch.clone(s); s.detach(); s * 2; x - s
F.linear(s, x); x.clone().add_(s); s.sum(); s.numel(); torch.sparse.mm(s, x.t()); copy.deepcopy(s)
torch.Tensor([1, 2]); torch.LongTensor(x.long()); x + np.ones(3); x * [1]; x.nelement(); torch.clip(x, 1)
w @ x.t(); w[0] @ x.t(); w[None] @ x.t(); w @ x.t()[None]; x @ w.t()[None]; w[0] @ x.t()[None]; w @ x[0]
F.linear(w[None], x, x[0, :2]); F.linear(w[0], x, x[0, :2]); F.linear(w, x[0]); w.norm(3); w[1]; w[:1]
torch.autograd.grad((w * w).sum(1).sum(), w, create_graph=True); torch.autograd.grad([w.sum()] * 2, w)
"""


def outcomes():
    """What each call gives, in the spellings that the release took."""
    x = torch.tensor([[0.0, 1.5, 2.0], [3.0, 0.0, 5.0]])
    names = globals() | {"x": x, "s": x.to_sparse(), "w": x.clone().requires_grad_(), "np": np, "copy": copy}
    for call in CALLS.strip().replace("\n", "; ").split("; "):
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            try:
                result = repr(eval(call, names))
            except (TypeError, RuntimeError) as error:
                result = f"{type(error).__name__}: {str(error).splitlines()[0]}"
        yield f"{call} -> {result}{' (warns)' * len(caught)}"


def functions():
    """Each public function and class that can be pickled. A pickle holds its module's name, and its own."""
    modules = [torch, torch.autograd, torch.cuda, torch.linalg, nn, F, torch.optim, torch.return_types]
    modules += [torch.sparse, torch.testing]
    found = {f"{each.__name__}.{name}": getattr(each, name) for each in modules for name in each.__all__}
    return {name: each for name, each in found.items() if callable(each) and not hasattr(each, "is_cuda")}


if __name__ == "__main__":
    here = Path(__file__).parent
    (here / "objects.pickle").write_bytes(pickle.dumps(objects()))
    torch.save(objects(), here / "objects.pt")
    (here / "objects.txt").write_text("\n".join(described(objects())) + "\n", encoding="utf-8")
    (here / "outcomes.txt").write_text("\n".join(outcomes()) + "\n", encoding="utf-8")
    (here / "functions.pickle").write_bytes(pickle.dumps(functions()))
