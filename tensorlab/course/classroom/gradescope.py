"""Gradescope's `results.json`, and the autograder that produces it."""

import json
import shlex
import zipfile
from collections.abc import Iterator, Sequence
from importlib import metadata
from pathlib import Path

from tensorlab.course.base.disk import is_zip_with, writing_zip
from tensorlab.course.base.unusable import Unusable
from tensorlab.course.checking.checker import Verdict
from tensorlab.course.classroom.gradebook.results import Result
from tensorlab.course.marking.isolation.sandbox import PACKAGE
from tensorlab.course.pictures.verdicts import verdict_text
from tensorlab.course.records.catalog import Catalog, Chapter

TEMPLATES = Path(__file__).with_name("templates")
EXECUTABLE = 0o100755 << 16  # A file's mode, where a zip keeps it.
PACKAGES = (
    "einops<0.9",
    "packaging",
    *("ml_dtypes<0.7", "scipy", "threadpoolctl", "typer", "rich", "jinja2", "filelock", "psutil"),
    *("charset-normalizer", "pyyaml", "ipython", "ipywidgets", "matplotlib"),
)


def results_json(result: Result) -> str:
    tests = [
        {
            "name": f"{row.chapter}: {row.name}",
            "score": worth * (row.status == "passed"),
            "max_score": worth,
            "status": "passed" if row.status == "passed" else "failed",
            "output": row.attempt.text if row.attempt else verdict_text(row.name, Verdict("not_attempted")),
            "output_format": "text",
        }
        for rows, worth in ((result.rows, 1), (result.extras, 0))
        for row in rows
    ]
    summary = "\n".join([f"{result.passed} of {len(result.rows)} passed.", *result.notes])
    results = {"score": result.passed, "output": summary, "output_format": "text", "tests": tests}
    return json.dumps(results, indent=1) + "\n"


def write_bundle(
    catalog: Catalog, chapters: Sequence[Chapter], target: Path, extras: Sequence[str] = ()
) -> None:
    """A zip with this very version of the course in it, less the solutions."""
    if target.exists() and not is_zip_with(target, "run_autograder"):
        raise Unusable(f"{target} exists and is not an earlier autograder. Choose another name.")
    names = [*(chapter.name for chapter in chapters), *extras]
    arguments = [word for name in names for word in ("--chapters", name)]
    arguments += [word for chapter in catalog.own for word in ("--exercises", f"own/{chapter.file.name}")]
    # The cases come from NumPy's generator, so take the nearest to ours that Gradescope's Python can run.
    requirements = [f"numpy<={metadata.version('numpy')}", *PACKAGES]
    with writing_zip(target) as bundle:
        for name in ("setup.sh", "run_autograder"):
            script = zipfile.ZipInfo(name)
            script.external_attr = EXECUTABLE
            template = (TEMPLATES / name).read_text(encoding="utf-8")
            bundle.writestr(script, template.replace("ARGUMENTS", shlex.join(arguments)))
        bundle.writestr("requirements.txt", "\n".join(requirements) + "\n")
        for source, inside in _contents(catalog):
            bundle.write(source, inside)


def _contents(catalog: Catalog) -> Iterator[tuple[Path, str]]:
    for path in sorted(PACKAGE.rglob("*")):
        inside = path.relative_to(PACKAGE)
        if path.is_file() and not {"__pycache__", "content"} & set(inside.parts):
            yield path, f"tensorlab/{inside.as_posix()}"
    for chapter in catalog.chapters:
        if chapter.notebook is None:
            yield chapter.file, f"own/{chapter.file.name}"
        else:
            yield chapter.file, f"tensorlab/course/content/exercises/{chapter.file.name}"
            if chapter.cells:
                yield chapter.notebook, f"tensorlab/course/content/notebooks/{chapter.notebook.name}"
