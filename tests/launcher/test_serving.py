"""How JupyterLab is started: its shortcut is only ever a shortcut, and it can always be stopped."""

import os
import subprocess
import sys

import pytest

from tensorlab.course.commands.launching import CONFIGURATION, jupyterlab_command

STAND_IN = """
import sys, jsonschema
print("rfc3987_syntax" in sys.modules, sys.argv[1:])
import rfc3987_syntax
"""
LOGS_AND_STOPS = """
import logging, os, signal

def stop(*_):
    logging.critical("stopping")
    os._exit(0)

signal.signal(signal.SIGTERM, stop)
logging.critical("more than a pipe holds " * 100_000)
os._exit(1)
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


@pytest.mark.skipif(os.name != "posix", reason="Windows ends a process without asking it")
def test_a_kill_is_heeded_while_the_log_is_being_written(tmp_path, monkeypatch):
    (tmp_path / "jupyterlab.py").write_text(LOGS_AND_STOPS, encoding="utf-8")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)
    with subprocess.Popen(jupyterlab_command(tmp_path, []), stderr=subprocess.PIPE) as server:
        assert server.stderr.read(8) == b"CRITICAL"
        server.terminate()
        assert server.stderr.read().endswith(b"stopping\n")
    assert server.returncode == 0
