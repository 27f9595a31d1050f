"""Two tiny chapters, and ways to write a learner's notebooks for them."""

import json

HEADER = "import tensorlab as torch\nfrom tensorlab.course import check, hint\nnn = torch.nn"
IMPORTS = "import numpy as np\nfrom tensorlab.course.checking import exercise, floats, no_loops\n"
EXERCISES = {
    "01_first": """
@exercise(inputs=floats("n"), time_limit=1)
def double(x):
    return x * 2
double.hints("Idea.", "Tool.", "Shape.")
double.mistake(lambda x: x + 2, "That adds <two>.")

@exercise(inputs=floats("rows cols"), rules=[no_loops])
def center(x):
    return x - x.mean(1, keepdims=True)

@exercise(inputs=floats("n"), kind="repair")
def negate(x):
    return -x
""",
    "02_second": """
@exercise(inputs=floats("n"))
def spread(x):
    return (x - x.min()) / (x.max() - x.min() + 1)
""",
}
STUBS = {
    "double": "def double(x):\n    ...",
    "center": 'def center(x):\n    """Subtract each row\'s mean."""\n    ...',
    "negate": "def negate(x):\n    return x.abs()",
    "spread": "def spread(x):\n    ...",
}
RIGHT = {
    "double": "def double(x):\n    return x * 2",
    "center": "def center(x):\n    return x - x.mean(1, keepdim=True)",
    "negate": "def negate(x):\n    return -x",
    "spread": """def spread(x):
    lowest, highest = x.min(), x.max()
    above = x - lowest
    width = highest - lowest + 1
    scaled = above / width
    return scaled.reshape(x.shape).to(x.dtype)""",
}
WRONG = "def double(x):\n    return x + 2"
MEMBERS = {"01_first": ["double", "center", "negate"], "02_second": ["spread"]}


def notebook(cells, **fields):
    """The text of a notebook. A cell that starts with "# " and holds no code is Markdown."""
    made = [
        {"cell_type": "markdown", "metadata": {}, "source": cell}
        if cell.startswith("# ") and "\n" not in cell
        else {
            "cell_type": "code",
            "metadata": {"tags": ["kept"]},
            "source": cell.splitlines(keepends=True),
            "execution_count": 1,
            "outputs": [{"output_type": "stream", "name": "stdout", "text": "stored"}],
        }
        for cell in cells
    ]
    made = [cell | {"id": f"cell{number}"} for number, cell in enumerate(made)]
    whole = {"cells": made, "metadata": {}, "nbformat": 4, "nbformat_minor": 5} | fields
    return json.dumps(whole, ensure_ascii=False, indent=1)


def cells_of(chapter, **answers):
    cells = [f"# {chapter}", HEADER]
    for name in MEMBERS[chapter]:
        cells += [f"# Write `{name}`.", f"{answers.get(name, STUBS[name])}\n\n\ncheck({name})"]
    return cells


def worked(chapter="01_first", **answers):
    """A chapter with every answer right, apart from those given."""
    return notebook(cells_of(chapter, **RIGHT | answers))


def save(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def write(root):
    for chapter, names in MEMBERS.items():
        save(root / "exercises" / f"{chapter}.py", IMPORTS + EXERCISES[chapter])
        save(root / "notebooks" / f"{chapter}.ipynb", notebook(cells_of(chapter)))
        solutions = "\n\n".join(["import tensorlab as torch", *map(RIGHT.get, names)])
        save(root / "solutions" / f"{chapter}.py", solutions)
    return root
