"""Questions on chapter 12: einsum equations and einops patterns."""

from random import Random

from tensorlab.course.notebook.drills.questions import Question, ones, sizes

OPERANDS = ("ij,jk", "ij,kj", "ij,ij", "i,j", "ij,j", "bij,jk", "bij,bjk", "bi,bj", "bik,bjk", "ijk")


def equation(random: Random) -> Question:
    operands = random.choice(OPERANDS)
    terms, letters = operands.split(","), sorted(set(operands) - {","})
    size_of = dict(zip(letters, sizes(random, len(letters), len(letters)), strict=True))
    shapes = [[size_of[letter] for letter in term] for term in terms]
    if random.random() < 0.2:  # An operand that is the wrong way round.
        shapes[-1].reverse()
    kept = "".join(random.sample(letters, random.randint(0, min(len(letters), 3))))
    names = "xy"[: len(terms)]
    code = "".join(f"{name} = {ones(shape)}\n" for name, shape in zip(names, shapes, strict=True))
    why = "Each letter needs one size. The result has the letters after the arrow, in that order."
    return Question(f'{code}torch.einsum("{operands}->{kept}", {", ".join(names)}).shape', "shape", why)


def rearranging(random: Random) -> Question:
    a, b, c = sizes(random, 3, 3)
    first, second, third = random.sample("abc", 3)
    if random.random() < 0.5:
        right = random.choice([f"({first} {second}) {third}", f"{first} ({second} {third})"])
        why = "Names in parentheses on the right merge, so their sizes are multiplied."
        return _pattern("rearrange", [a, b, c], f'"a b c -> {right}"', why)
    why = "The first size is `a` times `b`, so divide it to find `a`. Then read the right side."
    return _pattern("rearrange", [a * b, c], f'"(a b) c -> {first} {second} {third}", b={b}', why)


def reducing(random: Random) -> Question:
    a, b, c = sizes(random, 3, 3)
    right = random.choice(["a c", "c a", "b c", "a", "c 1", "(a c)"])
    why = "The first size is `a` times `b`. A name that is not on the right disappears."
    return _pattern("reduce", [a * b, c], f'"(a b) c -> {right}", "sum", b={b}', why)


def repeating(random: Random) -> Question:
    a, b, n = sizes(random, 3, 3)
    right = random.choice(["a b n", "n a b", "(a n) b", "a (n b)", "b n a"])
    why = "The new name makes copies. In parentheses, it multiplies the size beside it."
    return _pattern("repeat", [a, b], f'"a b -> {right}", n={n}', why)


def _pattern(function: str, shape: list[int], arguments: str, why: str) -> Question:
    code = f"from einops import {function}\nx = {ones(shape)}\n{function}(x, {arguments}).shape"
    return Question(code, "shape", why)
