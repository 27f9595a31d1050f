"""The source stays easy to find one's way in. import-linter holds the floors; this holds the rest."""

import re
import sys
from collections import Counter, defaultdict
from pathlib import Path

import tensorlab as torch

PACKAGE = Path(torch.__file__).parent
MODULES = [path for path in PACKAGE.rglob("*.py") if not path.name.startswith("_")]
ARCHITECTURE = (PACKAGE.parent / "docs" / "architecture.md").read_text(encoding="utf-8")
# One subject seen from two floors: a public face and what is behind it, or a function and its Module.
SAME_SUBJECT = {
    "cuda": {".", "backends"},
    "random": {".", "ops/creation"},
    "return_types": {".", "core"},
    "sparse": {".", "ops/attributes"},
    **{
        name: {"nn/functional", "nn/modules"}
        for name in (
            "activations",
            "attention",
            "convolution",
            "layers",
            "losses",
            "normalisation",
            "pooling",
        )
    },
}


def test_no_folder_is_a_heap():
    sizes = Counter(path.parent for path in MODULES)
    assert {folder: size for folder, size in sizes.items() if size > 16} == {}
    assert PACKAGE / "ops" not in sizes, "an operation goes in the folder of its chapters"


def test_a_modules_name_has_one_meaning():
    folders = defaultdict(set)
    for path in MODULES:
        folders[path.stem].add(path.parent.relative_to(PACKAGE).as_posix())
    assert {name: places for name, places in folders.items() if len(places) > 1} == SAME_SUBJECT


def files_called():
    """The library's file for each call of the line that docs/architecture.md follows."""
    a, b = torch.tensor([1.0, 2.0], requires_grad=True), torch.tensor([3.0, 4.0])
    (a * b).sum().backward()  # Plans are worked out on the first run.
    a.grad, called = None, []

    def note(frame, event, _):
        # Until Python 3.12, a comprehension is a call too.
        if event == "call" and frame.f_code.co_name != "<listcomp>":
            called.append(Path(frame.f_code.co_filename))

    earlier = sys.getprofile()
    sys.setprofile(note)
    try:
        (a * b).sum().backward()
    finally:
        sys.setprofile(earlier)
    return [path.relative_to(PACKAGE).as_posix() for path in called if path.is_relative_to(PACKAGE)]


def test_the_architecture_page_names_the_files_that_really_run():
    path = ARCHITECTURE[ARCHITECTURE.index("## Forward") : ARCHITECTURE.index("## Off this path")]
    called = files_called()
    assert set(re.findall(r"\]\(\.\./tensorlab/([\w/]+\.py)\)", path)) == set(called)
    assert f"{len(called)} calls in {len(set(called))} files" in ARCHITECTURE


def test_every_link_in_the_docs_leads_somewhere():
    pages = [*PACKAGE.parent.glob("*.md"), *PACKAGE.parent.glob("docs/*.md")]
    links = {
        page.parent / link
        for page in pages
        for link in re.findall(r"\]\(([\w./-]+)[)#]", page.read_text(encoding="utf-8"))
    }
    assert len(links) > 50
    assert [link for link in links if not link.exists()] == []
