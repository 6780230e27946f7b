"""Products, for each kind of operand and result."""

import sys
import tracemalloc

import numpy as np
import pytest
import scipy.sparse as sp
import scipy.sparse.linalg
from numpy.testing import assert_allclose, assert_array_equal
from tilewright import SparseMatrix


def unaligned(array):
    moved = np.empty(array.nbytes + 1, dtype=np.uint8)[1:].view(array.dtype).reshape(array.shape)
    moved[...] = array
    return moved


LAYOUTS = {
    "c": np.ascontiguousarray,
    "fortran": np.asfortranarray,
    "strided": lambda array: np.repeat(array, 2, axis=0)[::2],
    "reversed": lambda array: array[::-1].copy()[::-1],
    "swapped": lambda array: array.astype(array.dtype.newbyteorder()),
    "unaligned": unaligned,
}


@pytest.mark.parametrize("dtype", ["f4", "f8"])
@pytest.mark.parametrize("columns", [(), (0,), (1,), (5,)])
@pytest.mark.parametrize("x_layout", LAYOUTS)
def test_any_layout_of_x_and_out(dense, whole, dtype, columns, x_layout):
    matrix = SparseMatrix(dense.astype(dtype))
    for multiply, reference in (matrix.matvec, dense), (matrix.rmatvec, dense.T):
        x = LAYOUTS[x_layout](whole(reference.shape[1], *columns).astype(dtype))
        expected = (reference @ x).astype(dtype)
        assert_array_equal(multiply(x), expected, strict=True)
        for layout in LAYOUTS.values():
            out = layout(np.full_like(expected, np.nan))
            assert multiply(x, out=out) is out
            assert_array_equal(out, expected)


@pytest.mark.parametrize("shape", [(0, 0), (0, 3), (3, 0), (1, 3), (3, 1)])
@pytest.mark.parametrize("order", "CF")
def test_thin_matrices(whole, shape, order):
    values, x = whole(*shape), whole(shape[1], 2).copy(order)
    assert_array_equal(SparseMatrix(values) @ x, values @ x, strict=True)
    assert_array_equal(SparseMatrix(values) @ x[:, 0], values @ x[:, 0], strict=True)


def test_operators(dense, whole):
    matrix, x, rows = SparseMatrix(dense), whole(37), whole(4, 37)
    assert_array_equal(matrix.T @ x, dense.T @ x)
    assert_array_equal(x @ matrix, x @ dense)
    assert_array_equal(tuple(x) @ matrix, x @ dense)
    assert_array_equal(rows @ matrix, rows @ dense)
    assert_array_equal(matrix.T.rmatvec(out=None, x=x[:23]), dense @ x[:23])


@pytest.mark.parametrize("order", "CF")
def test_contiguous_arrays_are_not_copied(laplacian, order):
    matrix = SparseMatrix(laplacian(100))
    x = np.ones((10000, 3), order=order)
    out = np.empty_like(x)
    tracemalloc.start()
    matrix.matvec(x, out)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < x.nbytes / 10


@pytest.mark.parametrize("shift", [0, 1, 22, 23])
def test_out_may_overlap_x(dense, whole, shift):
    memory = whole(60)
    expected = dense @ memory[:23]
    assert_array_equal(SparseMatrix(dense).matvec(memory[:23], memory[shift:][:37]), expected)


def test_the_result_has_the_wider_precision():
    single = SparseMatrix(np.eye(1, dtype="f4"))
    assert_array_equal(single @ np.array([0.1]), np.array([0.1]), strict=True)
    assert single @ [2**24 + 1] == [2**24 + 1]
    assert (single @ np.array([True])).dtype == "f4"
    assert (SparseMatrix(np.eye(1)) @ np.ones(1, "f4")).dtype == "f8"


@pytest.mark.parametrize(
    ("x", "out", "error", "words"),
    [
        (np.ones(2), None, ValueError, r"x has shape \(2,\)"),
        (np.ones((3, 1, 1)), None, ValueError, "x has shape"),
        (np.array(1.0), None, ValueError, "x has shape"),
        (np.ones(3, complex), None, TypeError, "complex"),
        (np.array([1, 1, 2**53 + 1]), None, ValueError, "exactly"),
        (np.ma.masked_equal([1.0, 2.0, 3.0], 2), None, TypeError, "masked"),
        (sp.csr_array(np.eye(3)), None, TypeError, "dense array"),
        (np.ones(3), np.ones(3), ValueError, "out has shape"),
        (np.ones(3), np.ones((2, 1)), ValueError, "out has shape"),
        (np.ones(3), np.ones(2, "f4"), TypeError, "cannot hold"),
        (np.ones(3), np.frombuffer(bytes(16)), ValueError, "read-only"),
        (np.ones(3), [0.0, 0.0], TypeError, "NumPy array"),
    ],
)
def test_wrong_arguments_are_explained(x, out, error, words):
    with pytest.raises(error, match=words):
        SparseMatrix(np.ones((2, 3))).matvec(x, out)


@pytest.mark.parametrize(
    ("args", "names"), [((), {}), ((1, 2, 3), {}), ((1,), {"x": 1}), ((1,), {"y": 1})]
)
def test_wrong_calls_are_refused(args, names):
    with pytest.raises(TypeError, match="takes"):
        SparseMatrix(np.eye(1)).matvec(*args, **names)


def test_products_leak_no_references(dense):
    matrix, x, out = SparseMatrix(dense), np.ones(23), np.ones(37)
    before = [sys.getrefcount(item) for item in (matrix, x, out)]
    matrix.matvec(x, out)
    matrix.matvec(x[::-1], out)
    (x @ matrix.T).sum()
    assert [sys.getrefcount(item) for item in (matrix, x, out)] == before


def test_serves_scipy_as_a_linear_operator(laplacian, dense, whole):
    source, x = laplacian(20), whole(400)
    found, failure = scipy.sparse.linalg.cg(SparseMatrix(source), source @ x, rtol=1e-12)
    assert not failure
    assert_allclose(found, x, atol=1e-8)
    found = scipy.sparse.linalg.lsqr(SparseMatrix(dense), dense @ x[:23], atol=0, btol=0)[0]
    assert_allclose(found, x[:23], atol=1e-6)
