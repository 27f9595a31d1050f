"""Which definition in a file is the answer, and which other statements run with it."""

import pytest

from tensorlab.course.base.definitions import definition_in
from tensorlab.course.marking.answers.finding import Code
from tensorlab.course.marking.answers.statements import Statement

STUB = "def f():\n    ..."
USES_K = "def f():\n    return k"
NEVER = "raise SystemExit('a lesson cell ran')"
CASES = {
    "last attempt above the last check": (
        ["def f(): return 0", "check(f)", "def f(): return 1\ncheck(f)", "def f(): return 2"],
        1,
    ),
    "no check": (["def f(): return 0", "def f(): return 1"], 1),
    "check above every attempt": ([STUB, "check(f)", "def f(): return 0", "def f(): return 1"], 1),
    "stub copied below the answer": (["def f(): return 1", STUB, "check(f)"], 1),
    "check through the module": (["def f(): return 1", "course.check(f)", "def f(): return 2"], 1),
    "check timed": (["def f(): return 1", "%time check(f)", "def f(): return 2"], 1),
    "name of the answer used again": (["def f(): return 1", "check(f)", "f = 3"], 1),
    "constant as it stood at the check": (["k = 0", USES_K, "k = 1", "check(f)", "k = 2"], 1),
    "constant as it stood at the def, with no check": (["k = 1", USES_K, "k = 2"], 1),
    "constant only further down": ([USES_K, "check(f)", "k = 1", "k = 2"], 1),
    "constant built further down": ([USES_K, "check(f)", "k = []", "k.append(1)", "k = 2"], [1]),
    "constant from a name used again": (["a = 1", "k = a", "a = 2", USES_K], 1),
    "default argument": (["k = 1", "def f(k=k): return k", "k = 2", "check(f)"], 1),
    "augmented": (["k = 0", "k += 1", USES_K], 1),
    "item and method": (["k = [0]", "k[0] = 1", "k.append(2)", USES_K], [1, 2]),
    "filled in a loop": (["k = {}", "for i in range(2):\n    k[i] = i", USES_K], {0: 0, 1: 1}),
    "built-in that is used again further down": (["def f(): return max(0, 1)", "check(f)", "max = 2"], 1),
    "bound in one branch": (["k = 1", "if False:\n    k = 2", USES_K], 1),
    "helper sees the check's constants": (
        ["def g(): return k", "k = 1", "def f(): return g()", "check(f)", "k = 2"],
        1,
    ),
    "helpers further down": (
        ["k = 1", "def f(): return g()", "check(f)", "k = 2", "def g(): return h()", "def h(): return k"],
        1,
    ),
    "further down disturbs nothing above": (
        ["k = 1", "def f(): return k, m", "check(f)", "k = 2", "m = k"],
        (1, 2),
    ),
    "import moved to the end": (["k = math.floor(1.5)", USES_K, "check(f)", "import math"], 1),
    "star import": (["from math import *", "def f(): return floor(1.5)"], 1),
    "dotted imports add up": (
        ["import xml.dom", "import xml.sax", "def f(): return xml.dom.INDEX_SIZE_ERR"],
        1,
    ),
    "class": (["n = 1", "class A:\n    k = n", "def f(): return A.k"], 1),
    "decorator": (["def one(_): return lambda: 1", "@one\ndef f(): return 2"], 1),
    "recursion": (["def f(n=1): return n and 1 + f(n - 1)"], 1),
    "lessons do not run": (
        ["import sys", "sys.exit()", "out = sys", "out.exit()", NEVER, "def f(): return out and sys and 1"],
        1,
    ),
    "a module is not changed by what it makes": (
        [
            "import sys",
            "a.add_(sys.exit())",
            "f(out=sys.exit())",
            "sys.exit()[0] = 1",
            "def f(): return sys and 1",
        ],
        1,
    ),
    "a local is not the lesson's global": (["k = exit()", "def f():\n    k = 1\n    return k"], 1),
    "a comprehension binds nothing": (["k = 1", "[exit() for k in [2]]", USES_K], 1),
    "semicolons": (["说 = '你好'; k = 1; exit()", USES_K], 1),
    "magics beside the answer": (["%pip install x\n!ls\nk?\n%debug\nk = 1\n" + USES_K], 1),
    "timed cell": (["%%time\nk = 1", "%%time\n" + USES_K], 1),
    "timed line": (["%time k = 1", USES_K], 1),
    "other languages": (["k = 1", "%%bash\nk=2", "%%writefile a.py\nk = 3", USES_K], 1),
    "indented cell": (["  k = 1", USES_K], 1),
    "a broken cell never ran": (["k = 1", "k = 2\nprint(", USES_K], 1),
    "syntax error in a script": (['s = """\nk = 2\n"""\nk = 1\nprint((\n' + USES_K + "\nif\n"], 1),
}


def answer_in(cells):
    return Code(cells).answer("f", definition_in(STUB, "f"))


@pytest.mark.parametrize(("cells", "expected"), CASES.values(), ids=CASES)
def test_answer_returns_what_the_learner_saw(cells, expected):
    names = {}
    for statement in answer_in(cells).program:
        exec(statement.text, names)
    assert names["f"]() == expected


@pytest.mark.parametrize("cells", [[], [STUB, "check(f)"], ["def f():  # To do.\n\t..."], ["f = lambda: 1"]])
def test_absent_or_unchanged_is_no_attempt(cells):
    assert answer_in(cells) is None


def test_each_link_of_a_long_chain_is_followed_once(monkeypatch):
    steps, replaces = [], Statement.replaces
    monkeypatch.setattr(Statement, "replaces", lambda *arguments: steps.append(1) or replaces(*arguments))
    assert len(answer_in(["k = []", *["k.append(len(k))"] * 1000, USES_K]).program) == 1002
    assert len(steps) <= 1001


def test_answer_that_does_not_parse_is_still_the_attempt():
    answer = answer_in(["def f(): return 1", "def f():\n    return (1\n\ncheck(f)"])
    assert answer.definition.text.startswith("def f():\n    return (1")


def test_library_is_imported_even_if_the_answer_never_names_it():
    assert answer_in(["import torch", "def f(x): return -x"]).imports == ["torch"]
