"""Threads and forks."""

import contextlib
import multiprocessing
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import tilewright
from numpy.testing import assert_array_equal
from tilewright import SparseMatrix


@contextlib.contextmanager
def repeating(work, threads):
    """Has other threads call `work` over and over, and raises what they raised."""
    stop = threading.Event()

    def repeat():
        while not stop.is_set():
            work()

    with ThreadPoolExecutor(threads) as pool:
        futures = [pool.submit(repeat) for _ in range(threads)]
        try:
            yield
        finally:
            stop.set()
    for future in futures:
        future.result()


def test_the_thread_count_changes_no_bit(laplacian, rng):
    matrix, x, default = SparseMatrix(laplacian(300)), rng.random(90000), tilewright.threads()
    results = []
    for count in 1, 3:
        tilewright.set_threads(count)
        assert tilewright.threads() == count
        results.append(matrix @ x)
    assert_array_equal(*results)
    tilewright.set_threads(0)
    assert tilewright.threads() == default
    with pytest.raises(ValueError, match="-1"):
        tilewright.set_threads(-1)


@pytest.mark.parametrize("call", [SparseMatrix.matvec, tilewright.matmul, tilewright.solve])
def test_a_call_lets_other_threads_run(laplacian, call):
    a = SparseMatrix(laplacian(300)) if call is SparseMatrix.matvec else laplacian(20).toarray()
    x = np.ones(a.shape[1])
    go, ran = threading.Event(), []
    other = threading.Thread(target=lambda: ran.append(go.wait()))
    usual = sys.getswitchinterval()
    sys.setswitchinterval(1000)  # so that the GIL changes hands only when it is given up
    try:
        other.start()
        go.set()
        assert any(call(a, x).size and ran for _ in range(10000))
    finally:
        sys.setswitchinterval(usual)
        other.join()


def test_products_see_an_update_whole_or_not_at_all(laplacian, whole):
    sources = laplacian(150), laplacian(150)
    sources[1].data = whole(sources[1].nnz)
    matrix, x = SparseMatrix(sources[0]), whole(22500)
    allowed = [x @ source for source in sources]

    def multiply():
        y = matrix.rmatvec(x)
        assert any(np.array_equal(y, result) for result in allowed)

    with repeating(multiply, threads=3):
        for turn in range(30):
            matrix.update(sources[turn % 2])


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_child_forked_during_products_can_use_the_matrix(laplacian, whole):
    tilewright.set_threads(2)
    source, x = laplacian(300), whole(90000)
    matrix, ones = SparseMatrix(source), np.ones((200, 200))
    assert_array_equal(matrix @ x, source @ x)

    def in_child():
        matrix.update(2 * source)
        assert_array_equal(matrix @ x, 2 * source @ x)
        assert_array_equal(tilewright.solve([[2]], [4], method="cg"), [2])
        assert_array_equal(tilewright.matmul(ones, ones), 200 * ones)

    child = multiprocessing.get_context("fork").Process(target=in_child, daemon=True)
    with repeating(lambda: matrix @ x, threads=2):
        child.start()
    child.join(60)
    assert child.exitcode == 0
