"""What a limit on time charges for, and what it does not."""

import importlib
import signal
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from tensorlab.course.checking.observing import deadline
from tensorlab.course.checking.observing.deadline import Limit, OutOfTime, run_within

BURN = "import time\nend = time.process_time() + 0.6\nwhile time.process_time() < end: pass\n"


@pytest.fixture(autouse=True, params=["alarm", "acted alarm, as on Windows"])
def mechanism(request, monkeypatch):
    monkeypatch.setattr(deadline, "PATIENCE", 1000)  # However busy the machine that runs these tests.
    if request.param != "alarm":
        monkeypatch.delattr(signal, "setitimer", raising=False)


def burn():
    exec(BURN, {})


def test_time_without_the_processor_is_not_charged():
    assert run_within(0.2, lambda: time.sleep(0.4) or "done") == "done"


def test_processor_time_is_charged():
    with pytest.raises(OutOfTime):
        run_within(0.2, burn)


def test_work_on_another_thread_is_stopped():
    with ThreadPoolExecutor() as pool, pytest.raises(OutOfTime):
        pool.submit(run_within, 0.2, burn).result()


def test_endless_waiting_is_stopped_by_the_clock(monkeypatch):
    def wait():
        for _ in range(300):
            time.sleep(0.1)

    monkeypatch.setattr(deadline, "PATIENCE", 0.01)
    with pytest.raises(OutOfTime):
        run_within(30, wait)


def test_importing_is_free_only_for_an_installed_package(tmp_path, monkeypatch, request):
    def import_from(folder):
        name = f"slow {folder} {request.node.name}"
        (tmp_path / folder).mkdir()
        (tmp_path / folder / f"{name}.py").write_text(BURN, encoding="utf-8")
        monkeypatch.syspath_prepend(tmp_path / folder)
        return run_within(0.3, lambda: importlib.import_module(name))

    assert import_from("site-packages")
    with pytest.raises(OutOfTime):
        import_from("my-course")


def test_pause_is_free_and_the_limit_holds_again_after_it():
    limit, reached = Limit(0.2), []

    def work():
        with limit.paused():
            run_within(30, burn)
        reached.append("after the pause")
        burn()
        reached.append("the end")

    with pytest.raises(OutOfTime):
        limit.run(work)
    assert reached == ["after the pause"]


@pytest.mark.parametrize("afterwards", ["pass", "while True: pass"])
def test_interrupt_that_the_work_swallows_is_still_an_interrupt(afterwards):
    code = f"import signal\ntry: signal.raise_signal(signal.SIGINT)\nexcept: pass\n{afterwards}"
    before = signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job ignores it.
    try:
        with pytest.raises(KeyboardInterrupt):
            run_within(1000, lambda: exec(code, {}))
        assert signal.getsignal(signal.SIGINT) is signal.default_int_handler
    finally:
        signal.signal(signal.SIGINT, before)


def test_a_loop_with_a_bare_except_is_stopped(monkeypatch):
    monkeypatch.setattr(deadline, "PATIENCE", 1)
    code = "import time\nfor _ in range(500):\n    try: time.sleep(0.01)\n    except: pass\nfinished = True"
    names = {}
    with pytest.raises(OutOfTime):
        run_within(0.02, lambda: exec(code, names))
    assert "finished" not in names
