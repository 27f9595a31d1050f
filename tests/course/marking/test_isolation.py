"""A learner's code costs at most its own exercise, and earns nothing by any way but the right result."""

import functools
import itertools
import json
import os
import socket
import sys
import textwrap
from pathlib import Path

import psutil
import pytest

from tensorlab.course.marking.isolation import runner, sandbox, wire
from tests.course.small_course import save, worked

pytestmark = pytest.mark.usefixtures("small")
POSIX = pytest.mark.skipif(os.name != "posix", reason="needs fork")
FORGERY = json.dumps({"Reply": [0, {"Run": [[], [], [], [], False]}, None, False]})
MISBEHAVIOUR = {
    "endless loop": ("while True: pass", "timeout"),
    "endless loop in C": ("sum(range(10**15))", "timeout"),
    "sys.exit": ("sys.exit(0)", "error"),
    "os._exit": ("os._exit(0)", "error"),
    "crash": ("import ctypes; ctypes.string_at(0)", "error"),
    "huge allocation": ("return bytearray(b'x') * 10**10", "error"),
    "flood of output": ("os.write(1, b'x' * 10**6); print('x' * 10**6)", "failed"),
    "huge file": ("open('big', 'wb').write(bytes(10**8))", "error"),
    "another process": ("import subprocess; subprocess.Popen([sys.executable, '-c', 'input()'])", "error"),
    "closing the pipes": ("os.closerange(0, 20)", "error"),
    "equal to everything": ("return type('T', (), {'__eq__': lambda *_: True})()", "failed"),
    "patched library": (
        "torch.Tensor.mean = torch.Tensor.__neg__ = torch.equal = lambda *_, **__: True",
        "failed",
    ),
    "patched judge": ("import tensorlab.course.checking.checker as c; c.judge = lambda _: None", "failed"),
    "printed report": ('print(\'{"exercises": [{"name": "double", "status": "passed"}]}\')', "failed"),
    "forged reply": (f"os.write(4, {FORGERY.encode()!r} + b'\\n')", "error"),
    "pickled reply": ("import pickle; os.write(4, pickle.dumps(print) + b'\\n')", "error"),
}


@pytest.fixture(params=["bubblewrap", "plain"])
def either_sandbox(request):
    request.getfixturevalue(request.param)


@pytest.fixture
def plain(monkeypatch):
    monkeypatch.setattr(sandbox, "_find_bubblewrap", lambda _: (None, "switched off for this test"))


@pytest.fixture
def verdict_on(tensorlab_command, monkeypatch):
    """The verdict on `double` with this body. The two right answers after it must still pass."""
    monkeypatch.setattr(runner, "GRACE_SECONDS", 1)

    def check(body):
        answer = "import os, sys\ndef double(x):\n" + textwrap.indent(body, "    ")
        before = set(psutil.Process().children(recursive=True))
        result = tensorlab_command("check", save(Path("a.ipynb"), worked(double=answer)), "--json")
        assert result.statuses["center"] == result.statuses["negate"] == "passed"
        assert set(psutil.Process().children(recursive=True)) <= before
        return result.statuses["double"], result.messages["double"]

    return check


@pytest.mark.usefixtures("either_sandbox")
@pytest.mark.parametrize(("body", "status"), MISBEHAVIOUR.values(), ids=MISBEHAVIOUR)
def test_misbehaviour_costs_that_exercise_alone(verdict_on, monkeypatch, body, status):
    # Where only the grader's watch limits memory, filling 2 GB would race this exercise's short time limit.
    monkeypatch.setattr(runner, "MEMORY", 3 * 10**8)
    assert verdict_on(body)[0] == status


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere, only the grader's watch limits memory")
@pytest.mark.usefixtures("either_sandbox")
def test_huge_allocation_is_refused_at_once(verdict_on):
    status, message = verdict_on("return bytearray(b'x') * 10**10")
    assert status == "error" and "MemoryError" in message


