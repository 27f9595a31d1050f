"""The `tensorlab` command."""

import json
import sys
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

from tensorlab import __version__
from tensorlab.course.base.disk import OUR_FOLDER, course_folder, is_course_copy
from tensorlab.course.base.unusable import Unusable
from tensorlab.course.checking.declaration import Exercise
from tensorlab.course.commands import teaching
from tensorlab.course.commands.doctor import examine
from tensorlab.course.commands.launching import open_jupyterlab
from tensorlab.course.commands.parameters import AsJson, CountExtras, Folder, OutputZip, OwnFiles, Paths
from tensorlab.course.commands.terminal import print_marks, print_progress, say, suit_the_terminal
from tensorlab.course.folder import resetting, submitting
from tensorlab.course.folder.handout import Copy
from tensorlab.course.marking.answers.files import Walker
from tensorlab.course.marking.work import Work
from tensorlab.course.records.catalog import Catalog
from tensorlab.course.records.progress import Progress

JSON_FORMAT = 1
DEFAULT_FOLDER = Path("my-course")
UNUSABLE = 2  # The exit code.

app = typer.Typer(
    help="An interactive course on tensors and autograd.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def main() -> None:
    suit_the_terminal()
    try:
        app(prog_name="tensorlab")
    except (Unusable, OSError) as error:
        say(str(error), error=True)
        sys.exit(UNUSABLE)


@app.callback(invoke_without_command=True)
def options(version: Annotated[bool, Option("--version", help="Print the version.")] = False) -> None:
    if version:
        say(f"tensorlab {__version__}")
        raise typer.Exit


@app.command(context_settings={"ignore_unknown_options": True})
def start(
    arguments: Annotated[list[str] | None, Argument(metavar="[DIR] [JUPYTERLAB OPTIONS]")] = None,
    copy_only: Annotated[bool, Option("--copy-only", help="Do not open JupyterLab.")] = False,
    no_solutions: Annotated[bool, Option("--no-solutions", help="Withhold the model answers.")] = False,
) -> None:
    """Copy the notebooks into DIR and open JupyterLab. Never overwrites your work."""
    further = list(arguments or [])
    folder = Path(further.pop(0)) if further and not further[0].startswith("-") else _usual_folder()
    if copy_only and further:
        raise Unusable(f"{further[0]} is for JupyterLab, which --copy-only does not open.")
    for line in Copy(folder).complete(no_solutions):
        say(line)
    if not copy_only:
        saved = Progress(folder)
        saved.entries()  # Choosing where to open reads it, so a fault in it is told here.
        for notice in saved.notices():
            say(notice)
        raise typer.Exit(open_jupyterlab(folder, further))


@app.command()
def update(folder: Folder = None) -> None:
    """Bring changed chapters up to date, keeping your answers, your progress and a backup."""
    folder = _existing(folder)
    if not (folder / OUR_FOLDER).is_dir():
        raise Unusable(f"{folder} is not a copy of the course. `tensorlab start` makes one.")
    for line in Copy(folder).update():
        say(line)


@app.command()
def exercises(as_json: AsJson = False, own: OwnFiles = None) -> None:
    """List the exercises."""
    catalog = Catalog(own or ())
    everything, optional = catalog.exercises.values(), catalog.optional
    if as_json:
        _print_json([_listing(exercise) for exercise in everything])
    else:
        for exercise in everything:
            path = " (extra)" if exercise.extra else " (optional)" if exercise.name in optional else ""
            say(f"{exercise.chapter:22}{exercise.kind:9}{'*' * exercise.difficulty:5}{exercise.name}{path}")


@app.command()
def check(
    paths: Paths, as_json: AsJson = False, own: OwnFiles = None, count_extras: CountExtras = False
) -> None:
    """Check saved work. Exits 0 if all passed, 1 if not, and 2 on unusable input."""
    files = [file for path in paths for file in Walker().walk(path)]
    work = Work(files, Catalog(own or ()), look_beside=True)
    marks = submitting.mark_all(work, own or [])
    if as_json:
        _print_json([mark.to_json() for mark in marks])
    else:
        print_marks(marks, count_extras)
    for note in work.notes(marks):
        say(note, error=True)
    if any(file.matters for file in work.unusable):
        raise typer.Exit(UNUSABLE)
    counted = (mark for mark in marks if count_extras or not mark.exercise.extra)
    raise typer.Exit(any(mark.verdict.status != "passed" for mark in counted))


@app.command()
def submit(
    output: OutputZip,
    folder: Folder = None,
    name: Annotated[str, Option("--name", help="Your name, as your teacher knows it.")] = "",
    own: OwnFiles = None,
) -> None:
    """Check your work, and pack it in one file to hand in."""
    folder = _existing(folder)
    receipt = submitting.submit(folder, output, name, own or [], Progress(folder))
    for line in receipt.left_out:
        say(line)
    print_marks(receipt.marks)
    for note in receipt.notes:
        say(f"Note: {note}")
    say(receipt.last_word(receipt.file))
    raise typer.Exit(UNUSABLE if receipt.left_out else 0)


@app.command()
def progress(folder: Folder = None, own: OwnFiles = None) -> None:
    """Show which exercises you have passed."""
    saved = Progress(_existing(folder))
    print_progress(Catalog(own or ()), saved.entries())
    for notice in saved.notices():
        say(notice, error=True)


@app.command()
def reset(name: Annotated[str, Argument(help="An exercise or a chapter.")], folder: Folder = None) -> None:
    """Restore one exercise or chapter, keeping a backup."""
    for line in resetting.reset(name, _existing(folder)):
        say(line)


@app.command()
def doctor() -> None:
    """Say what is installed, whether the GPU works, and how to fix what does not."""
    findings = list(examine())
    for finding in findings:
        say(f"{finding.topic:12}{finding.words}")
        for line in finding.fix.splitlines():
            say(f"{'':12}{line}")
    raise typer.Exit(any(finding.is_fatal for finding in findings))


for _command in (teaching.grade, teaching.hand_out, teaching.hand_back, teaching.gradescope):
    app.command()(_command)


def _usual_folder() -> Path:
    return course_folder() if is_course_copy(course_folder()) else DEFAULT_FOLDER


def _existing(folder: Path | None) -> Path:
    if folder is None:
        return _usual_folder() if _usual_folder().is_dir() else Path()
    if not folder.is_dir():
        raise Unusable(f"There is no folder at {folder}.")
    return folder


def _listing(exercise: Exercise) -> dict[str, Any]:
    hints = len(exercise.hint_texts)
    listing = {"name": exercise.name, "chapter": exercise.chapter, "kind": exercise.kind, "hints": hints}
    return listing | ({"extra": True} if exercise.extra else {})


def _print_json(rows: list[dict[str, Any]]) -> None:
    print(json.dumps({"format": JSON_FORMAT, "exercises": rows}, indent=1))
