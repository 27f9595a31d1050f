"""Questions on chapters 1 to 5: attributes, creation, shapes, memory, broadcasting and joining."""

import math
from random import Random

from tensorlab.course.base.wording import commas
from tensorlab.course.notebook.drills.questions import Question, any_dim, ones, sizes, small_table


def attribute(random: Random) -> Question:
    shape = sizes(random, 1, 3)
    query, why = random.choice(
        [
            ("x.ndim", "`ndim` counts the sizes in the shape."),
            ("x.numel()", "`numel` is the product of the sizes."),
            (f"x.size({any_dim(random, len(shape))})", "Dims count from 0, or from -1 at the right."),
            ("x.stride()", "In a fresh tensor, each stride is the product of the sizes to its right."),
        ]
    )
    return Question(f"x = {ones(shape)}\n{query}", "strides" if "stride" in query else "value", why)


def brackets(random: Random) -> Question:
    def nested(shape: list[int]) -> object:
        return [nested(shape[1:]) for _ in range(shape[0])] if shape else random.randrange(10)

    data = nested(random.sample([1, 1, 2, 3], random.randint(0, 3)))
    why = "Each level of brackets is a dim, outermost first."
    return Question(f"torch.tensor({data}).shape", "shape", why)


def ranges(random: Random) -> Question:
    start, step, count = random.randint(0, 5), random.randint(1, 3), random.randint(3, 5)
    if random.random() < 0.5:
        code = f"torch.arange({start}, {start + step * count - random.randrange(step)}, {step})"
        return Question(code, "value", "`arange` takes a step, and stops before the end.")
    code = f"torch.linspace({start}, {start + step * (count - 1)}, {count})"
    return Question(code, "value", "`linspace` takes a count, and includes both ends.")


def factory_shape(random: Random) -> Question:
    m, n = sizes(random, 2, 2)
    call, why = random.choice(
        [
            (f"eye({m}, {n})", "`eye` takes rows, then columns."),
            (f"eye({m})", "With one size, `eye` is square."),
            (f"full(({m},), {n})", "`full` takes the shape first, then the value."),
            (f"tensor([{m}, {n}])", "`tensor` takes data, not a shape."),
            (f"zeros([{m}, {n}])", "`zeros` takes a shape, with or without brackets."),
            (f"randint(0, {m}, ({n},))", "`randint` takes low, high, and then the shape."),
        ]
    )
    return Question(f"torch.{call}.shape", "shape", why)


def factory_dtype(random: Random) -> Question:
    n = random.randint(2, 9)
    calls = [f"arange({n})", f"arange({n}.0)", f"full((2,), {n})", f"full((2,), {n}.5)", f"zeros({n})"]
    calls += [f"tensor([1, {n}])", f"tensor([1, {n}.0])", f"linspace(0, {n}, 3)", f"eye({n})"]
    call = random.choice(calls)
    why = "Given values decide: ints make `int64`, floats `float32`. "
    why += "`zeros`, `eye` and `linspace` are floats."
    return Question(f"torch.{call}.dtype", "dtype", why)


def reshaping(random: Random) -> Question:
    shape = sizes(random, 2, 3)
    known = random.choice([shape[-1], shape[0] * shape[1], random.randint(2, 5)])
    call = f"{random.choice(['view', 'reshape'])}({commas(random.sample([-1, known], 2))})"
    why = f"There are {math.prod(shape)} elements, and `-1` stands for the whole number that keeps them all."
    if random.random() < 0.25:
        call = f"flatten({random.randrange(len(shape))})"
        why = "`flatten(d)` merges dim d with all that follow."
    return Question(f"{ones(shape)}.{call}.shape", "shape", why)


def size_one_dims(random: Random) -> Question:
    shape = random.sample([1, 1, *sizes(random, 2, 2)], 3)
    call, why = random.choice(
        [
            ("squeeze()", "With no dim, `squeeze` drops every dim of size 1."),
            (
                f"squeeze({any_dim(random, 3)})",
                "`squeeze(d)` drops dim d if its size is 1, or else does nothing.",
            ),
            (f"unsqueeze({any_dim(random, 4)})", "`unsqueeze(d)` puts a 1 at position d of the result."),
        ]
    )
    return Question(f"{ones(shape)}.{call}.shape", "shape", why)


def _reordering(random: Random, rank: int) -> str:
    if random.random() < 0.5:
        return f"transpose({commas(random.sample(range(rank), 2))})"
    return f"permute({commas(random.sample(range(rank), rank))})"


def reordering(random: Random) -> Question:
    shape = sizes(random, 3, 4)
    why = "`transpose` swaps two dims. `permute` lists the old dims in their new order."
    return Question(f"{ones(shape)}.{_reordering(random, len(shape))}.shape", "shape", why)


def growing(random: Random) -> Question:
    m, n, k = sizes(random, 3, 3)
    shape, asked = random.sample([1, m], 2), random.choice([[n, m], [m, n], [k, m, m], [1, n]])
    why = "`expand` takes the new sizes, and can stretch only a 1. `repeat` takes how many times to copy."
    method = random.choice(["expand", "repeat"])
    return Question(f"{ones(shape)}.{method}({commas(asked)}).shape", "shape", why)