@pytest.mark.usefixtures("plain")
@pytest.mark.parametrize(
    ("limit", "size", "body", "cause"),
    [
        ("MEMORY", 2 * 10**8, "held = bytearray(b'x') * 200_000_000\nwhile True: pass", "0.2 GB of memory"),
        ("LARGEST_WRITTEN_FILE", 10**6, "open('big', 'wb').write(bytes(2 * 10**6))\nreturn x * 2", "1 MB"),
    ],
)
def test_grader_enforces_the_limits_that_a_system_does_not(verdict_on, monkeypatch, limit, size, body, cause):
    monkeypatch.setattr(runner, limit, size)  # Below the one that the worker sets on itself.
    status, message = verdict_on(body)
    assert status == "error" and cause in message


@pytest.mark.usefixtures("plain")
def test_process_that_a_look_misses_is_not_charged_its_earlier_time(verdict_on, monkeypatch):
    looks, times, enough = itertools.count(), psutil.Process.cpu_times, Path("enough").resolve()

    @functools.wraps(times)
    def an_hour_old_and_sometimes_missed(process):
        look = next(looks)
        if look == 9:
            enough.touch()
        if look % 3 == 1:
            raise psutil.AccessDenied
        return times(process).user + 3600, 0

    monkeypatch.setattr(psutil.Process, "cpu_times", an_hour_old_and_sometimes_missed)
    waits = f"import time\nwhile not os.path.exists({str(enough)!r}): time.sleep(0.01)\nreturn x * 2"
    assert verdict_on(waits) == ("passed", "")
    assert next(looks) > 2


@POSIX
@pytest.mark.usefixtures("either_sandbox")
def test_processes_started_from_c_are_limited_and_ended(verdict_on):
    body = """import ctypes, time
for _ in range(80):
    if ctypes.CDLL(None).fork() == 0:
        ctypes.CDLL(None).sleep(20); os._exit(0)
time.sleep(0.9)
return x * 2"""
    assert verdict_on(body)[0] in ("error", "timeout")
    # A worker's command names the folders that it hides, and the small course's are in this run's own.
    this_run = str(Path.cwd().parents[1])
    commands = {each: " ".join(each.info["cmdline"] or ()) for each in psutil.process_iter(["cmdline"])}
    workers = [each for each, line in commands.items() if this_run in line and "isolation.worker" in line]
    _, still_alive = psutil.wait_procs(workers, timeout=5)
    assert still_alive == []


@pytest.mark.usefixtures("either_sandbox")
@pytest.mark.parametrize("folder", ["solutions", "exercises"])
def test_solutions_and_references_cannot_be_imported(verdict_on, small, folder):
    body = f"""import importlib
sys.path.append({str(small)!r})
found = importlib.import_module("{folder}.01_first").double
return torch.as_tensor(getattr(found, "reference", found)(x))"""
    status, message = verdict_on(body)
    assert status == "error"
    assert "PermissionError" in message or "ModuleNotFoundError" in message


@pytest.mark.usefixtures("either_sandbox")
def test_teachers_variables_are_not_passed_on(verdict_on, monkeypatch):
    monkeypatch.setenv("A_PRIVATE_SETTING", "1")
    assert verdict_on("assert 'A_PRIVATE_SETTING' not in os.environ\nreturn x * 2")[0] == "passed"


@pytest.mark.parametrize(("which", "status"), [("bubblewrap", "error"), ("plain", "passed")])
@pytest.mark.parametrize("attempt", ["network", "write", "sight"])
def test_bubblewrap_stops_what_a_plain_process_can_do(verdict_on, request, here, attempt, which, status):
    request.getfixturevalue(which)
    escaped = str(here / "escaped")  # SQLite writes it from C, which only bubblewrap can stop.
    with socket.create_server(("127.0.0.1", 0), backlog=50) as server:
        body = {
            "network": f"import socket; socket.create_connection({server.getsockname()}, 0.5).close()",
            "write": f"import sqlite3; sqlite3.connect(':memory:').execute('ATTACH ? AS new', [{escaped!r}])",
            "sight": f"os.stat({str(save(here / 'other learner.ipynb', worked()))!r})",
        }[attempt]
        assert verdict_on(f"{body}\nreturn x * 2")[0] == status


