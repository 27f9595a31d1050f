"""Makes up a class, with every kind of ordinary mess, and the grades that it should get.

An answer's expected status is the one that `check` gives it in this process, as in a learner's notebook.
Nothing that reads files or finds answers has a part in it.
"""

import ast
import functools
import io
import itertools
import json
import random
import re
import zipfile
from dataclasses import dataclass, field

from tensorlab import __version__
from tensorlab.course.checking.checker import checker_for
from tensorlab.course.records.manifest import Manifest
from tests.course.exercise_checks import ANSWERS, run
from tests.course.small_course import save

HEADER = "from __future__ import annotations\nimport tensorlab as torch\nnn = torch.nn\n"
NAMES = ["Learner", "学生", "Élève", "Ученик", "طالب", "=Learner", "<b>Learner"]
NOT_SUBMISSIONS = {
    "web page": b"<!DOCTYPE html><html>",
    "empty": b"",
    "PDF": b"%PDF-1.7",
    "truncated": b'{"cells": [',
}
LITTER = ["%pip install numpy", "!ls", "x?", "n = input()", "%debug", "print((", "1 / 0", "while True: pass"]
PLACES = ["Canvas", "Moodle", "folder", "signed zip"]
FATAL = ["import os; os._exit(0)", "raise SystemExit", "bytearray(10**11)"]


@dataclass
class Expected:
    statuses: dict[str, str] = field(default_factory=dict)
    note: str = ""


# Answers


@functools.cache
def answers_to(chapter, name):
    """Right answers and wrong ones, each the text of one `def` with the status that it gets."""
    exercise = chapter.exercises[name]
    right = [chapter.model_answers, (ANSWERS / f"{chapter.name}.py").read_text(encoding="utf-8")]
    right = [_self_contained(source, name) for source in right if f"def {name}(" in source]
    stub = ast.unparse(chapter.stubs[name])
    wrong = [text for text in _mistakes(chapter.source, name) if text != stub]
    wrong.append(f"def {name}(*_):\n    return None")
    checker = checker_for(exercise)
    verdicts = {text: checker.check(run(HEADER + text, "<generated>")[name]) for text in right + wrong}
    assert {verdicts[text].status for text in right} == {"passed"}
    wrong = [
        text
        for text in wrong
        if "NameError" not in verdicts[text].problem and not _is_stub(text, chapter.stubs[name])
    ]
    return [(text, "passed") for text in right], [(text, verdicts[text].status) for text in wrong]


def _is_stub(text, stub):
    return ast.unparse(ast.parse(text).body[0].body[-1]) == ast.unparse(stub.body[-1])


def _self_contained(source, name):
    """The function, with whatever it uses from its module moved inside it."""
    module = ast.parse(source).body
    definition = next(node for node in module if getattr(node, "name", "") == name)
    inner, used = [], {node.id for node in ast.walk(definition) if isinstance(node, ast.Name)}
    for node in sorted(module, key=lambda node: (not hasattr(node, "body"), -node.lineno)):
        bound = {getattr(node, "name", ""), *map(ast.unparse, getattr(node, "targets", []))}
        bound |= {alias.asname or alias.name for alias in getattr(node, "names", [])}
        if node is not definition and (bound - {"torch", "nn"}) & used:
            inner.append(node)
            used |= {part.id for part in ast.walk(node) if isinstance(part, ast.Name)}
    definition.body[:0] = sorted(inner, key=lambda node: node.lineno)
    return ast.unparse(definition)


def _mistakes(source, name):
    for node in ast.parse(source).body:
        if ast.unparse(node).startswith(f"{name}.mistake("):
            wrong = node.value.args[0]
            is_function = isinstance(wrong, ast.Lambda)  # A prediction's mistake is a plain value.
            parameters, body = (ast.unparse(wrong.args), wrong.body) if is_function else ("", wrong)
            yield f"def {name}({parameters}):\n    return {ast.unparse(body)}"
        elif ast.unparse(node).startswith(f"@{name}.mistake("):
            node.name, node.decorator_list = name, []
            yield ast.unparse(node)


def worked_notebook(chapter, choose):
    """The chapter, outputs and all, with the text that `choose(name)` gives in place of each stub."""
    notebook = json.loads(chapter.notebook.read_bytes())
    for cell in notebook["cells"]:
        cell["source"] = "".join(cell["source"])
    for name, stub in chapter.stubs.items():
        if answer := choose(name):
            cell = next(c for c in _code(notebook) if re.search(rf"(?m)^def {name}\(", c["source"]))
            lines = cell["source"].split("\n")
            lines[stub.lineno - 1 : stub.end_lineno] = [answer]
            cell["source"] = "\n".join(lines)
    return notebook


