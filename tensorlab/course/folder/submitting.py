"""Packing a learner's work in one zip, with the verdicts that it gets."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from tensorlab import __version__
from tensorlab.course.base.disk import is_zip_with, writing_zip
from tensorlab.course.base.unusable import Unusable
from tensorlab.course.folder.backups import back_up
from tensorlab.course.marking.answers.files import File, Walker
from tensorlab.course.marking.isolation.sandbox import make_sandbox
from tensorlab.course.marking.work import Mark, Work
from tensorlab.course.pictures.progress_page import passes_in_words
from tensorlab.course.records import manifest
from tensorlab.course.records.catalog import Catalog
from tensorlab.course.records.manifest import Manifest
from tensorlab.course.records.progress import Entries, Progress, checks_version


@dataclass
class Receipt:
    file: Path
    marks: list[Mark]
    left_out: list[str]  # Why each file of work is not in the zip.
    notes: list[str]
    lacks_work: bool

    def last_word(self, file: object) -> str:
        if self.left_out:
            return (
                f"Some work is missing, so the rest is in {file}, and your earlier zip, if any, was not "
                "replaced. Mend each file named above, or move it out of the folder, and try again."
            )
        if self.lacks_work:
            return (
                f"Wrote {file}, but it lacks work that you have checked. See the notes above, and try again."
            )
        return f"Wrote {file}. Hand that file in."


def submit(folder: Path, target: Path, name: str, own: Sequence[Path], progress: Progress) -> Receipt:
    require_free(target)
    files = Walker(open_archives=False, skip=[file.resolve() for file in own]).walk(folder)
    work = Work(list(files), Catalog(own))
    marks, saved = mark_all(work, own), progress.entries()
    lost = list(filter(_is_lost_work, work.unusable))
    unsaved = _lacks_checked_work(marks, saved)
    if lost:  # At a deadline, part of the work is still worth having.
        target = target.with_stem(f"{target.stem}-incomplete")
        require_free(target)
    elif unsaved and target.exists():
        back_up(target, folder)
    pack(work, marks, name.strip(), target)
    complaints = [file.complaint for file in lost]
    notes = [note for note in work.notes(marks) if note not in complaints]
    notes += [*surprises(work, marks, saved), *progress.notices()]
    return Receipt(target, marks, [f"Missing: {each}" for each in complaints], notes, bool(lost) or unsaved)


def mark_all(work: Work, own: Sequence[Path]) -> list[Mark]:
    chapters = work.chapters_met()
    if not chapters:
        causes = work.notes([])
        if work.files:
            causes.append("No exercise was found there. An answer is a function with its exercise's name.")
        raise Unusable("\n".join(causes))
    return list(work.mark(chapters, make_sandbox(own)))


def score_in_words(marks: Sequence[Mark], count_extras: bool = False) -> str:
    statuses = [(mark.exercise.name, mark.verdict.status) for mark in marks]
    apart = {mark.exercise.name for mark in marks if mark.exercise.extra and not count_extras}
    return passes_in_words(statuses, apart, "extra")


def _is_lost_work(file: File) -> bool:
    """An export such as `04.ipynb.pdf` is not work, and nor is JupyterLab's new and empty `untitled.py`."""
    is_blank = file.path and file.path.suffix == ".py" and not file.path.read_bytes().strip()
    return file.name.lower().endswith((".ipynb", ".py")) and not is_blank


def _lacks_checked_work(marks: Sequence[Mark], saved: Entries) -> bool:
    found = {mark.exercise.name: mark for mark in marks}
    return any(
        _is_unsaved(found[name], entry) if name in found else entry.get("status") == "passed"
        for name, entry in saved.items()
    )


def _is_unsaved(mark: Mark, entry: dict[str, Any]) -> bool:
    if mark.answer is None:
        return "status" in entry
    # Where a function's source could not be read, it has no fingerprint.
    return bool(mark.answer.fingerprint) and entry.get("answer", "") not in (mark.answer.fingerprint, "")


def require_free(target: Path) -> None:
    """Only an earlier submission may be replaced."""
    if target.exists() and not is_zip_with(target, manifest.NAME):
        advice = "Choose another name, such as work.zip."
        raise Unusable(f"{target} exists and is not an earlier submission. {advice}")


def pack(work: Work, marks: Sequence[Mark], name: str, target: Path) -> None:
    sources = {"/".join(("work", *file.parts[1:])): file.path for file in [*work.data, *work.files]}
    record = Manifest(
        name=name,
        created=datetime.now(UTC).isoformat(timespec="milliseconds"),
        course_version=__version__,
        chapters={chapter.name: chapter.fingerprint for chapter in work.chapters_of(marks)},
        files=list(sources),
        verdicts={mark.exercise.name: mark.verdict.status for mark in marks},
    )
    with writing_zip(target) as archive:
        archive.writestr(manifest.NAME, record.to_json())
        for inside, source in sources.items():
            assert source
            archive.write(source, inside)


def surprises(work: Work, marks: Sequence[Mark], saved: Entries) -> Iterator[str]:
    """Each answer or verdict that is not what the learner last saw in a notebook, with the likely cause."""
    for mark in marks:
        entry = saved.get(mark.exercise.name, {})
        if entry.get("status", mark.verdict.status) != mark.verdict.status or _is_unsaved(mark, entry):
            then, now = (status.replace("_", " ") for status in (entry["status"], mark.verdict.status))
            cause = _cause(mark, entry, checks_version(work.catalog.chapter(mark.exercise.chapter)))
            change = f"{then} in your notebook, {'and' if then == now else 'but'} {now} here"
            yield f"{mark.exercise.name}: {change}. {cause}"
    for name in sorted(saved.keys() - {mark.exercise.name for mark in marks}):
        if saved[name].get("status") == "passed":
            yield f"{name}: passed in a notebook, but it is not in these files. Was that notebook saved here?"


def _cause(mark: Mark, entry: dict[str, Any], checks: str) -> str:
    if mark.answer is None:
        return "The saved file has no answer of that name: save the notebook, and submit again."
    # Where the notebook could not read the function's source, it saved no fingerprint.
    is_edited = entry.get("answer") not in (mark.answer.fingerprint, "")
    if is_edited and mark.outranked:
        return f"The answer in {mark.file} counts, as that file is newer than {mark.outranked[-1]}."
    if is_edited:
        return (
            "The saved answer is not the one that you last checked: the notebook may be unsaved, "
            "or the answer edited since. Run its check, save, and submit again."
        )
    lacks_a_cell = mark.answer.missing and mark.verdict.status == "error"
    if entry.get("checks") != checks and not lacks_a_cell:  # Version 1.0.0 did not save which checks.
        if entry["status"] == "passed":
            return (
                "Your answer is the same, but the check has become stricter since you passed it. "
                "Run its check again to see what it finds."
            )
        return "Your answer is the same, but the check has changed since you ran it."
    return (
        "The answer is the same, so something that it uses has changed, or its cell was deleted. "
        "Restart the kernel and run all cells to see."
    )
