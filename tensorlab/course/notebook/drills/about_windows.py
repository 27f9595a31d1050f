"""Questions on chapter 14: the shapes of windows, convolutions and pooling."""

from random import Random

from tensorlab.course.notebook.drills.questions import Question, ones

RULE = "Along each side there are `(n + 2 * padding - k) // stride + 1` windows."


def _images(random: Random) -> list[int]:
    return [*random.sample(range(1, 6), 2), *random.sample(range(6, 17), 2)]


def convolved(random: Random) -> Question:
    shape, outputs, k = _images(random), random.randint(6, 9), random.choice([1, 2, 3, 3, 5])
    options = random.choice(["", "", ", stride=2", ", stride=3"]) + random.choice(
        ["", f", padding={k // 2 or 1}"]
    )
    inputs, why = shape[1], f"The batch stays, and each of the {outputs} kernels makes a channel. {RULE}"
    if random.random() < 0.12:
        inputs, why = (
            shape[0],
            f"The channels are dim 1, so `x` has {shape[1]}. The layer expects {shape[0]}.",
        )
    layer = f"nn.Conv2d({inputs}, {outputs}, {k}{options})"
    return Question(f"x = {ones(shape)}\n{layer}(x).shape", "shape", why)


def pooled(random: Random) -> Question:
    layer = f"nn.{random.choice(['Max', 'Avg'])}Pool2d({random.randint(2, 4)}"
    stride = random.choice(["", "", ", stride=1", ", stride=2"])
    why = f"Pooling keeps the batch and the channels. Its stride is the window's size, unless given. {RULE}"
    return Question(f"x = {ones(_images(random))}\n{layer}{stride})(x).shape", "shape", why)


def kernels(random: Random) -> Question:
    inputs, outputs, k = random.sample(range(1, 8), 3)
    why = "There is a kernel for each output channel, and each covers all the input channels."
    return Question(f"nn.Conv2d({inputs}, {outputs}, {k}).weight.shape", "shape", why)


def unfolded(random: Random) -> Question:
    shape, dim = random.sample(range(6, 13), 2), random.randrange(2)
    call = f"unfold({dim}, {random.randint(2, 5)}, {random.randint(1, 3)})"
    why = (
        f"Dim {dim} now counts the `(n - size) // step + 1` windows. A new last dim goes through each window."
    )
    return Question(f"{ones(shape)}.{call}.shape", "shape", why)
