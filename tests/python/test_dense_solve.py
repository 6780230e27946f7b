"""solve on dense matrices, against NumPy's."""

import itertools
import logging
import pickle
import re

import numpy as np
import pytest
import scipy.linalg
from layouts import LAYOUTS
from numpy.testing import assert_allclose, assert_array_equal
from tilewright import SolveError, solve


@pytest.fixture
def regular(rng):
    """Makes well-conditioned matrices that need pivoting."""

    def make(*shape):
        n = shape[-1]
        return rng.uniform(-1, 1, shape) + 2 * n * np.eye(n)[::-1]

    return make


def reference(a, b):
    """NumPy 1 takes a vector beside a stack in another way than NumPy 2."""
    columns = b[:, None] if b.ndim == 1 else b
    columns = columns.reshape((1,) * (a.ndim - columns.ndim) + columns.shape)
    x = np.linalg.solve(a, columns)
    return x[..., 0] if b.ndim == 1 else x


@pytest.mark.parametrize(
    ("a_shape", "b_shape"),
    [
        ((1, 1), (1,)),
        ((5, 5), (5,)),
        ((5, 5), (5, 1)),
        ((23, 23), (23, 3)),
        ((4, 5, 5), (4, 5, 2)),
        ((5, 5, 5), (5,)),
        ((4, 5, 5), (5, 3)),
        ((5, 5), (4, 5, 2)),
        ((2, 1, 5, 5), (3, 5, 2)),
        ((0, 0), (0,)),
        ((5, 5), (5, 0)),
        ((0, 5, 5), (5, 2)),
    ],
    ids=str,
)
@pytest.mark.parametrize("dtype", ["f4", "f8"])
def test_every_pair_of_layouts(regular, whole, a_shape, b_shape, dtype):
    a, b = regular(*a_shape).astype(dtype), whole(*b_shape).astype(dtype)
    expected = reference(a, b)
    views = ([lay_out(array) for lay_out in LAYOUTS.values()] for array in (a, b))
    for left, right in itertools.product(*views):
        x = solve(left, right)
        assert (x.shape, x.dtype) == (expected.shape, expected.dtype)
        assert np.all(abs(x - expected) <= 100 * np.finfo(dtype).eps)
        assert np.array_equal(left, a)
        assert np.array_equal(right, b)


@pytest.mark.parametrize("order", ["C", "F"])
def test_a_large_system_has_a_backward_error_at_rounding_level(rng, order):
    a, b = rng.standard_normal((600, 600)).copy(order), rng.standard_normal(600)
    x = solve(a, b)
    assert abs(b - a @ x).sum() <= 1e-14 * np.linalg.norm(a, 1) * abs(x).sum()


@pytest.mark.parametrize(
    ("a_type", "b_type", "result"), [("f4", "f8", "f8"), ("i1", "f4", "f8"), ("f2", "f4", "f4")]
)
def test_types(a_type, b_type, result):
    x = solve(np.array([[0, 2], [4, 0]], a_type), np.array([2, 2], b_type))
    assert (x.tolist(), x.dtype) == ([0.5, 1], result)


@pytest.mark.parametrize("wrap", [np.array, list])
def test_a_zero_pivot_is_named(wrap):
    a, b = np.diag([1.0, 1, 0, 1]), np.ones(4)
    with pytest.raises(SolveError, match=r"singular.*\b3\b") as failure:
        solve(wrap(a), b)
    error = pickle.loads(pickle.dumps(failure.value))
    assert error.residual == np.linalg.norm(b - a @ error.x) / np.linalg.norm(b)


def test_singular_to_working_precision_is_not_passed_off_as_solved():
    with pytest.raises(SolveError, match="condition"):
        solve(scipy.linalg.hilbert(14), np.ones(14))


@pytest.mark.parametrize("layout", ["c", "sliced", "transposed"])
def test_the_first_system_of_a_stack_that_fails_is_named(regular, layout):
    a = regular(3, 4, 2, 2)
    a[1, 2] = a[2, 0] = 0
    with pytest.raises(SolveError) as alone:
        solve(a[1, 2], np.ones(2))
    with pytest.raises(SolveError) as stacked:
        solve(LAYOUTS[layout](a), np.ones((2, 3)))
    assert str(stacked.value) == f"system [1, 2]: {alone.value}"
    a[0, 3, 1, 1] = np.nan
    with pytest.raises(ValueError, match=r"system \[0, 3\]: .*NaN"):
        solve(LAYOUTS[layout](a), np.ones(2))


def test_a_tolerance_is_checked_only_if_it_is_given(whole):
    a, b = scipy.linalg.hilbert(10), whole(10)
    x = solve(a, b)
    assert_array_equal(solve(a, b, tol=0.1), x)
    with pytest.raises(SolveError, match="tolerance") as failure:
        solve(a, b, tol=1e-12)
    assert_array_equal(failure.value.x, x)
    assert 1e-12 < failure.value.residual < 0.1


def test_the_details_go_to_the_log(regular, whole, caplog):
    a, b = regular(20, 20), whole(20, 2)
    caplog.set_level(logging.INFO, "tilewright")
    assert_allclose(solve(a, b), reference(a, b), atol=1e-14)
    assert "method direct," in caplog.text
    estimate = float(re.search(r"reciprocal condition (\S+),", caplog.text)[1])
    assert 0.99 <= estimate * np.linalg.cond(a, 1) <= 3
    solve(regular(3, 20, 20), b[:, 0])
    assert "on a stack" in caplog.text


@pytest.mark.parametrize(
    "keywords",
    [
        {"method": "cg"},
        {"preconditioner": "jacobi"},
        {"maxiter": 500},
        {"x0": np.ones(36)},
        {"restart": 9},
    ],
    ids=lambda keywords: next(iter(keywords)),
)
def test_keywords_of_iteration_choose_the_sparse_solvers(laplacian, whole, caplog, keywords):
    a, b = laplacian(6).toarray(), whole(36)
    caplog.set_level(logging.INFO, "tilewright")
    assert_allclose(solve(a, b, **keywords), reference(a, b), atol=1e-6)
    assert "method cg," in caplog.text


@pytest.mark.parametrize(
    ("a_shape", "b_shape", "words"),
    [
        ((3,), (3,), "two dimensions"),
        ((3, 3), (), "b one or more"),
        ((2, 3, 4), (3,), "square"),
        ((2, 3, 3), (2, 3), "as many rows"),
        ((2, 3, 3), (4, 3, 1), "broadcast"),
    ],
)
def test_wrong_shapes_are_explained(a_shape, b_shape, words):
    with pytest.raises(ValueError, match=words):
        solve(np.ones(a_shape), np.ones(b_shape))
