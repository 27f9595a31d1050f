"""Two real accounts log in to the repository's JupyterHub.

The hub runs in a mount namespace with password files of its own, so that no account is added to the machine.
"""

import os
import runpy
import secrets
import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest
from playwright.sync_api import expect
from traitlets.config import Config

from tests.browser.conftest import PATIENCE_MS
from tests.course.exercise_checks import CATALOG
from tools.notebook import ROOT

pytestmark = pytest.mark.skipif(
    sys.platform != "linux" or os.geteuid() != 0, reason="a hub needs root on Linux"
)
ACCOUNTS = {"learner1": 61001, "learner2": 61002, "outsider": 61003}
PROGRAMS = ("node", "configurable-http-proxy")
PASSWORD = secrets.token_hex(12)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def installation_of(program):
    found = shutil.which(program) or pytest.fail(f"The hub needs `{program}` on PATH: see docs/hosting.md.")
    return Path(found).parent.resolve().parent


def private_accounts(folder):
    """The arguments that make bubblewrap show our accounts, their homes, and a Python that they can read."""
    hashed = subprocess.check_output(["openssl", "passwd", "-6", "-stdin"], input=PASSWORD, text=True).strip()
    files = {
        "passwd": [
            "root:x:0:0::/root:/bin/sh",
            *(f"{n}:x:{i}:{i}::/home/{n}:/bin/sh" for n, i in ACCOUNTS.items()),
        ],
        "shadow": [f"{name}:{hashed}:19000:0:99999:7:::" for name in ACCOUNTS],
        "group": [
            "root:x:0:",
            "learners:x:61000:learner1,learner2",
            *(f"{n}:x:{i}:" for n, i in ACCOUNTS.items()),
        ],
    }
    arguments = ["--dev-bind", "/", "/"]
    needed = [ROOT / name for name in ("tensorlab", "notebooks", "exercises", "solutions", "hub")]
    needed += [Path(sys.prefix), Path(sys.base_prefix), *map(installation_of, PROGRAMS)]
    closed = {parent for path in needed for parent in path.parents if not parent.stat().st_mode & 0o001}
    for path in sorted(closed):
        arguments += ["--tmpfs", path]
    (folder / "home").mkdir(mode=0o755)
    arguments += ["--bind", folder / "home", "/home", "--bind", folder, folder]
    for path in needed:
        arguments += [word for parent in path.parents[-2::-1] for word in ("--dir", parent)]
        arguments += ["--ro-bind", path, path]
    for name, lines in files.items():
        (folder / name).write_text("\n".join(lines) + "\n", encoding="utf-8")
        arguments += ["--ro-bind", folder / name, f"/etc/{name}"]
    for name, number in ACCOUNTS.items():
        (folder / "home" / name).mkdir(mode=0o700)
        os.chown(folder / "home" / name, number, number)
    solutions = shutil.copytree(ROOT / "solutions", folder / "solutions")  # The hub changes its permissions.
    return [*arguments, "--bind", solutions, ROOT / "solutions"]


@pytest.fixture
def hub(tmp_path):
    port = free_port()
    flags = [
        f"--config={ROOT / 'hub' / 'jupyterhub_config.py'}",
        f"--JupyterHub.bind_url=http://127.0.0.1:{port}",
        f"--JupyterHub.hub_bind_url=http://127.0.0.1:{free_port()}",
        f"--ConfigurableHTTPProxy.api_url=http://127.0.0.1:{free_port()}",
    ]
    wrapping = ["bwrap", "--die-with-parent", "--unshare-pid", *private_accounts(tmp_path), "--proc", "/proc"]
    log = tmp_path / "hub.log"
    with log.open("wb") as sink:
        command = [*map(str, wrapping), sys.executable, "-m", "jupyterhub", *flags]
        process = psutil.Popen(command, cwd=tmp_path, stdout=sink, stderr=sink)
    try:
        deadline = time.monotonic() + PATIENCE_MS / 1000
        while b"JupyterHub is now running" not in log.read_bytes():
            assert process.poll() is None and time.monotonic() < deadline, log.read_text(encoding="utf-8")
            time.sleep(0.1)
        yield f"http://127.0.0.1:{port}"
    finally:
        process.kill()
        process.wait()


def log_in(chromium, hub, account):
    page = chromium.new_page()
    page.set_default_timeout(PATIENCE_MS)
    page.goto(hub)
    page.get_by_label("Username").fill(account)
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Sign in").click()
    return page


def run(page, source):
    cell = page.locator(".jp-Notebook .jp-CodeCell:has(.cm-content:visible)").first
    cell.locator(".cm-content").click()
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.insert_text(source)
    page.keyboard.press("ControlOrMeta+Enter")
    return cell.locator(".jp-Cell-outputArea")


def test_each_account_gets_its_own_course_and_no_solutions(chromium, hub, tmp_path):
    exercise = next(iter(CATALOG.chapter("welcome").exercises.values()))
    pages = {account: log_in(chromium, hub, account) for account in ACCOUNTS}
    expect(pages["outsider"].get_by_text("Invalid username or password")).to_be_visible()
    for account in ("learner1", "learner2"):
        pages[account].get_by_text("| Idle").wait_for()
        expect(pages[account].get_by_text("Jupyter news")).to_have_count(0)
        assert len(list((tmp_path / "home" / account / "course").glob("*.ipynb"))) == len(CATALOG.chapters)

    attempt = f"from tensorlab.course import *\ndef {exercise.name}(*_): return 0\ncheck({exercise.name})"
    expect(run(pages["learner1"], attempt)).to_contain_text("not right yet")
    saved = [path.parts[-4] for path in tmp_path.glob("home/*/course/.tensorlab/progress.json")]
    assert saved == ["learner1"]

    other = pages["learner2"]
    expect(run(other, f"from tensorlab.course import solution\nsolution({exercise.name!r})")).to_contain_text(
        "kept"
    )
    for path in (ROOT / "solutions", "/home/learner1/course"):
        expect(run(other, f"import os; os.listdir({str(path)!r})")).to_contain_text(
            f"Permission denied: '{path}'"
        )
    other.goto(f"{hub}/user/learner1/lab")
    expect(other.get_by_text("403")).to_be_visible()
    for page in pages.values():
        page.context.close()


def test_a_python_that_learners_cannot_run_is_named_before_the_hub_starts(tmp_path, monkeypatch):
    closed = tmp_path / "private"
    closed.mkdir(mode=0o700)
    monkeypatch.setattr(sys, "executable", str(closed / "python"))
    with pytest.raises(SystemExit, match="private is closed to them"):
        runpy.run_path(str(ROOT / "hub" / "jupyterhub_config.py"), {"get_config": Config})
