"""What a verdict offers next: hints, or a link to an exercise. All of it works with no kernel."""

import os
from collections.abc import Sequence
from html import escape
from pathlib import Path
from urllib.parse import quote

from tensorlab.course.base.disk import course_folder
from tensorlab.course.base.editors import file_open_in_vs_code
from tensorlab.course.checking.declaration import Exercise
from tensorlab.course.folder.whereabouts import statement_of
from tensorlab.course.notebook.reopening import notebook_path, saved_cells
from tensorlab.course.pictures import page
from tensorlab.course.records.catalog import OPTIONAL, Catalog
from tensorlab.course.records.progress import Entries, next_in_course


def hints_html(hints: Sequence[str], seen: int, afterwards: str = "") -> str:
    """Those seen are open. Each of the others is folded inside the one before, so that a click shows one."""
    html = page.paragraph(afterwards) if afterwards else ""
    for number, words in reversed(list(enumerate(hints, 1))):
        html = page.paragraph(f"{number}. {words}") + html
        if number > seen:
            html = page.folded(f"Show hint {number} of {len(hints)}", html)
    return html


def next_html(catalog: Catalog, entries: Entries) -> str:
    name = next_in_course(entries, catalog)
    if name is None:
        return ""
    exercise = catalog.exercises[name]
    chapter = catalog.chapter(exercise.chapter)
    mark = f" {OPTIONAL}" if name in chapter.optional else ""
    words = page.prose(f"`{name}`{mark}, in {chapter.title}")
    address = _address_of(exercise)
    link = f'<a href="{escape(address)}">{words}</a>' if address else words
    return f'<p style="margin:6px 0">Next: {link}.</p>'


def address_of_file(file: Path) -> str:
    """A link's address, which JupyterLab reads from the running notebook's folder."""
    here = (notebook_path() or Path("notebook")).resolve().parent
    return quote(Path(os.path.relpath(file.resolve(), here)).as_posix())


def _address_of(exercise: Exercise) -> str:
    is_here = any(f"Exercise: `{exercise.name}`" in cell["source"] for cell in saved_cells())
    file = notebook_path() if is_here else course_folder() / f"{exercise.chapter}.ipynb"
    if not (file and file.exists()):
        return ""
    if file_open_in_vs_code():  # With a `#`, it opens a second view of the notebook, whose cells are blank.
        return "" if is_here else address_of_file(file)
    # JupyterLab cannot find a heading with stars in it, as the browser encodes them.
    cell = statement_of(exercise.name, file)
    return f"{address_of_file(file)}#cell-id={quote(cell)}" if cell else address_of_file(file)