def _store_verdicts(notebook, statuses):
    """Give each check the status that it showed. With no statuses, clear every output."""
    for cell in _code(notebook):
        cell["outputs"] = cell["outputs"] if statuses else []
        for output in cell["outputs"]:
            if "exercise" in (verdict := output.get("metadata", {}).get("tensorlab", {})):
                verdict["status"] = statuses[verdict["exercise"]]


# Mess inside a notebook


def _code(notebook):
    return [cell for cell in notebook["cells"] if cell["cell_type"] == "code"]


def _cell(source):
    return {"cell_type": "code", "source": source, "metadata": {}, "outputs": [], "execution_count": None}


def _rewrite_answers(notebook, rewrite):
    """`rewrite(name, definition, check)` gives the cells that take the place of an exercise's."""
    cells = []
    for cell in notebook["cells"]:
        found = cell["cell_type"] == "code" and re.search(r"(?m)^check\((\w+)\)", cell["source"])
        if found and f"def {found[1]}(" in cell["source"]:
            cells += map(_cell, rewrite(found[1], cell["source"][: found.start()], found[0]))
        else:
            cells.append(cell)
    notebook["cells"] = cells


def _rewriting(rewrite):
    return lambda notebook, rng: _rewrite_answers(notebook, rewrite)


def _merge(notebook, rng):
    notebook["cells"] = [_cell("\n\n".join(cell["source"] for cell in _code(notebook)))]


def _colab(notebook, rng):
    metadata = {"colab": {"provenance": []}, "kernelspec": {"name": "conda-base-py"}}
    notebook.update(nbformat_minor=0, metadata=metadata)
    for cell in notebook["cells"]:
        cell.pop("id", None)
        cell["metadata"] = {"id": "aB3x", "colab": {"base_uri": "https://localhost:8080/"}}


def _format_3(notebook, rng):
    cells = [{"cell_type": "code", "input": cell["source"], "outputs": []} for cell in _code(notebook)]
    notebook.clear()
    notebook.update(nbformat=3, nbformat_minor=0, metadata={}, worksheets=[{"cells": cells}])


def _litter(notebook, rng):
    for source in LITTER:
        notebook["cells"].insert(rng.randrange(len(notebook["cells"])), _cell(source))


def _with_helpers(name, definition, check):
    """The last line of the answer comes to depend on three other cells."""
    if not re.search(rf"def {name}\([^)]", definition) or "# learner" not in definition:
        return [definition + check]
    passing = re.sub(r"(?m)^    return (.*)\n*\Z", r"    return pick((\1,), FIRST)\n", definition)
    helpers = ["import operator", "FIRST = 0", "def pick(items, at):\n    return operator.getitem(items, at)"]
    return [*helpers, passing + check, "FIRST = pick = operator = None"]


def _among_other_attempts(name, definition, check):
    if "# learner" not in definition:
        return [definition + check]
    return [f"def {name}(): return 0", definition + check, f"def {name}(): return 1", f"{name} = 2"]


MESSES = [
    lambda notebook, rng: None,
    _rewriting(lambda name, definition, check: [definition, check]),
    _rewriting(lambda name, definition, check: [definition + check] * 2),
    _rewriting(lambda name, definition, check: [definition]),
    _rewriting(lambda name, definition, check: [f"%%time\n# 我的答案\n{definition}", f"%time {check}"]),
    _rewriting(_among_other_attempts),
    _rewriting(_with_helpers),
    lambda notebook, rng: rng.shuffle(notebook["cells"]),
    _merge,
    _colab,
    _format_3,
    _litter,
]
RENAMINGS = ["{}.ipynb", "{} (1).ipynb", "{}.ipynb.json", "{}.IPYNB", "作业 {}.ipynb"]


def _saved(notebook, number):
    text = json.dumps(notebook, indent=1, ensure_ascii=False)
    return text.replace("\n", "\r\n").encode("utf-8-sig") if number % 3 == 1 else text.encode()


# Mess around it


