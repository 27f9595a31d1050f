"""The arguments and options that several commands take."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

Folder = Annotated[
    Path | None, Argument(metavar="[DIR]", help="Your copy of the course (default: this one).")
]
Paths = Annotated[list[Path], Argument(metavar="PATH...", help="Notebooks, .py files, folders or zips.")]
AsJson = Annotated[bool, Option("--json", help="Print JSON.")]
OwnFiles = Annotated[
    list[Path] | None, Option("--exercises", metavar="FILE", help="A teacher's own exercises.")
]
Chapters = Annotated[
    list[str] | None,
    Option("--chapters", metavar="LIST", help="Such as 4, or 1-3,7. Name an extra exercise to count it."),
]
CountExtras = Annotated[
    bool, Option("--count-extras", help="Count the exercises that were added to a chapter after its release.")
]
OutputZip = Annotated[Path, Option("-o", "--output", metavar="FILE", help="The zip to write.")]
Encoding = Annotated[str | None, Option(help="Of text and zipped names that are not Unicode.")]
