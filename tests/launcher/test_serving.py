"""The shortcut with which JupyterLab is started is only ever a shortcut."""

import subprocess
import sys

from tensorlab.course.commands.launching import CONFIGURATION

STAND_IN = """
import sys, jsonschema
print("rfc3987_syntax" in sys.modules, sys.argv[1:])
import rfc3987_syntax
"""


def serve(folder, monkeypatch):
    """What a stand-in for JupyterLab sees: whether the slow package was imported, and its arguments."""
    (folder / "jupyterlab.py").write_text(STAND_IN, encoding="utf-8")
    (folder / "rfc3987_syntax.py").write_text("is_valid_syntax = None", encoding="utf-8")
    monkeypatch.setenv("PYTHONPATH", str(folder))
    command = [sys.executable, CONFIGURATION / "serve.py", "--port=9000"]
    return subprocess.check_output(command, encoding="utf-8").strip()


def test_slow_package_is_left_out_but_can_still_be_imported(tmp_path, monkeypatch):
    assert serve(tmp_path, monkeypatch) == "False ['--port=9000']"


def test_jupyterlab_still_starts_if_jsonschema_needs_the_slow_package(tmp_path, monkeypatch):
    (tmp_path / "jsonschema.py").write_text("import rfc3987_syntax", encoding="utf-8")
    assert serve(tmp_path, monkeypatch) == "True ['--port=9000']"