def zipped(files, encoding=None, separator="/"):
    """With an encoding, the names are stored as Windows stores them: not in UTF-8, and not marked."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, data in files.items():
            info = (_legacy_info(encoding) if encoding else zipfile.ZipInfo)(date_time=(2025, 3, 1, 12, 0, 0))
            info.filename = name.replace("/", separator)
            archive.writestr(info, data, zipfile.ZIP_DEFLATED, 1)
    return buffer.getvalue()


def _legacy_info(encoding):
    class Info(zipfile.ZipInfo):
        def _encodeFilenameFlags(self):
            return self.filename.encode(encoding), self.flag_bits

    return Info


def submission(files, name="", created="2025-03-01T12:00:00+00:00", version=__version__, verdicts=None):
    files = {f"work/{file}": data for file, data in files.items()}
    record = Manifest(name, created, version, {}, list(files), verdicts or {})
    return zipped({"submission.json": record.to_json(), **files})


def _packed(files, number):
    """A learner's files, loose or in one of the zips that people make."""
    inside = {f"课程/{name}": data for name, data in files.items()}
    litter = {f"__MACOSX/课程/._{name}": b"\0\5\26\7" for name in files} | {"课程/.DS_Store": b"\0"}
    litter |= {f"课程/.ipynb_checkpoints/{name}": b"{}" for name in files}
    return [
        lambda: files,
        lambda: {"work.zip": submission(files)},
        lambda: {"windows.zip": zipped(inside, "gbk", "\\")},
        lambda: {"Archive.zip": zipped(inside | litter, "utf-8")},
        lambda: {"outer.zip": zipped({"inner.zip": zipped(files)})},
    ][number % 5]()


def generate(folder, size, chapters, *, messy=True, wrong_share=0.2, cleared=False):
    """Write a class into a folder, and return what each learner's row should be, by name."""
    expected, canvas, moodle = {}, {}, {}
    uploads = itertools.count(50_000)
    for number in range(size):
        rng, row = random.Random(number), Expected()
        files = _files_of(number, chapters, rng, row, messy, wrong_share, cleared)
        name = f"{NAMES[number % len(NAMES)]} {number}" if messy else f"Learner {number}"
        hand_ins = [_packed(files, number // 4) if messy else files]
        if messy and number % 11 == 10:
            row.note, data = list(NOT_SUBMISSIONS.items())[number // 11 % len(NOT_SUBMISSIONS)]
            row.statuses, hand_ins = dict.fromkeys(row.statuses, "not_attempted"), [{"04.ipynb": data}]
        elif messy and number % 8 in (4, 7):
            attempted = [key for key, status in row.statuses.items() if status != "not_attempted"]
            first_try = {"first.py": "\n".join(f"def {key}(): pass" for key in attempted)}
            hand_ins.insert(0, {"first.zip": submission(first_try, name, "2025-02-01T12:00:00+00:00")})
            row.note = "newer"
        place = PLACES[number % len(PLACES)] if messy else "folder"
        if place == "Canvas":
            name = re.sub(r"\W", "", name).lower()
            for file, data in (item for hand_in in hand_ins for item in hand_in.items()):
                canvas[f"{name}{'_LATE' * (number % 3 == 0)}_{1000 + number}_{next(uploads)}_{file}"] = data
        elif place == "Moodle":
            moodle |= {
                f"{name}_{9000 + number}_assignsubmission_file_/{file}": data
                for file, data in hand_ins[0].items()
            }
        elif place == "folder" or row.note not in ("", "newer"):
            name = name.replace("<b>", "")
            for file, data in hand_ins[-1].items():
                save(folder / name / file, data)
        else:
            save(folder / f"upload {number}.zip", submission(files, name))
            if row.note:
                save(folder / f"upload {number} again.zip", hand_ins[0]["first.zip"])
        expected[name] = row
    for export, members in {"submissions.zip": canvas, "Course-Assignment-7.zip": moodle}.items():
        if members:
            save(folder / export, zipped(members))
    return expected


def _files_of(number, chapters, rng, row, messy, wrong_share, cleared):
    def choose(chapter, name):
        right, wrong = answers_to(chapter, name)
        text, status = rng.choice(wrong if rng.random() < wrong_share else right)
        if messy and rng.random() < 0.02 and chapter.exercises[name].kind != "predict":
            text, status = f"def {name}(*_):\n    {rng.choice(FATAL)}", "error"
        if messy and rng.random() < 0.05:
            text, status = None, "not_attempted"
        row.statuses[name] = status
        return text and f"# learner {number}\n{text}"

    files = {}
    for position, chapter in enumerate(chapters):
        notebook = worked_notebook(chapter, functools.partial(choose, chapter))
        _store_verdicts(notebook, None if cleared else row.statuses)
        turn = number + position if messy else 0
        MESSES[turn % len(MESSES)](notebook, rng)
        files[RENAMINGS[turn % len(RENAMINGS)].format(chapter.name)] = _saved(notebook, turn)
    return files
