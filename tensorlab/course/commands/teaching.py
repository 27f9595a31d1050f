"""A teacher's commands."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from tensorlab.course.base.decoding import is_text_encoding
from tensorlab.course.base.unusable import Unusable
from tensorlab.course.classroom import assignment, handback
from tensorlab.course.classroom.gradescope import write_bundle
from tensorlab.course.classroom.grading import Options, grade_class
from tensorlab.course.commands.parameters import Chapters, CountExtras, Encoding, OutputZip, OwnFiles
from tensorlab.course.commands.terminal import say
from tensorlab.course.records.catalog import declarations_in, extras_of


def grade(
    output: Annotated[Path, Option("-o", "--output", metavar="DIR", help="The gradebook's folder.")],
    paths: Annotated[
        list[Path] | None,
        Argument(metavar="[PATH...]", help="Exports, folders or files. With none, decisions.csv is applied."),
    ] = None,
    chapters: Chapters = None,
    roster: Annotated[
        list[Path] | None, Option(metavar="FILE", help="Names, so that each gets a row.")
    ] = None,
    own: OwnFiles = None,
    encoding: Encoding = None,
    jobs: Annotated[int | None, Option(min=1, help="Learners at once (default: one a core).")] = None,
    gradescope: Annotated[bool, Option("--gradescope", help="One learner: also write results.json.")] = False,
    fresh: Annotated[bool, Option("--fresh", help="Start the gradebook again, keeping a backup.")] = False,
    count_extras: CountExtras = False,
) -> None:
    """Add a class's work to a gradebook, from its files or a learning platform's export."""
    _require_known(encoding)
    grade_class(
        Options(
            paths or [],
            output,
            chapters or [],
            roster or [],
            own or [],
            encoding,
            jobs,
            gradescope,
            fresh,
            count_extras,
        ),
        say,
    )


def hand_back(
    gradebook: Annotated[Path, Argument(metavar="DIR", help="The gradebook's folder.")],
    sheet: Annotated[
        Path, Argument(metavar="FILE", help="Canvas's gradebook, or Moodle's grading worksheet.")
    ],
    chapters: Chapters = None,
    assignment: Annotated[str | None, Option(help="The title or number of Canvas's assignment.")] = None,
    points: Annotated[
        float | None, Option(min=0.01, help="Full marks (default: the assignment's maximum).")
    ] = None,
    zero: Annotated[bool, Option("--zero", help="Give 0 to those who handed in nothing.")] = False,
    encoding: Encoding = None,
) -> None:
    """Fill in a platform's own sheet with the marks, and pack the feedback for it."""
    _require_known(encoding)
    handback.hand_back(
        handback.Request(gradebook, sheet, chapters or [], assignment, points, zero, encoding), say
    )


def hand_out(
    file: Annotated[Path, Argument(metavar="FILE", help="The declarations of your own exercises.")],
    output: Annotated[Path, Option("-o", "--output", metavar="DIR", help="The folder to write.")],
) -> None:
    """Make the notebook and the sample cases that learners get for your own exercises."""
    for line in assignment.hand_out(file, output):
        say(line)


def gradescope(
    output: OutputZip, chapters: Chapters = None, own: OwnFiles = None, count_extras: CountExtras = False
) -> None:
    """Build an autograder to upload to Gradescope."""
    catalog = declarations_in(own or ())
    asked = {*catalog.choose(chapters or []), *catalog.own}
    chosen = [chapter for chapter in catalog.chapters if chapter in asked or not asked]
    extras = extras_of(chosen) if count_extras else list(catalog.extras_named(chapters or []))
    write_bundle(catalog, chosen, output, extras)
    points = sum(len(chapter.counted(extras)) for chapter in chosen)
    say(f"Wrote {output}. Set the assignment's points to {points}.")


def _require_known(encoding: str | None) -> None:
    if encoding and not is_text_encoding(encoding):
        raise Unusable(f"There is no encoding {encoding!r}. Try gbk, shift_jis, cp949 or cp1251.")
