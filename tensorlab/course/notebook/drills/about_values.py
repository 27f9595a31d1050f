"""Questions on chapters 6 to 9: dtypes, products, reductions, selection and gradients."""

from random import Random

from tensorlab.course.notebook.drills.questions import Question, any_dim, ones, sizes, small_table

DTYPES = ("bool", "uint8", "int8", "int32", "int64", "float16", "float32", "float64")


def promotion(random: Random) -> Question:
    a, b = (f"torch.ones(3, dtype=torch.{dtype})" for dtype in random.sample(DTYPES, 2))
    why = "Floats outrank integers, which outrank bool. Within a kind, the result is wide enough for both."
    return Question(f"a = {a}\nb = {b}\n(a {random.choice('+*')} b).dtype", "dtype", why)


def result_dtype(random: Random) -> Question:
    n = random.randint(2, 9)
    expression, why = random.choice(
        [
            (f"(x * {n})", "A Python int never widens a tensor of numbers."),
            (f"(x * {n}.5)", "A Python float turns integers into `float32`, and leaves floats as they are."),
            (f"(x / {n})", "`/` turns integers into `float32`, and leaves floats as they are."),
            (f"(x > {n})", "A comparison always gives `bool`."),
            ("x.sqrt()", "`sqrt` turns integers into `float32`, and leaves floats as they are."),
            (f"x.add_({n}.5)", "In place, the dtype cannot change, so a float does not go into integers."),
        ]
    )
    dtype = random.choice(DTYPES[1:])
    return Question(f"x = torch.ones(3, dtype=torch.{dtype})\n{expression}.dtype", "dtype", why)


def product(random: Random) -> Question:
    m, k, n, batch = sizes(random, 4, 4)
    a, b = random.choice([([m, k], [k, n]), ([m, k], [n, k]), ([m, k], [k]), ([k], [k, n]), ([k], [k])])
    why = "The last size of `a` must equal the rows of `b` (or its length), and is summed away."
    if random.random() < 0.4:
        first, second = random.choice([([batch], []), ([batch], [batch]), ([batch, 1], [n]), ([batch], [m])])
        a, b = [*first, m, k], [*second, k, n]
        why = "The last two dims multiply as matrices. The dims before them broadcast."
    return Question(f"a = {ones(a)}\nb = {ones(b)}\n(a @ b).shape", "shape", why)


def reduced_shape(random: Random) -> Question:
    shape = sizes(random, 2, 4)
    dim, keep = any_dim(random, len(shape)), random.choice(["", ", keepdim=True"])
    call = f"{random.choice(['sum', 'mean', 'argmax', 'std'])}(dim={dim}{keep})"
    call, why = random.choice(
        [
            *[(call, "`dim` is the one that disappears, or stays at size 1 with `keepdim`.")] * 3,
            (f"cumsum(dim={dim})", "A running total has one value for each element, so the shape stays."),
            (f"topk(2, dim={dim}).values", "`topk` leaves k values along `dim`."),
        ]
    )
    return Question(f"{ones(shape)}.{call}.shape", "shape", why)


def reduced_values(random: Random) -> Question:
    dim = random.randrange(2)
    call = random.choice([f"sum(dim={dim})", f"max(dim={dim}).values", f"argmin(dim={dim})", "argmax()"])
    if "dim" not in call:
        why = "With no `dim`, the position is counted through the flattened tensor."
    elif dim == 0:
        why = "`dim=0` collapses the rows: one result for each column."
    else:
        why = "`dim=1` gives one result for each row."
    return Question(f"{small_table(random)}\nx.{call}", "value", why)


def gathering(random: Random) -> Question:
    dim = random.randrange(2)
    index = [[random.randrange(3)] for _ in range(2)] if dim else [[random.randrange(2) for _ in range(3)]]
    why = f"The result has the shape of the index, and each index replaces the position along dim {dim}."
    return Question(f"{small_table(random)}\nx.gather({dim}, torch.tensor({index}))", "value", why)


def selecting(random: Random) -> Question:
    limit, positions = random.randint(4, 6), random.sample(range(6), 2)
    call, why = random.choice(
        [
            (f"torch.where(x > {limit}, x, 0)", "Where the condition is True, the first choice is taken."),
            (f"x.masked_select(x >= {limit})", "The chosen cells come back flat, row by row."),
            (f"x.take(torch.tensor({positions}))", "`take` counts through the flattened tensor."),
            (
                f"x.index_select(1, torch.tensor([{limit % 3}]))",
                "It picks whole columns, and keeps both dims.",
            ),
        ]
    )
    return Question(f"{small_table(random)}\n{call}", "value", why)


def slope(random: Random) -> Question:
    x, k = random.randint(2, 5), random.randint(2, 5)
    formula, why = random.choice(
        [
            (f"{k} * x + {k + 2}", f"The slope of `{k} * x` is {k}, and a constant adds none."),
            (f"{k} * x**2", f"The slope of `x**2` is `2 * x`, and the {k} multiplies it."),
            (f"x * x + {k} * x", "Every use of `x` sends a gradient back, and they are added."),
            (f"(x - {k}) ** 2", f"By the chain rule, this is `2 * (x - {k})` times 1."),
            ("x * x.detach()", "`detach` makes its factor a constant, so only one path leads back."),
        ]
    )
    code = f"x = torch.tensor({x}.0, requires_grad=True)\ny = {formula}\ny.backward()\nx.grad"
    return Question(code, "value", why)


def vector_gradient(random: Random) -> Question:
    values, k = [float(value) for value in random.sample(range(1, 7), 4)], random.randint(2, 5)
    loss, why = random.choice(
        [
            (f"({k} * x).sum()", "`sum` hands the same gradient to every element."),
            (f"({2 * k} * x).mean()", "`mean` shares the gradient out among the 4 elements."),
            ("x.max()", "Only the largest element affects `max`."),
            (f"x[{k - 2}:].sum()", "Elements that were not used get 0."),
            (f"(x * torch.ones({k}, 1)).sum()", f"Broadcasting uses each element {k} times."),
            (f"({k} * x)", "`backward()` needs a single number to start from."),
        ]
    )
    code = f"x = torch.tensor({values}, requires_grad=True)\n{loss}.backward()\nx.grad"
    return Question(code, "value", why)


def accumulation(random: Random) -> Question:
    first, second = sizes(random, 2, 2)
    between = random.choice(["", "x.grad.zero_()\n", "x.grad = None\n", ""])
    code = f"x = torch.tensor(1.0, requires_grad=True)\n({first} * x).backward()\n{between}"
    why = "`backward()` adds to `.grad`. Only clearing it forgets the earlier gradient."
    return Question(f"{code}({second} * x).backward()\nx.grad", "value", why)
