"""solve and multiply on a dense A, against NumPy."""

import re
from pathlib import Path

import numpy as np
import pytest
import scipy.io
import scipy.linalg
from numpy.testing import assert_allclose
from samples import laplacian, random_dense, random_sparse


def npy(name, array):
    np.save(name, array)
    return name


def backward_error(a, x, b):
    sizes = np.linalg.norm(a, 1) * abs(x).sum(axis=0) + abs(b).sum(axis=0)
    return np.max(abs(b - a @ x).sum(axis=0) / sizes)


@pytest.mark.parametrize("shape", [(50,), (50, 1), (50, 7)])
@pytest.mark.parametrize(("precision", "dtype"), [("double", "f8"), ("single", "f4")])
def test_solve(tilewright, shape, precision, dtype):
    a, b = random_dense(50, 50), np.random.default_rng(1).standard_normal(shape)
    files = npy("A.npy", a), npy("B.npy", b)
    result = tilewright.json("solve", *files, "--precision", precision, "-o", "X.npy")
    x, rounding = np.load("X.npy"), 10 * np.finfo(dtype).eps
    assert (x.shape, x.dtype) == (shape, dtype)
    assert backward_error(a, x, b) <= rounding
    assert result["backward_error"] <= rounding
    residual = np.max(np.linalg.norm(b - a @ x, axis=0) / np.linalg.norm(b, axis=0))
    assert result["residual"] == pytest.approx(residual, rel=0.01, abs=1e-13)
    assert 0.99 <= result["reciprocal_condition"] * np.linalg.cond(a, 1) <= 3


def test_report_of_a_solve(tilewright, save):
    a = random_dense(30, 30)
    result = tilewright.json("solve", save("A.mtx", a + a.T, "symmetric"), "-o", "x.npy")
    assert_allclose(np.load("x.npy"), np.ones(30), strict=True)
    assert (result["dense"], result["symmetric"], result["method"]) == (True, True, "direct")
    assert (result["iterations"], result["factored_in"]) == (0, "double")
    assert result["fallback"] is result["zero_pivot"] is result["tolerance"] is None
    speed = result["product"]
    assert 0 < speed["seconds"] <= result["seconds"]
    assert speed["flops"] == pytest.approx((2 / 3 * 30**3 + 2 * 30**2) / speed["seconds"])
    text = tilewright("solve", "A.mtx", "--method", "direct").stdout
    assert re.search(r"Method +direct \(dense LU", text)
    assert re.search(r"FLOP/s.*\n.*% of this machine's limit", text)


def test_large_solve_is_as_good_whatever_the_precision_of_its_factors(tilewright):
    a, b = random_dense(1000, 1000), random_dense(1000, 1, seed=1)
    result = tilewright.json("solve", npy("A.npy", a), npy("B.npy", b), "-o", "X.npy")
    assert backward_error(a, np.load("X.npy"), b) <= 1e-14
    assert (result["iterations"] > 0) == (result["factored_in"] == "single")


def test_coordinate_b(tilewright, save):
    a, b = random_dense(20, 20), random_sparse(20, 3, density=0.3)
    files = npy("A.npy", a), save("B.mtx", b)
    tilewright("solve", *files, "-o", "X.mtx")
    assert_allclose(scipy.io.mmread("X.mtx"), np.linalg.solve(a, b.toarray()), atol=1e-11)
    tilewright("multiply", *files, "-o", "C.mtx")
    assert_allclose(scipy.io.mmread("C.mtx"), a @ b, atol=1e-14)


def test_zero_pivot_is_named_and_nothing_is_written(tilewright):
    line = ["solve", npy("A.npy", np.diag([1, 1, 0, 1])), "-o", "x.npy"]
    result = tilewright.json(*line, status=1)
    assert (result["status"], result["zero_pivot"], result["residual"]) == ("singular", 3, None)
    assert re.search(r"singular.*\b3\b", result["error"])
    assert "pivot 3 is zero" in tilewright(*line, status=1).stdout
    assert not Path("x.npy").exists()


def test_ill_conditioned_fails_only_beyond_epsilon_or_a_given_tolerance(tilewright):
    files = npy("A.npy", scipy.linalg.hilbert(10)), npy("b.npy", random_dense(10, 1))
    assert tilewright.json("solve", *files)["residual"] > 1e-8
    assert tilewright.json("solve", *files, "--tol", 1e-8, status=1)["status"] == "not_converged"
    result = tilewright.json("solve", npy("A.npy", scipy.linalg.hilbert(14)), status=1)
    assert (result["status"], result["zero_pivot"]) == ("singular", None)
    assert result["reciprocal_condition"] < np.finfo(float).eps


@pytest.mark.parametrize(
    "option", ["--method=cg", "--preconditioner=ic", "--max-iterations=99", "--encoding=slices"]
)
def test_options_of_the_sparse_solvers_still_choose_them(tilewright, option):
    result = tilewright.json("solve", npy("A.npy", laplacian(5).toarray()), option)
    assert (result["dense"], result["method"], result["tolerance"]) == (False, "cg", 1e-8)
    assert result["distance_from_ones"] < 1e-6


@pytest.mark.parametrize("transpose", [False, True])
@pytest.mark.parametrize(("precision", "rounding"), [("double", 1e-14), ("single", 1e-5)])
def test_multiply(tilewright, transpose, precision, rounding):
    a, b = random_dense(37, 53), random_dense(53, 29, seed=1)
    files = npy("A.npy", a.T if transpose else a), npy("B.npy", b)
    flags = ["--precision", precision] + ["--transpose"] * transpose
    result = tilewright.json("multiply", *files, *flags, "-o", "C.npy")
    assert np.all(abs(np.load("C.npy") - a @ b) <= rounding * (abs(a) @ abs(b)))
    assert (result["dense"], result["rows"], result["cols"]) == (True, 37, 53)
    assert result["product"]["flops"] == pytest.approx(
        2 * a.size * 29 / result["product"]["seconds"]
    )


@pytest.mark.parametrize(("rows", "inner", "cols"), [(3, 4, 0), (0, 4, 2), (3, 0, 2)])
def test_empty_products(tilewright, rows, inner, cols):
    a, b = np.ones((rows, inner)), np.ones((inner, cols))
    tilewright("multiply", npy("A.npy", a), npy("B.npy", b), "-o", "C.npy")
    assert_allclose(np.load("C.npy"), a @ b, strict=True)


def test_empty_system(tilewright):
    tilewright("solve", npy("A.npy", np.ones((0, 0))), "-o", "x.npy")
    assert np.load("x.npy").shape == (0,)
