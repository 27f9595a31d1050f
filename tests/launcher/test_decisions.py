"""What the launcher decides to install and to run, with the installing itself replaced by a record."""

import subprocess
import sys
from importlib import metadata
from pathlib import Path

import pytest
from packaging.utils import canonicalize_name

from tools.launcher import commands, gpu, suites
from tools.launcher import environment as setting_up
from tools.launcher.environment import Environment, SetupError


@pytest.fixture
def environment(checkout, monkeypatch):
    environment = Environment(checkout.root)
    environment.folder.mkdir()
    environment.installed = []
    monkeypatch.setattr(environment, "install", environment.installed.extend)
    return environment


@pytest.mark.parametrize("changed", ["requirements.lock", "tensorlab-setup.json"])
def test_step_is_taken_again_after_a_new_lock_or_a_damaged_record(environment, changed):
    with environment.step("course"):
        pass
    assert environment.has("course")
    next(environment.root.rglob(changed)).write_text("numpy==9", encoding="utf-8")
    assert not environment.has("course")


@pytest.mark.parametrize(
    ("driver", "expected"),
    [(None, []), (11, []), (12, ["cupy-for-12"]), (13, ["cupy-for-13"]), (14, ["cupy-for-13"])],
)
def test_cupy_matches_the_driver_and_is_installed_once(environment, monkeypatch, driver, expected):
    monkeypatch.setattr(gpu, "driver_cuda_version", lambda: driver)
    gpu.add_cupy(environment)
    gpu.add_cupy(environment)
    assert environment.installed == expected


@pytest.mark.parametrize(
    ("banner", "version"),
    [
        ("| NVIDIA-SMI 550.54  Driver Version: 550.54  CUDA Version: 12.4 |", 12),
        ("NVIDIA-SMI has failed", None),
    ],
)
def test_driver_version_is_read_from_nvidia_smi(monkeypatch, banner, version):
    monkeypatch.setattr(gpu.shutil, "which", lambda name: name)
    monkeypatch.setattr(gpu, "capture", lambda command, **_: subprocess.CompletedProcess(command, 0, banner))
    assert gpu.driver_cuda_version() == version


def test_failed_cupy_install_is_reported_once_and_does_not_stop_the_course(environment, monkeypatch, capsys):
    def fail(requirements):
        raise SetupError("The disk is full.")

    monkeypatch.setattr(gpu, "driver_cuda_version", lambda: 13)
    monkeypatch.setattr(environment, "install", fail)
    gpu.add_cupy(environment)
    assert "the course runs on the CPU" in capsys.readouterr().out
    gpu.add_cupy(environment)
    assert capsys.readouterr().out == ""


@pytest.mark.parametrize(
    ("flags", "left_out", "device"),
    [
        ([], {"parity", "browser", "packaging"}, "cpu"),
        (["--all"], set(), "cpu"),
    ],
)
def test_each_form_of_the_test_command_runs_its_suites(monkeypatch, flags, left_out, device):
    monkeypatch.setattr(suites, "require", lambda *_: None)
    monkeypatch.setattr(suites, "require_chromium", lambda: None)
    monkeypatch.setattr(suites, "run_checks", lambda checks, python, root, variables: (checks, variables))
    checks, variables = commands.run_tests(Path(), [*flags, "--no-install"])
    arguments = {check.name: check.python_arguments for check in checks}
    assert {word.rpartition("/")[2] for word in arguments["tests"] if "--ignore" in word} == left_out
    assert "--nbval" in arguments["notebooks"]
    assert ("types" in arguments) == (flags == ["--all"])
    assert variables["TENSORLAB_TEST_DEVICE"] == device
    assert ("TENSORLAB_TEST_ALL" in variables) == (flags == ["--all"])


@pytest.mark.parametrize(
    ("flags", "parts"), [([], list(suites.GPU_PARTS)), (["--part", "course"], ["course"])]
)
def test_the_gpu_tests_run_in_parts_of_under_eight_minutes(monkeypatch, flags, parts):
    monkeypatch.setattr(suites, "require", lambda *_: None)
    monkeypatch.setattr(suites, "run_checks", lambda checks, python, root, variables: (checks, variables))
    checks, variables = commands.run_tests(commands.ROOT, ["--gpu", "--no-install", *flags])
    assert [check.name for check in checks if check.seconds < 8 * 60] == parts
    assert variables["TENSORLAB_TEST_DEVICE"] == "cuda"
    assert variables["PYTHONPATH"].startswith(str(commands.ROOT))
    paths = [word for check in checks for word in check.python_arguments if word.startswith("tests/")]
    assert paths and all((commands.ROOT / path).exists() for path in paths)


def test_a_part_that_runs_past_its_time_is_stopped_and_fails(tmp_path, capsys):
    endless = suites.Check("endless", ("-c", "import time; time.sleep(600)"), seconds=0.5)
    assert suites.run_checks([endless], Path(sys.executable), tmp_path, {}) == 1
    assert "Stopping endless" in capsys.readouterr().out


@pytest.mark.skipif(pytest.version_tuple < (9,), reason="An older pytest shows the place, but waits on")
def test_a_test_that_hangs_is_named_and_fails_the_run(tmp_path, capfd):
    hangs = "import threading\ndef test_waits(): threading.Event().wait(300)"
    (tmp_path / "test_hangs.py").write_text(hangs, encoding="utf-8")
    sooner = [word.replace(f"={suites.HUNG_SECONDS}", "=3") for word in suites.PYTEST]
    check = suites.Check("tests", (*sooner, "-n", "1"))
    assert suites.run_checks([check], Path(sys.executable), tmp_path, {}) == 1
    printed = capfd.readouterr()
    assert "FAILED test_hangs.py::test_waits" in printed.out and "line 2 in test_waits" in printed.err


def test_a_folder_without_wheels_is_refused(tmp_path):
    with pytest.raises(SetupError, match="no wheels"):
        commands.run_tests(commands.ROOT, ["--gpu", "--wheels", str(tmp_path)])


def test_one_failed_check_fails_the_run_but_not_the_later_checks(tmp_path, capsys):
    checks = [suites.Check("first", ("-c", "exit(1)")), suites.Check("second", ("-c", "open('ran', 'w')"))]
    assert suites.run_checks(checks, Path(sys.executable), tmp_path, {}) == 1
    assert "Failed: first." in capsys.readouterr().out
    assert (tmp_path / "ran").exists()


def test_a_path_too_long_for_windows_is_refused_before_anything_is_installed(environment, monkeypatch):
    just_too_few = len(str(environment.root)) + setting_up.DEEPEST_FILE - 1
    monkeypatch.setattr(setting_up, "longest_path_allowed", lambda: just_too_few)
    with pytest.raises(SetupError, match=r"(?s)too long for Windows.*Move the folder"):
        environment.prepare()
    assert not list(environment.folder.iterdir())


def test_no_locked_package_has_a_file_deeper_than_the_launcher_allows_for():
    lock = (commands.ROOT / "requirements.lock").read_text(encoding="utf-8")
    locked = [each for each in metadata.distributions() if f"\n{canonicalize_name(each.name)}==" in lock]
    names = (
        line.partition(",")[0] for each in locked for line in (each.read_text("RECORD") or "").split("\n")
    )
    assert len("/.venv/Lib/site-packages/") + max(map(len, names)) <= setting_up.DEEPEST_FILE
