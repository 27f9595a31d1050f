"""The checker is never fooled and never unfair, on tensorlab. tests/parity runs the same table on PyTorch."""

import random
import threading
from dataclasses import replace

import numpy as np
import pytest

import tensorlab as torch
from tensorlab.course.checking import exercise, floats
from tensorlab.course.checking.checker import Checker, checker_for
from tensorlab.course.checking.observing.observer import observe
from tests.course import verdict_table
from tests.course.verdict_table import SAMPLES, define

RIGHT = "return x - x.mean(1, keepdim=True)"


@verdict_table.each_row
def test_verdict(name, body, status, words):
    verdict_table.assert_verdict(torch, name, body, status, words)


@verdict_table.each_way_to_hold_an_operation
def test_rules_see_an_operation_that_was_put_aside_earlier(source):
    verdict_table.assert_a_held_operation_is_seen_and_put_back(torch, source)


def test_cases_are_the_same_each_time_and_have_the_edges():
    first, second = (Checker(SAMPLES["sample_center"]).task.cases for _ in range(2))
    tables, again = ([case.arguments[0] for case in cases] for cases in (first, second))
    assert [table.values.tolist() for table in tables] == [table.values.tolist() for table in again]
    assert all(len(set(case.arguments[0].shape)) == 2 for case in first if not case.edge)
    assert {(1, True), (3, True)} <= {(min(t.shape), t.contiguous) for t in tables}
    assert not all(table.contiguous for table in tables)


def test_smallest_failing_case_is_shown_and_an_edge_is_blamed_only_when_it_is_the_cause():
    checker = Checker(exercise(inputs=floats("a b c d"))(lambda x: x))
    always = checker.check(lambda x: x + 1)
    assert always.inputs["x"].values.size == min(case.elements for case in checker.task.cases) < 2 * 3 * 4 * 5
    assert always.edge == ""
    assert checker.check(lambda x: x.squeeze()).edge == "a size is 1"


@pytest.mark.parametrize("in_thread", [False, True], ids=["by alarm", "by watchdog, as on Windows"])
@pytest.mark.parametrize(
    "body",
    ["while True: x = x + 1", "while True:\n    try: x = x + 1\n    except Exception: pass"],
    ids=["plain", "catching"],
)
def test_endless_loop_is_stopped_and_the_library_is_left_as_it_was(body, in_thread):
    checker = checker_for(SAMPLES["sample_center"])
    before = dict(vars(torch.Tensor))
    runs = []

    def run():
        runs.append(observe(define(torch, "sample_center", body), replace(checker.task, time_limit=0.2)))

    if in_thread:
        thread = threading.Thread(target=run)
        thread.start()
        thread.join()
    else:
        run()
    assert checker.judge(runs[0]).status == "timeout"
    assert dict(vars(torch.Tensor)) == before
    assert checker.check(define(torch, "sample_center", RIGHT)).status == "passed"


def test_driver_may_call_code_that_imports_from_c():
    def call(torch, answer, x):
        import time

        return answer(x) if time.strptime("1", "%d") else None

    assert Checker(exercise(inputs=floats("n"), call=call)(lambda x: x)).check(lambda x: x).status == "passed"


def test_bare_except_cannot_outlast_the_limit():
    body = "while True:\n    try:\n        while True: x = x + 1\n    except: pass"
    task = replace(checker_for(SAMPLES["sample_center"]).task, time_limit=0.2)
    assert observe(define(torch, "sample_center", body), task).timed_out


def test_check_neither_disturbs_nor_depends_on_the_learners_settings():
    verdict_table.assert_settings_are_kept(torch)


def test_check_leaves_the_other_generators_alone():
    random.seed(5)
    np.random.seed(5)
    checker_for(SAMPLES["sample_center"]).check(define(torch, "sample_center", f"np.random.rand(); {RIGHT}"))
    assert (random.random(), np.random.rand()) == (random.Random(5).random(), np.random.RandomState(5).rand())


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ({"edges": ["tiny"]}, "unknown edge"),
        ({"sizes": {"m": 3}}, "which no input uses"),
        ({"shares": "y"}, "names none of"),
        ({"difficulty": 4}, "1, 2 or 3"),
        ({"kind": "guess"}, "kind is one of"),
        ({"call": lambda torch, answer, x: np.sum(x)}, "cannot use"),
        ({"call": lambda torch, answer, x, times=2: answer(x) * times}, "cannot have defaults"),
    ],
)
def test_faulty_declaration_is_refused(options, complaint):
    with pytest.raises(ValueError, match=complaint):
        exercise(inputs=floats("n"), **options)(lambda x: x)