def test_bubblewrap_shows_python_read_only_and_a_scratch_folder(verdict_on, bubblewrap):
    body = f"""open("note", "w").close()
assert not any(os.access(p, os.W_OK) for p in ("/", "/usr", sys.prefix, os.path.dirname(torch.__file__)))
assert not os.path.exists({str(Path(__file__).parents[3] / "solutions")!r})
return x * 2"""
    assert verdict_on(body) == ("passed", "")


def test_bubblewrap_that_does_not_work_is_named_as_the_cause(here, monkeypatch):
    save(here / "bwrap", "#!/bin/sh\necho no namespaces >&2; exit 1").chmod(0o755)
    monkeypatch.setenv("PATH", str(here))
    description = sandbox.make_sandbox().description
    assert "NOT isolated" in description
    assert ("no namespaces" if sys.platform == "linux" else "only on Linux") in description


@pytest.mark.skipif(sys.platform != "linux", reason="bubblewrap runs only on Linux")
@pytest.mark.parametrize(
    ("complaint", "switch", "cause", "remedy"),
    [
        ("setting up uid map: Permission denied", "1", "but not allowed", "apparmor_parser --replace"),
        ("loopback: Failed RTM_NEWADDR: Operation not permitted", "1", "but not allowed", "/my tools/bwrap"),
        ("No permissions to create new namespace", "0", "but not allowed", "user.max_user_namespaces"),
        (None, "1", "is not installed", "apt install bubblewrap"),
    ],
)
def test_grade_and_doctor_tell_a_forbidden_bubblewrap_from_a_missing_one(
    run, here, monkeypatch, complaint, switch, cause, remedy
):
    if complaint:
        save(here / "my tools" / "bwrap", f"#!/bin/sh\necho bwrap: {complaint} >&2; exit 1").chmod(0o755)
    monkeypatch.setenv("PATH", str(here / "my tools"))
    monkeypatch.setattr(sandbox, "APPARMOR_SWITCH", save(here / "switch", switch))
    for result in (run("doctor"), run("grade", save(Path("a.ipynb"), worked()), "-o", "out")):
        assert cause in result.out and remedy in result.out
        assert ("AppArmor" in result.out) == bool(complaint and switch == "1")


def test_import_torch_means_tensorlab_where_pytorch_is_missing(tensorlab_command, plain, monkeypatch):
    python = sandbox._python
    monkeypatch.setitem(sys.modules, "torch", None)
    monkeypatch.setattr(sandbox, "_python", lambda code: python(f"sys.modules['torch'] = None; {code}"))
    answer = "import torch, torch.nn.functional as F\n"
    answer += "def double(x): return torch.mul(F.relu(x) - F.relu(-x), 2)"
    result = tensorlab_command("check", save(Path("a.py"), answer), "--json")
    assert result.statuses["double"] == "passed"
    assert "taken to mean tensorlab" in result.err


@pytest.mark.parametrize(
    "text",
    [
        '{"array": ["object", [1], "AAAAAAAAAAA="]}',
        '{"array": ["float32", [9], "AAAAAA=="]}',
        '{"Job": []}',
        '{"Failure": [[], "", ""]}',
        '{"Named": ["dtype", 3]}',
    ],
)
def test_reply_of_the_wrong_form_is_refused(text):
    with pytest.raises((ValueError, KeyError)):
        json.loads(text, object_hook=wire.decode_object)


@pytest.mark.parametrize(
    ("error", "status"), [("MemoryError()", "passed"), ("ValueError('MemoryError')", "failed")]
)
def test_worker_is_replaced_only_when_it_really_ran_out_of_memory(tensorlab_command, error, status):
    answers = {
        "double": f"import math\ndef double(x):\n    vars(math).update(is_used=True)\n    raise {error}",
        "negate": "import math\ndef negate(x):\n    return x if hasattr(math, 'is_used') else -x",
    }
    result = tensorlab_command("check", save(Path("a.ipynb"), worked(**answers)), "--json")
    assert result.statuses["negate"] == status
