"""An `einsum` equation, one product at a time."""

import itertools
import math
import re
from dataclasses import replace
from typing import Any

from tensorlab.course.base.wording import commas, in_words
from tensorlab.course.pictures import controls
from tensorlab.course.pictures.diagrams import sign, table
from tensorlab.course.pictures.drawing import Drawing, shorten
from tensorlab.course.pictures.excerpts import Index, read
from tensorlab.course.pictures.explorers import entries
from tensorlab.course.pictures.explorers.entries import BadEntry
from tensorlab.course.pictures.explorers.frame import Scene, counting, execute, launch, nth_index, subscript
from tensorlab.course.pictures.grids import MARKED, PLAIN, grid

NAMES = "abc"
USUAL_SIZE = 2
MAX_PRODUCTS = 500  # For one cell of the result.
EQUATION = re.compile(r"([a-zA-Z]*(?:,[a-zA-Z]*){0,2})->([a-zA-Z]*)")
IN_THE_SUM = replace(MARKED, opacity=0.1, dashed=True)
Place = dict[str, int]  # A value for each letter.


def einsum(equation: str = "ij,jk->ik", sizes: str = "i=2, j=3, k=4") -> None:
    """See which elements meet in each cell of an `einsum`. A letter that `sizes` leaves out has size 2."""
    inputs = {
        "equation": controls.entry("equation", equation, 250),
        "sizes": controls.entry("sizes", sizes, 250),
        "cell": controls.slider("output cell", 1),
        "product": controls.slider("product", 0),
    }
    launch("einsum", scene, inputs)


def scene(torch: Any, equation: str, sizes: str, cell: int, product: int) -> Scene:
    terms, kept = _parsed(equation)
    size_of = _sizes(sizes, "".join(terms))
    operands = dict(zip(NAMES, terms, strict=False))
    code = ""
    for name, term in operands.items():
        shape = [size_of[letter] for letter in term]
        entries.require_drawable(name, shape)
        code += f"{name} = {counting(shape, 1)}\n"
    code += f'y = torch.einsum("{",".join(terms)}->{kept}", {commas(operands)})'
    summed = [letter for letter in size_of if letter not in kept]
    entries.require_drawable("y", [size_of.get(letter, 1) for letter in kept])
    if math.prod(size_of[letter] for letter in summed) > MAX_PRODUCTS:
        raise BadEntry(f"sizes: there is room here for {MAX_PRODUCTS} products in each cell.")
    names, error = execute(code, torch)
    if error:
        note = "Each letter after the arrow must be there only once, and must be in an operand too."
        return Scene(code, note=note, error=error)

    result = names["y"]
    focus = nth_index(result.shape, cell)
    fixed = dict(zip(kept, focus, strict=True))
    counts = itertools.product(*(range(size_of[letter]) for letter in summed))
    places = [fixed | dict(zip(summed, values, strict=True)) for values in counts]
    current = places[min(product, len(places) - 1)]

    def factors(place: Place) -> str:
        return "×".join(str(names[name][_index(term, place)].item()) for name, term in operands.items())

    total = shorten(" + ".join(map(factors, places)), 120)
    meeting = " × ".join(subscript(name, _index(term, current)) for name, term in operands.items())
    values = in_words([f"`{letter} = {value}`" for letter, value in current.items()]) if current else ""
    note = f"`{subscript('y', focus)} = {total} = {result[focus].item()}`. "
    note += f"With {values}, the loops add `{meeting}`." if current else ""
    pictures = [_operand(names[name], name, term, places, current) for name, term in operands.items()]
    output = grid(read(result, focus), "y", lambda at: MARKED if at == focus else PLAIN, names=list(kept))
    rows = [[*pictures, sign("→", output)], *([[_letters(size_of, operands, kept)]] if size_of else [])]
    return Scene(code, rows, note, slider_lengths={"cell": result.numel(), "product": len(places)})


def _parsed(equation: str) -> tuple[list[str], str]:
    match = EQUATION.fullmatch("".join(equation.split()).strip("\"'"))
    if match is None:
        raise BadEntry("equation: write up to three operands in letters, and an arrow, as in `ij,jk->ik`.")
    return match[1].split(","), match[2]


def _sizes(text: str, letters: str) -> dict[str, int]:
    pair = r"([a-zA-Z])\s*=\s*([1-9][0-9]{0,2})"
    if re.sub(pair, "", text).replace(",", "").strip():
        raise BadEntry("sizes: give letters a size of 1 or more, as in `i=2, j=3`.")
    given = dict(re.findall(pair, text))
    return {letter: int(given.get(letter, USUAL_SIZE)) for letter in letters}


def _index(term: str, place: Place) -> Index:
    return tuple(place[letter] for letter in term)


def _operand(tensor: Any, name: str, term: str, places: list[Place], current: Place) -> Drawing:
    looks = {_index(term, place): IN_THE_SUM for place in places} | {_index(term, current): MARKED}
    return grid(read(tensor, _index(term, current)), name, lambda at: looks.get(at, PLAIN), names=list(term))


def _letters(size_of: dict[str, int], operands: dict[str, str], kept: str) -> Drawing:
    """What happens to each letter."""
    rows = []
    for letter, size in size_of.items():
        owners = in_words([name for name, term in operands.items() if letter in term])
        fate = f"kept, as dim {kept.index(letter)} of y" if letter in kept else "summed away"
        rows.append([letter, f"size {size}", f"in {owners}", fate])
    return table([["letter", "size", "operands", "result"], *rows]).described("; ".join(map(commas, rows)))