def index_shape(random: Random) -> Question:
    shape = sizes(random, 2, 3)
    parts = [random.choice([":", "0", "-1", "1:", ":1", "::2"]) for _ in range(random.randint(1, len(shape)))]
    if random.random() < 0.4:
        parts.insert(random.randint(0, len(parts)), "None")
    why = "An integer removes its dim, a slice keeps it, and `None` adds one of size 1."
    return Question(f"x = {ones(shape)}\nx[{commas(parts)}].shape", "shape", why)


def index_values(random: Random) -> Question:
    row, column = random.randrange(2), random.randrange(3)
    index, why = random.choice(
        [
            (f":, {column}", "`:` takes every row, and the integer picks one column."),
            (
                f"{row}, {random.choice(['1:', ':2', '::2'])}",
                "A slice is start:stop:step, and excludes its stop.",
            ),
            (f"[0, 1], {random.sample(range(3), 2)}", "Two lists pair up, and each pair picks one cell."),
            (f"x > {random.randint(4, 6)}", "A mask gives a flat list of the chosen cells, row by row."),
        ]
    )
    return Question(f"{small_table(random)}\nx[{index}]", "value", why)


def strides(random: Random) -> Question:
    shape = sizes(random, 2, 3)
    step, why = random.choice(
        [
            (
                f".{_reordering(random, len(shape))}",
                "Reordering dims reorders their strides, and moves no data.",
            ),
            ("[:, ::2]", "A step of 2 doubles that dim's stride, and leaves gaps."),
            ("[1:]", "Starting later changes the offset, not the strides."),
            ("[:, 0]", "An integer drops a dim and its stride. The other strides stay."),
            (f".expand(2, {commas(shape)})", "An expanded dim has stride 0: it reads the same cells again."),
        ]
    )
    query = random.choice(["stride()", "stride()", "is_contiguous()"])
    if query == "is_contiguous()":
        why += " Contiguous means read in storage order, with no gaps."
    return Question(f"x = {ones(shape)}\nx{step}.{query}", "strides" if "stride" in query else "value", why)


def sharing(random: Random) -> Question:
    m, n = sizes(random, 2, 2)
    steps, why = random.choice(
        [
            (["[0]", "[:, 1]", "[1:, ::2]", "[None]"], "Integers, slices and `None` always give views."),
            (["[[0, 1]]", "[x > 0]", "[:, [0]]"], "Indexing with a list or a mask always copies."),
            ([".t()", ".unsqueeze(0)", f".expand(2, {m}, {n})"], "This changes only sizes and strides."),
            ([".clone()", ".repeat(1, 1)", " + 0"], "This always makes new storage."),
            (
                [".reshape(-1)", ".t().reshape(-1)", ".t().flatten()"],
                "It copies only if no strides would do.",
            ),
            ([".view(-1)", ".t().view(-1)"], "`view` never copies. If no strides would do, it refuses."),
            ([".contiguous()", ".t().contiguous()"], "`contiguous` copies only what is not yet in order."),
            ([".float()", ".double()"], "A cast copies, unless the tensor has that dtype already."),
        ]
    )
    return Question(f"x = {ones([m, n])}\ny = x{random.choice(steps)}", "sharing", why)


def broadcasting(random: Random) -> Question:
    full = sizes(random, 2, 4)
    shapes = [[random.choice([1, n, n]) for n in full[start:]] for start in (0, random.randrange(len(full)))]
    if random.random() < 0.3:  # A shape that would fit, if shapes lined up on the left.
        shapes[1] = full[: random.randint(1, len(full) - 1)]
    a, b = random.sample(shapes, 2)
    why = "Line the shapes up from the right. Each pair must be equal, or have a 1 or a gap, which stretches."
    return Question(f"a = {ones(a)}\nb = {ones(b)}\n(a {random.choice('+*-')} b).shape", "shape", why)


def broadcasting_in_place(random: Random) -> Question:
    m, n = sizes(random, 2, 2)
    a, b = random.sample([[m, n], [m, 1], [n], [1, n]], 2)
    why = "In place, only the right side may stretch: the result has to fit in `a`."
    return Question(f"a = {ones(a)}\na += {ones(b)}\na.shape", "shape", why)


def joining(random: Random) -> Question:
    a = sizes(random, 2, 3)
    b, operation = list(a), random.choice(["cat", "stack"])
    dim = any_dim(random, len(a) + (operation == "stack"))
    if random.random() < (0.7 if operation == "cat" else 0.2):
        b[random.choice([dim, dim, 0]) % len(a)] += 1
    why = {
        "cat": "`cat` adds up the sizes along `dim`. All the other sizes must match.",
        "stack": "`stack` needs equal shapes, and puts a new dim at position `dim`.",
    }[operation]
    return Question(f"a = {ones(a)}\nb = {ones(b)}\ntorch.{operation}([a, b], dim={dim}).shape", "shape", why)


def cutting(random: Random) -> Question:
    shape, amount, dim = random.sample(range(5, 10), 2), random.randint(2, 4), random.randrange(2)
    call, why = random.choice(
        [
            (
                f"split({amount}, dim={dim})",
                "`split` takes the length of a piece. The last has what is left.",
            ),
            (
                f"chunk({amount}, dim={dim})",
                "`chunk(n)` cuts pieces of size ÷ n, rounded up, until none is left.",
            ),
            (f"unbind(dim={dim})", "`unbind` gives a piece for each position, without that dim."),
        ]
    )
    query, form = random.choice([("len(pieces)", "value"), ("pieces[-1].shape", "shape")])
    return Question(f"pieces = {ones(shape)}.{call}\n{query}", form, why)
