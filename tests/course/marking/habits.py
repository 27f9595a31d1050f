"""Notebooks made of the ways in which learners set up, define and check an answer.

Exercise `times_3` wants `x * 3`. In a habit, NAME is the exercise, GOOD is the factor that the learner ends
up with, BAD is one that they tried before, and a capital S stands for a name that no other answer uses.
"""

import itertools
import random
import re

FACTORS = (3, 4, 5)
EXERCISES = "from tensorlab.course.checking import exercise, floats\n" + "".join(
    f"@exercise(inputs=floats('n'))\ndef times_{k}(x):\n    return x * {k}\n" for k in FACTORS
)
HEADER = "import functools, sys\nimport tensorlab as torch\nfrom tensorlab.course import check, hint, show"

# The cells that set a factor up, the expression that reads it, and any files beside the notebook.
STATES = [
    ([], "GOOD"),
    (["S = BAD", "S = GOOD"], "S"),
    (["S = BAD", "def set_S():\n    global S\n    S = GOOD", "set_S()"], "S"),
    (["S = {'k': BAD}", "def put_S(into, k):\n    into['k'] = k", "put_S(into=S, k=GOOD)"], "S['k']"),
    (["def add_S(k):\n    S.append(k)", "S = [BAD]", "def go_S():\n    add_S(GOOD)\ngo_S()"], "S[-1]"),
    (["S = [BAD]", "other_S = S", "other_S[0] = GOOD"], "S[0]"),
    (["S = [lambda: BAD]", "@S.append\ndef new_S():\n    return GOOD"], "S[-1]()"),
    (["class S:\n    k = BAD", "setattr(S, 'k', GOOD)"], "S.k"),
    (["class C_S:\n    k = BAD\n    def set(self):\n        self.k = GOOD", "S = C_S()\n_ = S.set()"], "S.k"),
    (["S = torch.zeros(2) + BAD", "view_S = S[:1].fill_(GOOD)"], "S[0].item()"),
    (["S = [BAD]", *["S.append(S[-1])"] * 20, "S += [GOOD]"], "S[-1]"),
    (["GOOD + 0", "S = _"], "S"),
    (["S = BAD", "S = GOOD\n1 / 0\nS = BAD"], "S"),
    (["S = BAD", "exec('S = GOOD')"], "S"),
    (["import asyncio\nS = await asyncio.sleep(0, GOOD)"], "S"),
    (["%%capture\nS = GOOD"], "S"),
    (["%matplotlib inline\n%load_ext autoreload\n!echo hello\nS = GOOD"], "S"),
    (["import S"], "S.k", {"S.py": "k = GOOD"}),
    (["import S", "S.set(GOOD)"], "S.k[0]", {"S.py": "k = [BAD]\ndef set(new):\n    k[0] = new"}),
    (["from lib_S.h import k as S"], "S", {"lib_S/__init__.py": "", "lib_S/h.py": "k = GOOD"}),
    (["sys.path.append('lib_S')\nimport S"], "S.k", {"lib_S/S.py": "k = GOOD"}),
    (["S = BAD", "%run S.py"], "S", {"S.py": "S = GOOD"}),
    (["%%writefile S.py\nk = GOOD", "import S"], "S.k"),
    (["!mkdir lib_S", "%%writefile lib_S/h.py\nk = GOOD", "from lib_S.h import k as S"], "S"),
    (["S = int(open('S.txt').read())"], "S", {"S.txt": "GOOD"}),
]
DEF, OLD = "def NAME(x):\n    return x * VALUE", "def NAME(x):\n    return x * BAD"
WRAPPING = "def wrap_S(f):\n    def wrapper(*a):\n        return f(*a)\n    return wrapper"
DEFINITIONS = [
    [DEF],
    [OLD, "check(NAME)", DEF],
    ["def NAME(x):\n    ...", DEF],
    [OLD, "if True:\n    def NAME(x):\n        return x * VALUE\nelse:\n    def NAME(x):\n        return x"],
    ["try:\n    def NAME(x):\n        return x * VALUE\nexcept ImportError:\n    pass"],
    [OLD, "def better_S(x):\n    return x * VALUE\nNAME = better_S"],
    ["NAME = lambda x: x * VALUE"],
    ["def NAME(x, k=BAD):\n    return x * k", "NAME = functools.partial(NAME, k=VALUE)"],
    [WRAPPING, f"@wrap_S\n{DEF}"],
    ["def NAME(x):\n    return x * NAME.k\nNAME.k = BAD", "NAME.k = VALUE"],
    ["def NAME(x):\n    y = %time x * VALUE\n    return y"],
    ["def NAME(x):\n    return x * max(VALUE, 0)"],
    [f"%%time\n{DEF}"],
]
CHECKS = [
    *[["check(NAME)"]] * 6,
    ["check('NAME')"],
    ["show(torch.ones(2))\nhint(NAME)\ncheck(NAME)"],
    ["check(answer=NAME)"],
    ["for f in [NAME]:\n    check(f)"],
    ["all_S = [NAME]", "for f in all_S:\n    check(f)"],
    ["def test_S():\n    check(NAME)", "test_S()"],
]
AFTERWARDS = [[], [], [OLD], ["NAME = S = None"], ["print(("], ["raise ValueError"]]


def notebooks(count, seed=0):
    """Each is its cells and its other files. Every habit has its turn before any has another."""
    rng = random.Random(seed)
    turns = [_shuffled_for_ever(habits, rng) for habits in (STATES, DEFINITIONS, CHECKS, AFTERWARDS)]
    for number in range(count):
        cells, files = [HEADER], {}
        for factor in FACTORS:
            (setup, value, *beside), definition, check, afterwards = map(next, turns)
            good, bad = (factor, 9) if rng.random() < 0.6 else (9, factor)
            words = {"NAME": f"times_{factor}", "GOOD": good, "BAD": bad, "S": f"s{seed}_{number}_{factor}"}
            own = [cell.replace("VALUE", value) for cell in (*setup, *definition, *check, *afterwards)]
            cells += [_filled(cell, words) for cell in own]
            files |= {_filled(k, words): _filled(text, words) for each in beside for k, text in each.items()}
        cells = [re.sub(r"\b((?:check|hint)\([^)]+)\)", r"\1, exercises=OWN)", cell) for cell in cells]
        yield [*cells, "max, place = torch.arange(4).max(0)"], files


def _filled(text, words):
    return re.sub(r"NAME|GOOD|BAD|S\b", lambda found: str(words[found[0]]), text)


def _shuffled_for_ever(habits, rng):
    return itertools.chain.from_iterable(rng.sample(habits, len(habits)) for _ in itertools.count())
