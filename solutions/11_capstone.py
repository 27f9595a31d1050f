"""Model answers for chapter 11."""

import tensorlab as torch

nn = torch.nn


def prepare_scans(scans):
    """Dividing gives floats from 0 to 1, and taking them from 1 swaps paper and ink."""
    return 1 - scans.flatten(1) / 255


def linear_loss(x, labels, w, b):
    """cross_entropy does the softmax itself, so it is given the raw logits."""
    return nn.functional.cross_entropy(x @ w.t() + b, labels)


def logit_gradient(logits, labels):
    """The chances given, minus the chances wanted. The loss is a mean, so each example has a share of 1/n."""
    n, classes = logits.shape
    return (logits.softmax(1) - nn.functional.one_hot(labels, classes)) / n


def layer_gradients(x, grad):
    """The product multiplies along each path and adds over the examples. b was stretched, so it is summed."""
    return grad.t() @ x, grad.sum(0)


def merge_layers(w1, b1, w2, b2):
    """The second layer acts on both parts of the first: on its weights, and on its bias."""
    return w2 @ w1, w2 @ b1 + b2


def predict_network():
    """A weight is [outputs, inputs]. Each Linear has two tensors, and ReLU none: 15 + 3 + 6 + 2 numbers."""
    return {
        "net[0].bias.shape": [3],
        "net[0].weight.shape": [3, 5],
        "net(torch.ones(7, 5)).shape": [7, 2],
        "net(torch.ones(5, 7)).shape": "RuntimeError",
        "tensors in net.parameters()": 4,
        "numbers in net.parameters()": 26,
    }


def build_network(sizes):
    """Give every layer a ReLU, then drop the last one, so that the logits can be negative."""
    layers = []
    for i in range(len(sizes) - 1):
        layers += [nn.Linear(sizes[i], sizes[i + 1]), nn.ReLU()]
    return nn.Sequential(*layers[:-1])


def training_step(model, optimizer, x, labels):
    """The loss gets raw logits, and the last step's gradients are cleared before new ones are added."""
    loss = nn.functional.cross_entropy(model(x), labels)
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()
    return loss.item()


def shuffled_batches(x, labels, size):
    """Shuffling the positions, once, keeps each row with its label."""
    return [(x[batch], labels[batch]) for batch in torch.randperm(len(x)).split(size)]


def surest_mistakes(logits, labels):
    """Sort all the positions by confidence, then keep the wrong ones: a mask preserves their order."""
    confidence, guesses = logits.softmax(1).max(1)
    order = confidence.sort(descending=True).indices
    return order[guesses[order] != labels[order]]


def rebuild_network(state):
    """A weight has the shape [outputs, inputs], so the two weights show all three sizes."""
    hidden, inputs = state["0.weight"].shape
    outputs = len(state["2.weight"])
    model = nn.Sequential(nn.Linear(inputs, hidden), nn.Tanh(), nn.Linear(hidden, outputs))
    model.load_state_dict(state)
    return model


def train_digit_reader(x, labels):
    """One hidden layer, and a few hundred steps on shuffled batches, are enough for these digits."""
    model = nn.Sequential(nn.Linear(64, 48), nn.Tanh(), nn.Linear(48, 10))
    optimizer = torch.optim.SGD(model.parameters(), lr=0.5)
    for _ in range(20):
        for x_batch, label_batch in shuffled_batches(x, labels, 50):
            training_step(model, optimizer, x_batch, label_batch)
    return model
