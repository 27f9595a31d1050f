"""Packing a learner's work in one zip, with the verdicts that it gets."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from tensorlab import __version__
from tensorlab.course.base.disk import is_zip_with, writing_zip
from tensorlab.course.base.unusable import Unusable
from tensorlab.course.marking.work import Mark, Work
from tensorlab.course.records import manifest
from tensorlab.course.records.manifest import Manifest
from tensorlab.course.records.progress import Entries, checks_version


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
    """Each verdict that is not the one the learner last saw in a notebook, with the likely cause."""
    for mark in marks:
        entry = saved.get(mark.exercise.name, {})
        if entry.get("status", mark.verdict.status) != mark.verdict.status:
            then, now = (status.replace("_", " ") for status in (entry["status"], mark.verdict.status))
            cause = _cause(mark, entry, checks_version(work.catalog.chapter(mark.exercise.chapter)))
            yield f"{mark.exercise.name}: {then} in your notebook, but {now} here. {cause}"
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
