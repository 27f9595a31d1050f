"""A chapter's core path fits the time that it states, and needs nothing from an optional part."""

import ast
import functools
import re

from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from tensorlab.course.marking.answers.cells import statements_of
from tensorlab.course.records.catalog import Catalog
from tools.notebook import chapters, read
from tools.pacing import EXERCISE, minutes, pieces

STATED = re.compile(r"\*About (\d+) minutes(?: for the core path, and (\d+) more for the optional parts)?\.")
ROUNDING = 10  # Minutes.


@functools.cache
def pieces_of(path):
    return list(pieces(read(path)))


def test_stated_times_agree_with_the_estimate(chapter):
    parts = pieces_of(chapter)
    stated = STATED.search(" ".join(" ".join(piece.text for piece in parts).split()))
    assert stated, "Write: *About 90 minutes for the core path, and 40 more for the optional parts.*"
    core, optional = minutes(parts)
    assert 0 <= int(stated[1]) - round(core) <= ROUNDING, f"The core path takes {core:.0f} minutes."
    assert abs(int(stated[2] or 0) - optional) <= ROUNDING, f"The optional parts take {optional:.0f} minutes."


def test_every_optional_exercise_says_so_in_its_own_heading(chapter):
    found = ((EXERCISE.match(piece.text), piece) for piece in pieces_of(chapter))
    off_the_path = {heading[1] for heading, piece in found if heading and piece.is_optional}
    marked = {name for name in off_the_path if re.search(rf"`{name}` \S+ \(optional\)", str(read(chapter)))}
    assert off_the_path == marked == Catalog().chapter(chapter.stem).optional


def taken_from_optional_cells(parts):
    """The variables that a cell on the core path reads, and that an optional cell was the last to set."""
    set_off_the_path, taken = set(), set()
    for piece in (piece for piece in parts if piece.is_code):
        for statement in statements_of(piece.text):
            if piece.is_optional:
                set_off_the_path |= statement.binds | statement.writes
            else:
                # A loop or a `with` sets its own names before it reads them.
                own = statement.binds if isinstance(statement.node, ast.For | ast.With) else set()
                taken |= ((statement.uses_now | statement.uses_later) - own) & set_off_the_path
                set_off_the_path -= statement.binds
    return taken


def test_no_cell_on_the_core_path_uses_a_variable_of_an_optional_cell(chapter):
    assert taken_from_optional_cells(pieces_of(chapter)) == set()


def test_answers_on_the_core_path_need_nothing_that_only_an_optional_part_teaches(chapter):
    taught = {False: set(), True: set()}
    for piece in (piece for path in chapters() if path <= chapter for piece in pieces_of(path)):
        code = [piece.text] if piece.is_code else re.findall(r"`([^`]+)`", piece.text)
        taught[piece.is_optional].update(re.findall(r"\w+", " ".join(code)))
    declared = Catalog().chapter(chapter.stem)
    for name in declared.exercises.keys() - declared.optional:
        nodes = list(ast.walk(ast.parse(declared.model_answer(name))))
        used = {node.attr for node in nodes if isinstance(node, ast.Attribute)}
        used |= {node.id for node in nodes if isinstance(node, ast.Name)} & declared.optional
        assert used & (taught[True] - taught[False]) == set(), name


def test_a_heading_makes_optional_all_that_stands_under_it():
    cells = [
        "# Title",
        "installed = 0",
        "## 1. Core\n\n### Exercise: `a` ★☆☆ (optional)",
        "a = 1",
        "After it.\n\n### Aside (optional)\n\n### Exercise: `b` ★★☆ (optional)",
        "b = 2",
        "c = 3",
        "### Back",
        "d = c + 1",
        "## 2. More (optional)\n\n### Inside",
        "e = 5",
        "## Summary",
        "e = d",
        "f = e",
    ]
    made = [new_code_cell(cell) if " = " in cell else new_markdown_cell(cell) for cell in cells]
    parts = list(pieces(new_notebook(cells=made)))
    optional = [piece.text for piece in parts if piece.is_code and piece.is_optional]
    assert optional == ["a = 1", "b = 2", "c = 3", "e = 5"]
    assert taken_from_optional_cells(parts) == {"c"}
    assert [round(each) for each in minutes(parts)] == [0, 4 + 8]
