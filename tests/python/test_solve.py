"""solve, checked by SciPy's own product."""

import logging
import signal

import numpy as np
import pytest
import scipy.sparse as sp
from numpy.testing import assert_allclose, assert_array_equal
from tilewright import SolveError, SparseMatrix, solve


def residual(a, x, b):
    return np.linalg.norm(b - a @ x) / np.linalg.norm(b)


@pytest.fixture
def unsymmetric(laplacian):
    return sp.csr_array(laplacian(12) + sp.eye(144, k=1) / 2)


@pytest.mark.parametrize(
    "wrap",
    [
        SparseMatrix,
        sp.coo_matrix,
        sp.lil_array,
        sp.csr_array.toarray,
        lambda a: SparseMatrix(a.T).T,
    ],
)
def test_takes_any_matrix(unsymmetric, whole, wrap):
    b = whole(144)
    assert residual(unsymmetric, solve(wrap(unsymmetric), b), b) <= 1e-8


@pytest.mark.parametrize("method", ["cg", "minres", "bicgstab", "gmres", "direct"])
def test_uses_the_chosen_method(laplacian, whole, caplog, method):
    a, b = laplacian(12), whole(144)
    caplog.set_level(logging.INFO, "tilewright")
    assert residual(a, solve(a, b, method=method, tol=1e-11), b) <= 1e-11
    assert f"method {method}," in caplog.text


def test_takes_lists_of_integers():
    assert_allclose(solve([[0, 2], [4, 0]], [2, 2]), [0.5, 1])


def test_solves_each_column(unsymmetric, whole):
    x = whole(144, 3)
    assert_allclose(solve(unsymmetric, unsymmetric @ x, tol=1e-12), x, atol=1e-8)


@pytest.mark.parametrize("wrap", [SparseMatrix, sp.csr_array])
@pytest.mark.parametrize(("dtype", "tolerance"), [("f4", 1e-5), ("f8", 1e-8)])
def test_a_single_matrix_works_in_the_precision_of_b(unsymmetric, whole, wrap, dtype, tolerance):
    b = whole(144)
    x = solve(wrap(unsymmetric.astype("f4")), b.astype(dtype))
    assert x.dtype == dtype
    assert residual(unsymmetric, x, b) <= 1.1 * tolerance


def test_starts_from_a_guess_and_leaves_it_alone(laplacian, whole):
    a, x = laplacian(12), whole(144)
    assert_array_equal(solve(a, a @ x, x0=x, method="cg", maxiter=1), x)
    guess = np.zeros(144)
    solve(a, a @ x, x0=guess)
    assert not guess.any()


def test_a_failure_carries_the_best_vector(laplacian, whole):
    a, b = laplacian(30), whole(900)
    with pytest.raises(SolveError) as failure:
        solve(a, b, method="cg", preconditioner="none", maxiter=3)
    assert failure.value.residual == pytest.approx(residual(a, failure.value.x, b))


@pytest.mark.parametrize("wrap", [np.array, sp.csr_array])
def test_a_singular_matrix_raises_numpy_s_error(wrap):
    with pytest.raises(np.linalg.LinAlgError, match="singular"):
        solve(wrap(np.ones((2, 2))), [1, 2])


@pytest.mark.parametrize(
    ("changes", "error", "words"),
    [
        ({"a": np.ones((2, 3))}, ValueError, "square"),
        ({"a": sp.eye(2) * 1j}, TypeError, "complex"),
        ({"a": np.diag([1, np.inf])}, ValueError, "(?i)inf"),
        ({"b": [1, np.nan]}, ValueError, "(?i)nan"),
        ({"b": [1, 2, 3]}, ValueError, "b has shape"),
        ({"b": [1, 2j]}, TypeError, "complex"),
        ({"x0": [1]}, ValueError, "x0 has shape"),
        ({"tol": 0}, ValueError, "positive"),
        ({"tol": np.nan}, ValueError, "positive"),
        ({"method": "qr"}, ValueError, "not one of"),
        ({"preconditioner": "user"}, ValueError, "not one of"),
    ],
)
@pytest.mark.parametrize("method", ["auto", "gmres"])
def test_wrong_arguments_are_explained(changes, error, words, method):
    with pytest.raises(error, match=words):
        solve(**{"a": np.eye(2), "b": [1, 2], "method": method} | changes)


def test_ctrl_c_ends_a_long_solve():
    # Unpreconditioned CG needs about as many iterations as this matrix has rows: minutes of work.
    n = 1_000_000
    source = sp.diags([-1.0, 2.0, -1.0], [-1, 0, 1], shape=(n, n), format="csr")
    matrix = SparseMatrix(source)
    usual = signal.signal(signal.SIGALRM, signal.default_int_handler)
    signal.setitimer(signal.ITIMER_REAL, 0.1)
    with pytest.raises(KeyboardInterrupt):
        solve(matrix, source @ np.ones(n), method="cg", preconditioner="none", maxiter=n)
    signal.signal(signal.SIGALRM, usual)
    matrix.update(2 * source)
    assert (matrix @ np.ones(n))[0] == 2
