import os
import subprocess
import sys
import threading
import time

import numpy as np
import pytest
from threadpoolctl import threadpool_info

import tensorlab as torch
from tensorlab.backends.tuned.threads import pool


@pytest.fixture(autouse=True)
def thread_count_is_put_back():
    earlier = torch.get_num_threads()
    yield
    torch.set_num_threads(earlier)


@pytest.mark.parametrize("count", [1, 2])
def test_set_num_threads_limits_our_pool_and_the_matrix_library(count):
    torch.set_num_threads(count)
    meeting, seen = threading.Barrier(count, timeout=30), set()
    pool.for_each(lambda _: (meeting.wait(), seen.add(threading.get_ident())), range(10))
    assert len(seen) == torch.get_num_threads() == count
    assert all(each["num_threads"] <= count for each in threadpool_info() if each["user_api"] == "blas")


@pytest.mark.parametrize("size", [128, 512])
def test_a_product_borrows_the_matrix_library_on_one_thread_and_gives_it_back(size, monkeypatch):
    def counts():
        return {each["num_threads"] for each in threadpool_info() if "numpy" in each["filepath"]}

    def interrupted(*arrays):
        during.update(counts())
        raise KeyboardInterrupt

    torch.set_num_threads(2)
    before, during = counts(), set()
    if not before:
        pytest.skip("This NumPy has no matrix library of its own")
    monkeypatch.setattr(np, "matmul", interrupted)
    with pytest.raises(KeyboardInterrupt):
        torch.ones(size, size) @ torch.ones(size, size)
    assert (during, counts()) == ({1}, before)


@pytest.mark.parametrize("in_main_thread", [True, False])
def test_an_interruption_stops_all_work_and_leaves_the_pool_usable(in_main_thread):
    torch.set_num_threads(2)
    done, caller, meeting = [], threading.get_ident(), threading.Barrier(2, timeout=30)

    def work(block):
        if block < 2:
            meeting.wait()
        if (threading.get_ident() == caller) == in_main_thread:
            raise KeyboardInterrupt
        time.sleep(0.01)
        done.append(block)

    with pytest.raises(KeyboardInterrupt):
        pool.for_each(work, range(5000))
    finished = len(done)
    assert (torch.ones(10**6) + 1).sum().item() == 2 * 10**6
    assert len(done) == finished < 4000


@pytest.mark.skipif(not hasattr(os, "fork"), reason="Windows has no fork")
def test_the_pool_works_in_a_forked_child():
    code = """if True:
        import os, threading, tensorlab as torch
        torch.set_num_threads(2)
        x = torch.ones(10**6) + 1
        if os.fork() == 0:
            os._exit(int((x + 1).mean().item()) + 10 * threading.active_count())
        print(os.waitstatus_to_exitcode(os.wait()[1]))"""
    assert (
        subprocess.check_output([sys.executable, "-W", "ignore", "-c", code], text=True, timeout=120)
        == "23\n"
    )


def test_flushing_does_what_it_returns_on_every_thread():
    torch.set_num_threads(2)
    small = torch.full((10**6,), 1e-300, dtype=torch.float64)
    try:
        flushed = torch.set_flush_denormal(True)
        products = small * 1e-20, np.float64(1e-300) * 1e-20
    finally:
        torch.set_flush_denormal(False)
    assert products[0].count_nonzero().item() == (0 if flushed else 10**6)
    assert (products[1] == 0) == flushed
    assert (small * 1e-20).all()
