"""A real JupyterLab in a real Chromium. `lab.open(...)` gives a notebook to drive as a learner would."""

import itertools
import json
import os
import secrets
import shutil
import subprocess
import sys
import time

import nbformat
import pytest
from playwright.sync_api import expect, sync_playwright

PATIENCE_MS = 90_000
CHROMIUM_FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
]
SETTINGS = {
    # Cells that are off screen must still be in the page, to be found.
    "@jupyterlab/notebook-extension/tracker": {"windowingMode": "none"},
    "@jupyterlab/apputils-extension/themes": {
        "adaptive-theme": True,
        "preferred-light-theme": "JupyterLab Light",
        "preferred-dark-theme": "JupyterLab Dark",
    },
}
PANEL = "window.jupyterapp.shell.currentWidget"

expect.set_options(timeout=30_000)


class Notebook:
    """One open notebook. Cells are counted from 0, Markdown included."""

    def __init__(self, page, path):
        self.page = page
        self.path = path

    def cell(self, index):
        return self.page.locator(".jp-NotebookPanel:visible .jp-Cell").nth(index)

    def output(self, index):
        return self.cell(index).locator(".jp-Cell-outputArea")

    def find(self, text):
        """The index of the first code cell that contains `text`."""
        cells = self.page.evaluate(
            f"{PANEL}.content.widgets.map(c => [c.model.type, c.model.sharedModel.source])"
        )
        return next(i for i, (kind, source) in enumerate(cells) if kind == "code" and text in source)

    def type(self, index, source):
        self.cell(index).locator(".cm-content").first.click()
        self.page.keyboard.press("ControlOrMeta+a")
        self.page.keyboard.insert_text(source)

    def run(self, index):
        """Run one cell to its end, and return its output area."""
        self.page.evaluate(f"{PANEL}.content.deselectAll(); {PANEL}.content.activeCellIndex = {index}")
        self.command("notebook:run-cell")
        return self.output(index)

    def run_all(self):
        self.command("notebook:run-all-cells")

    def save(self):
        self.page.evaluate(f"{PANEL}.context.save()")

    def command(self, name):
        self.page.evaluate("async name => { await window.jupyterapp.commands.execute(name) }", name)


class Lab:
    """Opens notebooks, each in a folder of its own, so that tests share no progress."""

    def __init__(self, chromium, server):
        self._chromium = chromium
        self._server = server
        self._pages = []

    def open(self, cells=None, *, chapter=None, theme="light", width=1280, height=900):
        """Open code cells given as strings, or a learner's copy of a chapter such as "04_broadcasting"."""
        folder = self._server.new_folder()
        path = folder / f"{chapter or 'test'}.ipynb"
        if chapter:
            shutil.copy(self._server.root / path.name, path)
        else:
            notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(cell) for cell in cells])
            notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
            nbformat.write(notebook, path)

        page = self._chromium.new_page(viewport={"width": width, "height": height}, color_scheme=theme)
        self._pages.append(page)
        page.set_default_timeout(PATIENCE_MS)
        page.goto(self._server.url(f"lab/workspaces/{folder.name}/tree/{folder.name}/{path.name}"))
        page.wait_for_function(
            "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status === 'idle'"
        )
        page.locator(f"body[data-jp-theme-light='{str(theme == 'light').lower()}']").wait_for(
            state="attached"
        )
        page.locator("#jupyterlab-splash").wait_for(state="detached")
        page.evaluate("window.jupyterapp.shell.collapseLeft()")
        return Notebook(page, path)

    def close(self):
        for page in self._pages:
            page.evaluate("window.jupyterapp?.serviceManager.sessions.shutdownAll()")
            page.context.close()


class Server:
    """`tensorlab start`, with Jupyter's own files kept under `home`."""

    def __init__(self, home):
        self.root = home / "我的 course"
        self._token = secrets.token_hex(16)
        self._numbers = itertools.count()
        for plugin, values in SETTINGS.items():
            file = home / "settings" / f"{plugin}.jupyterlab-settings"
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(json.dumps(values), encoding="utf-8")
        variables = {name: value for name, value in os.environ.items() if name != "TENSORLAB_PROGRESS"} | {
            "PATH": os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]]),
            "JUPYTER_TOKEN": self._token,
            "JUPYTER_CONFIG_DIR": str(home / "config"),
            "JUPYTER_DATA_DIR": str(home / "data"),
            "JUPYTER_RUNTIME_DIR": str(home / "runtime"),
            "JUPYTERLAB_SETTINGS_DIR": str(home / "settings"),
            "JUPYTERLAB_WORKSPACES_DIR": str(home / "workspaces"),
            "IPYTHONDIR": str(home / "ipython"),
        }
        flags = ["--no-browser", "--ip=127.0.0.1", "--port=0", "--expose-app-in-browser"]
        log = home / "server.log"
        with log.open("wb") as sink:
            self._process = subprocess.Popen(
                [sys.executable, "-m", "tensorlab", "start", self.root, *flags],
                env=variables,
                stdin=subprocess.DEVNULL,
                stdout=sink,
                stderr=sink,
            )
        deadline = time.monotonic() + PATIENCE_MS / 1000
        announcement = home / "runtime" / f"jpserver-{self._process.pid}.json"
        while not (
            b"is running at" in log.read_bytes() and announcement.exists() and announcement.read_bytes()
        ):
            if self._process.poll() is not None or time.monotonic() > deadline:
                self.stop()
                pytest.fail(f"JupyterLab did not start:\n{log.read_text(encoding='utf-8')}")
            time.sleep(0.1)
        self._port = json.loads(announcement.read_text(encoding="utf-8"))["port"]

    def new_folder(self):
        folder = self.root / f"course{next(self._numbers)}"
        shutil.copytree(self.root / ".tensorlab", folder / ".tensorlab")  # So it keeps its own progress.
        return folder

    def url(self, path):
        return f"http://127.0.0.1:{self._port}/{path}?token={self._token}"

    def stop(self):
        self._process.terminate()
        try:
            self._process.wait(20)
        except subprocess.TimeoutExpired:  # Jupyter can hang if stopped during a request.
            self._process.kill()


# For a module, not the session: while Playwright runs, no other test can start an event loop.
@pytest.fixture(scope="module")
def chromium():
    """A Playwright browser, also for pages that need no JupyterLab."""
    program = shutil.which("chromium") or pytest.fail("The browser tests need `chromium` on PATH.")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=CHROMIUM_FLAGS)
        yield browser
        browser.close()


@pytest.fixture(scope="session")
def jupyter_server(tmp_path_factory):
    server = Server(tmp_path_factory.mktemp("jupyter"))
    yield server
    server.stop()


@pytest.fixture
def lab(chromium, jupyter_server):
    lab = Lab(chromium, jupyter_server)
    yield lab
    lab.close()
