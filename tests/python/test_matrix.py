"""Building, describing and updating a matrix."""

import importlib.metadata
import pickle

import numpy as np
import pytest
import scipy.sparse as sp
import tilewright
from numpy.testing import assert_array_equal
from tilewright import SparseMatrix


@pytest.mark.parametrize("family", [sp.coo_array, sp.coo_matrix])
@pytest.mark.parametrize("form", ["csr", "csc", "coo", "bsr", "dia", "lil", "dok"])
def test_takes_every_scipy_format(dense, family, form):
    matrix = SparseMatrix(family(dense).asformat(form))
    assert matrix.shape == dense.shape
    assert_array_equal(matrix @ np.eye(23), dense)


@pytest.mark.parametrize("dtype", ["?", "i1", "u4", "i8", "f2", "f4", "f8", ">f8", "g"])
def test_converts_other_real_types(dense, dtype):
    values = np.abs(dense).astype(dtype)
    matrix = SparseMatrix(values)
    assert matrix.dtype == ("f4" if dtype in ("f2", "f4") else "f8")
    assert_array_equal(matrix.to_scipy().toarray(), values)


def test_sums_duplicates_and_leaves_the_input_alone():
    data = np.array([100, 100, 0], dtype=np.int8)
    source = sp.csr_array((data, np.array([1, 1, 0]), np.array([0, 3])), shape=(1, 2))
    matrix = SparseMatrix(source)
    assert matrix.nnz == 2
    assert matrix @ [1, 1] == [200]
    assert source.indices.tolist() == [1, 1, 0]


def test_takes_indices_of_mixed_widths(dense):
    source = sp.csr_array(dense)
    source.indptr = source.indptr.astype(np.int64)
    assert_array_equal(SparseMatrix(source).to_scipy().toarray(), dense)


@pytest.mark.parametrize(
    ("source", "error", "words"),
    [
        (sp.csr_array([[1j]]), TypeError, "complex"),
        (np.array([[1j]]), TypeError, "complex"),
        (sp.csr_array([[2**53 + 1]]), ValueError, "exactly"),
        (sp.csr_array([[2**63 - 1]]), ValueError, "exactly"),
        (np.ones(3), ValueError, "two dimensions"),
        ("matrix.mtx", TypeError, "real numbers"),
        (sp.coo_array((2**40, 1)), ValueError, "a side must be"),
    ],
)
def test_refuses_what_it_cannot_hold(source, error, words):
    with pytest.raises(error, match=words):
        SparseMatrix(source)


@pytest.mark.parametrize(
    "damage",
    [
        {"indices": np.array([0, 7], dtype=np.int32)},
        {"indices": np.array([0], dtype=np.int32)},
        {"indptr": np.array([0, 1], dtype=np.int32)},
        {"indptr": np.array([0, 1, 9], dtype=np.int32)},
        {"data": np.empty(0), "indices": np.empty(0, dtype=np.int32)},
    ],
)
def test_refuses_inconsistent_arrays(damage):
    source = sp.csr_array(np.eye(2))
    vars(source).update(damage)
    with pytest.raises(ValueError, match=r"index|indptr|elements"):
        SparseMatrix(source)


def test_describes_itself(laplacian):
    source = laplacian(100)
    matrix = SparseMatrix(source)
    assert matrix.nnz == source.nnz
    assert 0 < matrix.nbytes < 12 * source.nnz
    assert repr(matrix) == "<SparseMatrix 10000 x 10000 of float64 with 49600 entries>"
    assert tilewright.__version__ == importlib.metadata.version("tilewright")


def test_a_transposed_view_outlives_its_matrix_and_pickles(dense):
    view = SparseMatrix(dense).T
    assert view.shape == (23, 37)
    assert_array_equal(view.T @ np.eye(23), dense)
    assert_array_equal(pickle.loads(pickle.dumps(view)) @ np.eye(37), dense.T)


@pytest.mark.parametrize("dtype", ["f4", "f8"])
def test_an_update_reaches_views_and_wider_products(dense, dtype):
    matrix = SparseMatrix(dense.astype(dtype))
    view = matrix.T
    assert_array_equal(view @ np.eye(37), dense.T)
    matrix.update(sp.csc_array(dense**3))
    assert_array_equal(view @ np.eye(37), dense.T**3)
    view.update(sp.csr_array(-dense.T))
    assert_array_equal(matrix @ np.eye(23), -dense)


def test_a_refused_update_changes_nothing():
    matrix = SparseMatrix(np.eye(2, dtype="f4"))
    for source, words in (
        (np.eye(3), "shape"),
        (np.eye(2)[::-1], "pattern"),
        (np.eye(2) / 3, "exactly"),
    ):
        with pytest.raises(ValueError, match=words):
            matrix.update(source)
    assert_array_equal(matrix @ [3, 4], [3, 4])
