"""`fresh_stub` and `hand_in`: what would otherwise need a terminal."""

import json
import re
import sys
from collections.abc import Iterator
from html import escape
from pathlib import Path

from tensorlab.course.base import definitions
from tensorlab.course.base.disk import course_folder, write_atomically
from tensorlab.course.base.editors import file_open_in_vs_code, on_colab, running_shell
from tensorlab.course.base.unusable import Unusable
from tensorlab.course.folder import submitting
from tensorlab.course.folder.notebook_files import code_of
from tensorlab.course.marking.work import Mark
from tensorlab.course.notebook.feedback import FunctionOrName, OwnFile, look_up, never_raising
from tensorlab.course.notebook.offers import address_of_file
from tensorlab.course.notebook.reopening import split_at_running_cell
from tensorlab.course.pictures import page
from tensorlab.course.pictures.drawing import GREY, MARK, RIGHT
from tensorlab.course.pictures.progress_page import STATUS_LOOKS
from tensorlab.course.records.progress import Progress

ZIP_NAME = "my-work.zip"
SAVE_FIRST = "Only what you have saved is packed. If you change anything, save and run this cell again."
ONLY_THIS_NOTEBOOK = (
    "The zip holds only this notebook, with your name. The notebook itself earns the same marks, if your "
    "teacher wants that: choose File > Download > Download .ipynb."
)


def fresh_stub(answer: FunctionOrName, *, exercises: OwnFile = None) -> None:
    """Put an exercise, as it was at the start, in a new cell below this one. Your own cells do not change."""
    with never_raising():
        catalog, exercise = look_up("fresh_stub", answer, exercises)
        name, shell = exercise.name, running_shell()
        cells = catalog.chapter(exercise.chapter).cells
        source = next((cell for cell in cells if definitions.definition_in(cell, name)), None)
        if source is None:
            raise Unusable(f"{exercises} has no stub for `{name}`. Copy it from your teacher's notebook.")
        if shell is None or on_colab():  # There a kernel cannot add a cell.
            advice = "Copy it from here."
        elif any(f"def {name}(" in code_of(cell) for cell in split_at_running_cell()[1][:1]):
            # Otherwise each Run All would add one more.
            advice = (
                "The next cell holds this exercise already, so none was added. You can copy it from here."
            )
        else:
            shell.set_next_input(source, replace=False)
            advice = (
                "It is in a new cell below. When you are happy with it, delete this cell and your old answer."
            )
        title = f"`{name}` as it was at the start"
        html = page.callout(title, page.paragraph(advice) + page.code_block(source), GREY)
        page.publish(html, f"{title}. {advice}\n{source}")


def hand_in(name: str = "", *, exercises: OwnFile = None) -> None:
    """Check your saved notebooks as your teacher will, and pack them in a zip to download. Save first."""
    with never_raising():
        if not isinstance(name, str):
            raise Unusable('Give `hand_in` your name in quotation marks, as in `hand_in("Ada Lovelace")`.')
        folder = _saved_from_colab() if on_colab() else course_folder()
        own = [Path(exercises)] if exercises else []
        receipt = submitting.submit(folder, course_folder() / ZIP_NAME, name, own, Progress())
        counts = list(_counts(receipt.marks))
        scope = ONLY_THIS_NOTEBOOK if on_colab() else SAVE_FIRST
        lines = [*receipt.left_out, *counts, *receipt.notes, scope, receipt.last_word(receipt.file.name)]
        title = "Some of your work is missing" if receipt.lacks_work else "Your work is packed"
        body = "".join(map(page.paragraph, lines))
        if file_open_in_vs_code():  # It would open a link as text. The file is on this computer already.
            body += page.paragraph(f"It is at `{receipt.file}`.")
        elif not on_colab():
            address, words = address_of_file(receipt.file), escape(f"Download {receipt.file.name}")
            body += f'<p><a href="{address}" download="{escape(receipt.file.name)}"><b>{words}</b></a></p>'
        elif not receipt.lacks_work:
            sys.modules["google.colab"].files.download(str(receipt.file))
        page.publish(
            page.callout(title, body, MARK if receipt.lacks_work else RIGHT), "\n".join([title, *lines])
        )


def _counts(marks: list[Mark]) -> Iterator[str]:
    for chapter in dict.fromkeys(mark.exercise.chapter for mark in marks if mark.answer):
        members = [mark for mark in marks if mark.exercise.chapter == chapter]
        others = [mark for mark in members if mark.verdict.status != "passed"]
        wrong = (f" `{m.exercise.name}`: {STATUS_LOOKS[m.verdict.status].words}." for m in others if m.answer)
        yield f"{chapter}: {submitting.score_in_words(members)}.{''.join(wrong)}"
    if not any(mark.answer for mark in marks):
        yield "The saved notebooks hold no answer yet."


def _saved_from_colab() -> Path:
    """Colab keeps the notebook in Google Drive, not beside its kernel, so we ask the page for it."""
    folder = course_folder() / "saved-from-colab"
    try:
        notebook = sys.modules["google.colab"]._message.blocking_request("get_ipynb", timeout_sec=60)["ipynb"]
    except Exception as error:
        advice = "Choose File > Download > Download .ipynb, and hand that file in."
        raise Unusable(f"Colab did not give us this notebook. {advice}") from error
    title = re.sub(r"\W+", "_", notebook.get("metadata", {}).get("colab", {}).get("name", "notebook"))
    write_atomically(folder / f"{title.removesuffix('_ipynb')}.ipynb", json.dumps(notebook))
    return folder
