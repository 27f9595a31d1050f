"""A learner works an exercise in JupyterLab, saves, and hands the work in."""

import json
import os
import re
import subprocess
import sys

from playwright.sync_api import expect

from tensorlab.course.records.progress import Progress
from tests.browser.conftest import PATIENCE_MS
from tests.course.exercise_checks import CATALOG
from tests.course.generated_class import answers_to

CHAPTER = CATALOG.chapter("broadcasting")


def tensorlab(*arguments):
    return subprocess.run(
        [sys.executable, "-m", "tensorlab", *arguments], capture_output=True, encoding="utf-8"
    )


def test_wrong_answer_hint_right_answer_save_submit(lab, tmp_path):
    def wrong_results(name):
        return [text for text, status in answers_to(CHAPTER, name)[1][:-1] if status == "failed"]

    exercise = next(e for e in CHAPTER.exercises.values() if e.kind == "write" and wrong_results(e.name))
    name, right = exercise.name, answers_to(CHAPTER, exercise.name)[0][0][0]
    notebook = lab.open(chapter=CHAPTER.name)
    notebook.run(notebook.find("import tensorlab as torch"))
    cell = notebook.find(f"check({name})")

    def run(source):
        notebook.type(cell, source)
        return notebook.run(cell)

    expect(notebook.run(cell)).to_contain_text("not attempted")

    feedback = run(f"{wrong_results(name)[0]}\n\ncheck({name})")
    expect(feedback).to_contain_text("not right yet")
    diagnoses = [re.escape(mistake.message.replace("`", "")) for mistake in exercise.mistakes]
    expect(feedback).to_contain_text(re.compile("|".join(diagnoses)))
    expect(feedback.get_by_role("img", name=re.compile("^yours"))).to_be_visible()
    notebook.cell(cell).screenshot(path=tmp_path / "wrong.png")

    expect(run(f"hint({name})")).to_contain_text(exercise.hint_texts[0].replace("`", ""))

    expect(run(f"kept = 42\ndef {name}(*_):\n    while True: pass\ncheck({name})")).to_contain_text(
        "took too long"
    )
    expect(run("kept + 1")).to_contain_text("43")

    feedback = run(f"{right}\n\ncheck({name})")
    expect(feedback).to_contain_text(f"{name}: passed")
    feedback.get_by_text("Compare with the model answer").click()
    expect(feedback.locator("pre")).to_be_visible()
    notebook.cell(cell).screenshot(path=tmp_path / "right.png")

    folder, packed = notebook.path.parent, tmp_path / "work.zip"
    assert Progress(folder).file.read_bytes().count(b'"passed"') == 1
    notebook.save()
    submitted = tensorlab("submit", folder, "-o", packed, "--name", "A Learner")
    assert submitted.returncode == 0 and "Note:" not in submitted.stdout
    checked = json.loads(tensorlab("check", packed, "--json").stdout)["exercises"]
    expected = dict.fromkeys(CHAPTER.exercises, "not_attempted") | {name: "passed"}
    assert {row["name"]: row["status"] for row in checked} == expected


def test_start_opens_the_welcome_notebook_and_a_terminal_in_the_learners_copy(chromium, jupyter_server):
    page = chromium.new_page()
    page.set_default_timeout(PATIENCE_MS)
    page.goto(jupyter_server.url(""))
    page.get_by_text("| Idle").wait_for()
    expect(page.get_by_role("tab", name="00_welcome.ipynb")).to_be_visible()
    expect(page.get_by_text("Jupyter news")).to_have_count(0)
    assert len(list(jupyter_server.root.glob("*.ipynb"))) == len(CATALOG.chapters)

    page.evaluate("async () => { await window.jupyterapp.commands.execute('terminal:create-new') }")
    page.locator(".jp-Terminal .xterm-screen").click()
    page.keyboard.type("printenv PATH > path.txt; exit\n")
    page.locator(".jp-Terminal").wait_for(state="detached")
    page.context.close()
    search_path = (jupyter_server.root / "path.txt").read_text(encoding="utf-8").strip().split(os.pathsep)
    assert os.path.dirname(sys.executable) in search_path  # Where `tensorlab` is installed.
