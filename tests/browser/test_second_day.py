"""A learner stops the server, comes back, and finishes a chapter, all with no terminal."""

import json
import shutil
import zipfile

import nbformat
import pytest
from nbconvert import HTMLExporter
from playwright.sync_api import expect

from tensorlab.course.records.progress import Progress
from tests.browser.conftest import PANEL, PATIENCE_MS, Notebook, Server
from tests.course.exercise_checks import CATALOG

CHAPTER = CATALOG.chapter("broadcasting")


@pytest.fixture
def start(chromium, tmp_path):
    """Stops the server that is running, starts another, and opens its first address in a new browser."""
    running = []

    def stop():
        for server, page in running:
            page.context.close()
            server.stop()
        running.clear()

    def start(address=""):
        stop()
        server, page = Server(tmp_path), chromium.new_page()
        running.append((server, page))
        page.set_default_timeout(PATIENCE_MS)
        page.goto(server.url(address))
        page.wait_for_function(
            "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status === 'idle'"
        )
        page.locator("#jupyterlab-splash").wait_for(state="detached")
        return Notebook(page, server.root / page.evaluate(f"{PANEL}.context.path"))

    yield start
    stop()


def answer(notebook, name):
    cell = notebook.find(f"check({name})")
    notebook.type(cell, f"{CHAPTER.model_answer(name)}\n\n\ncheck({name})")
    return cell


def run_in_a_new_cell(notebook, source):
    last = notebook.page.evaluate(f"{PANEL}.content.activeCellIndex = {PANEL}.content.widgets.length - 1")
    notebook.command("notebook:insert-cell-below")
    notebook.type(last + 1, source)
    return notebook.run(last + 1)


def test_a_chapter_over_two_days_from_its_first_cell_to_a_downloaded_zip(start, tmp_path):
    names = list(CHAPTER.exercises)
    first, second, third, *_ = (name for name in names if name not in CHAPTER.optional)  # As "Next" leads.
    notebook = start(f"lab/tree/{CHAPTER.name}.ipynb")
    for name in (first, second):
        answer(notebook, name)
    notebook.run_all()
    expect(notebook.page.locator(".tensorlab-panel").first).to_be_attached()
    widgets = notebook.page.locator(".tensorlab-panel").count()
    notebook.save()
    exported, _ = HTMLExporter().from_notebook_node(nbformat.read(notebook.path, as_version=4))
    assert exported.count("run this cell to use it") >= widgets
    assert "widget-view" not in notebook.path.read_text(encoding="utf-8")

    shutil.rmtree(tmp_path / "workspaces")  # As if the tab had been closed.
    notebook = start()
    page = notebook.page
    assert notebook.path.stem == CHAPTER.name
    expect(page.get_by_text("run this cell to use it").nth(widgets - 1)).to_be_attached()
    expect(page.get_by_text("Error displaying widget")).to_have_count(0)
    passed = notebook.output(notebook.find(f"check({second})"))
    expect(notebook.cell(notebook.find(f"check({second})"))).to_be_in_viewport()
    passed.get_by_role("link", name=third).click()
    expect(page.get_by_role("heading", name=f"Exercise: {third}")).to_be_in_viewport()

    # The kernel is new, and an exercise is the first cell that runs.
    verdict = notebook.run(notebook.find(f"check({third})"))
    expect(verdict).to_contain_text("not attempted")
    hints = [verdict.get_by_text(words.replace("`", "")) for words in CHAPTER.exercises[third].hint_texts]
    expect(hints[0]).to_be_hidden()
    verdict.get_by_text("Show hint 1").click()
    expect(hints[0]).to_be_visible()
    expect(hints[1]).to_be_hidden()
    expect(run_in_a_new_cell(notebook, "photo")).to_contain_text("Run the cell with")
    notebook.command("notebook:delete-cell")

    for name in (name for name in names if name not in (first, second)):
        answer(notebook, name)
    notebook.run_all()
    assert Progress(notebook.path.parent).statuses() == dict.fromkeys(names, "passed")
    unsaved = json.loads(notebook.path.read_bytes())
    notebook.save()
    assert json.loads(notebook.path.read_bytes()) != unsaved
    receipt = run_in_a_new_cell(notebook, 'hand_in("李雷")')
    expect(receipt).to_contain_text("Hand that file in")
    with page.expect_download() as download:
        receipt.get_by_role("link", name="Download my-work.zip").click()
    download.value.save_as(tmp_path / "downloaded.zip")
    record = json.loads(zipfile.Path(tmp_path / "downloaded.zip", "submission.json").read_bytes())
    assert (record["name"], {record["verdicts"][name] for name in names}) == ("李雷", {"passed"})

    count = page.locator(".jp-Cell").count()
    run_in_a_new_cell(notebook, f"fresh_stub({first})")
    expect(notebook.cell(count + 1)).to_contain_text(f"def {first}(")


def test_a_drill_keeps_step_and_a_wide_graph_keeps_its_size(lab):
    wide = "ws = [torch.ones(3, requires_grad=True) for _ in range(12)]\nshow_graph(torch.cat(ws).sum())"
    imports = "import tensorlab as torch\nfrom tensorlab.course import *"
    notebook = lab.open([imports, 'drill("matmul", seed=3)', wide], width=800)
    notebook.run(0)
    drill = notebook.run(1)
    entry = drill.get_by_label("your answer")
    for count in (1, 2):
        entry.click()
        notebook.page.keyboard.type("[97]\n\n")
        expect(drill).to_contain_text(f"0 of {count} right")
        expect(entry).to_have_value("")
    drill.get_by_role("button", name="Show me").dblclick()
    expect(drill).to_contain_text("The answer is")
    drill.get_by_role("button", name="Next").dblclick()
    entry.fill("[98]")
    drill.get_by_role("button", name="Check").dblclick()
    expect(drill).to_contain_text("not [98]")
    expect(drill).to_contain_text("0 of 4 right")

    picture = notebook.run(2).locator("img")
    expect(picture).not_to_have_js_property("naturalWidth", 0)
    assert picture.evaluate("e => e.width === e.naturalWidth && e.width > e.parentNode.clientWidth")
    assert picture.evaluate("e => { e.parentNode.scrollLeft = 50; return e.parentNode.scrollLeft }") == 50
