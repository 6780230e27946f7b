"""matmul against NumPy's. Small whole numbers make both exact."""

import itertools
import sys
import tracemalloc

import numpy as np
import pytest
import scipy.sparse
from layouts import LAYOUTS
from numpy.testing import assert_array_equal
from tilewright import matmul

SHAPES = [
    ((5,), (5,)),
    ((5,), (5, 3)),
    ((4, 5), (5,)),
    ((4, 5), (5, 3)),
    ((1, 5), (5, 1)),
    ((4, 1), (1, 3)),
    ((37, 41), (41, 19)),
    ((6, 4, 5), (6, 5, 3)),
    ((6, 4, 5), (5, 3)),
    ((4, 5), (2, 3, 5, 3)),
    ((5,), (6, 5, 3)),
    ((6, 4, 5), (5,)),
    ((2, 1, 4, 5), (3, 5, 2)),
    ((2, 3, 1, 2, 4, 5), (3, 1, 2, 5, 2)),
    ((0, 5), (5, 3)),
    ((4, 0), (0, 3)),
    ((2, 4, 0), (0,)),
    ((0, 2, 4, 5), (5, 3)),
    ((2, 0, 4, 5), (2, 1, 5, 3)),
]


def assert_same(result, expected):
    assert (type(result), result.dtype, result.shape) == (
        type(expected),
        expected.dtype,
        expected.shape,
    )
    assert np.array_equal(result, expected)


@pytest.mark.parametrize("shapes", SHAPES, ids=str)
@pytest.mark.parametrize("dtype", ["f4", "f8"])
def test_every_pair_of_layouts(whole, shapes, dtype):
    a, b = (whole(*shape).astype(dtype) for shape in shapes)
    views = ([lay_out(array) for lay_out in LAYOUTS.values()] for array in (a, b))
    for left, right in itertools.product(*views):
        assert_same(matmul(left, right), a @ b)


@pytest.mark.parametrize("shapes", SHAPES[1:], ids=str)
def test_out_in_every_layout(whole, shapes):
    a, b = (whole(*shape) for shape in shapes)
    for lay_out in LAYOUTS.values():
        out = lay_out(np.full_like(a @ b, np.nan))
        assert matmul(a, b, out=out) is out
        assert_array_equal(out, a @ b)


def test_out_leaves_its_surroundings_alone(whole):
    a, b, frame = whole(2, 4, 5), whole(5, 3), np.zeros((4, 6, 7))
    matmul(a, b, frame[1:3, 1:5, 2:5])
    assert_array_equal(frame, np.pad(a @ b, [(1, 1), (1, 1), (2, 2)]))


def test_out_may_be_wider_or_have_no_dimensions(whole):
    a = whole(3, 3).astype("f4")
    assert_array_equal(matmul(a, a, np.empty((3, 3))), a @ a)
    out = np.empty((), "f4")
    assert matmul(a[0], a[1], out) is out
    assert out == a[0] @ a[1]


@pytest.mark.parametrize("place", [np.s_[:20], np.s_[19:39], np.s_[40:], np.s_[19::-1]], ids=str)
def test_out_may_overlap_the_inputs(whole, place):
    memory = whole(60, 20)
    a, b = memory[19::-1], memory[40:].T
    expected = a @ b
    assert_array_equal(matmul(a, b, memory[place]), expected)


def test_broadcast_views(whole):
    a, b = np.broadcast_to(whole(5), (3, 4, 5)), np.broadcast_to(whole(5, 2), (3, 5, 2))
    assert_same(matmul(a, b), a @ b)


@pytest.mark.parametrize("layout", ["c", "fortran", "sliced", "sliced fortran"])
def test_views_with_a_leading_dimension_are_not_copied(whole, layout):
    a, b, out = (LAYOUTS[layout](whole(64, 64)) for _ in range(3))
    tracemalloc.start()
    matmul(a, b.T, out)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < a.nbytes / 2


def test_rounding_is_that_of_a_sum(rng):
    a, b = rng.standard_normal((130, 300)), rng.standard_normal((300, 70))
    assert np.all(abs(matmul(a, b) - a @ b) <= 1e-14 * (abs(a) @ abs(b)))


def test_nan_and_inf_spread_as_in_numpy(whole):
    a, b = whole(9, 9), whole(9, 9)
    a[1, 2], b[3, 4] = np.nan, np.inf
    with np.errstate(invalid="ignore"):
        assert_array_equal(matmul(a, b), np.einsum("ik,kj", a, b))


@pytest.mark.parametrize(
    ("left", "right", "result"),
    [
        ("f4", "f8", "f8"),
        ("f2", "f2", "f4"),
        ("i1", "f4", "f4"),
        ("i4", "f4", "f8"),
        ("i8", "u1", "f8"),
        ("?", "?", "f8"),
        ("g", "f8", "f8"),
    ],
)
def test_types(whole, left, right, result):
    a, b = abs(whole(4, 5)).astype(left), abs(whole(5, 3)).astype(right)
    assert_same(matmul(a, b), a.astype(result) @ b.astype(result))


def test_lists_subclasses_and_keywords(whole):
    assert matmul(b=[5, 6], a=[[1, 2], [3, 4]]).tolist() == [17, 39]
    a = whole(3, 3)
    assert_same(matmul(a.view(np.recarray), a), a @ a)


@pytest.mark.parametrize(
    ("changes", "error", "words"),
    [
        ({"a": np.ones((2, 3))}, ValueError, r"\(2, 3\) and b has shape \(2, 2\)"),
        ({"a": np.ones((3, 2, 2)), "b": np.ones((4, 2, 2))}, ValueError, "broadcast"),
        ({"a": 2}, ValueError, "no scalars"),
        ({"b": np.eye(2) * 1j}, TypeError, "b is complex"),
        ({"a": scipy.sparse.eye(2)}, TypeError, "dense array"),
        ({"a": np.ma.ones((2, 2))}, TypeError, "masked"),
        ({"b": [2**53 + 1, 0]}, ValueError, "exactly"),
        ({"out": np.empty((2, 3))}, ValueError, "out has shape"),
        ({"out": np.empty((2, 2), "f4")}, TypeError, "cannot hold"),
        ({"out": np.broadcast_to(np.eye(2), (2, 2))}, ValueError, "read-only"),
        ({"out": [[0, 0], [0, 0]]}, TypeError, "NumPy array"),
        ({"c": 1}, TypeError, r"takes \(a, b, out=None\)"),
    ],
)
def test_wrong_arguments_are_explained(changes, error, words):
    with pytest.raises(error, match=words):
        matmul(**{"a": np.eye(2), "b": np.eye(2)} | changes)


def test_no_reference_is_kept_or_lost(whole):
    arrays = whole(4, 4), whole(8, 8)[::2, ::2], whole(4, 4)
    before = [sys.getrefcount(array) for array in arrays]
    matmul(*arrays)
    matmul(*arrays[:2], arrays[0])
    assert [sys.getrefcount(array) for array in arrays] == before
