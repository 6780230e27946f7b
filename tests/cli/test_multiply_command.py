"""tilewright multiply, against SciPy's products."""

from pathlib import Path

import numpy as np
import pytest
import scipy.io
import scipy.sparse
from samples import (
    ARRAY,
    COORDINATE,
    collection_file,
    laplacian,
    needs_data,
    random_dense,
    random_sparse,
)


def assert_product(a, b, rounding=1e-14, path="C.mtx"):
    c = scipy.io.mmread(path)
    assert c.shape == (a.shape[0], b.shape[1])
    assert np.all(abs(c - a @ b) <= rounding * (abs(a) @ abs(b)))


@pytest.mark.parametrize("encoding", ["auto", "slices", "diagonals", "blocks", "cbcoo"])
@pytest.mark.parametrize(("precision", "rounding"), [("double", 1e-14), ("single", 1e-5)])
def test_each_encoding_and_precision(tilewright, save, encoding, precision, rounding):
    a, b = random_sparse(100, 100) + laplacian(10), random_dense(100, 3)
    choice = ["--encoding", encoding, "--precision", precision]
    result = tilewright.json("multiply", save("A.mtx", a), save("B.mtx", b), *choice, "-o", "C.mtx")
    assert_product(a, b, rounding)
    assert (result["vectors"], result["precision"]) == (3, precision)
    assert result["largest"] == abs(scipy.io.mmread("C.mtx")).max()
    assert result["seconds"] > 0


@pytest.mark.parametrize("make", [random_sparse, random_dense])
@pytest.mark.parametrize("transpose", [False, True])
def test_rectangular(tilewright, save, make, transpose):
    a = make(37, 53)
    applied = a.T if transpose else a
    b = random_dense(applied.shape[1], 2)
    flags = ["--transpose"] * transpose
    text = tilewright("multiply", save("A.mtx", a), save("B.mtx", b), *flags, "-o", "C.mtx.gz")
    assert_product(applied, b, path="C.mtx.gz")
    assert f"{applied.shape[0]} x 2" in text.stdout


def test_coordinate_b_sums_its_duplicates(tilewright, save):
    Path("B.mtx").write_text(f"{COORDINATE}2 2 3\n1 2 1.5\n2 1 4\n1 2 2\n")
    tilewright("multiply", save("A.mtx", np.eye(2)), "B.mtx", "-o", "C.mtx")
    assert scipy.io.mmread("C.mtx").tolist() == [[0, 3.5], [4, 0]]


def test_nan_and_inf_reach_only_the_rows_that_use_them(tilewright, save):
    Path("B.mtx").write_text(f"{ARRAY}3 1\ninf\nnan\n2\n")
    result = tilewright.json("multiply", save("A.mtx", scipy.sparse.eye(3)), "B.mtx", "-o", "C.mtx")
    np.testing.assert_array_equal(scipy.io.mmread("C.mtx"), [[np.inf], [np.nan], [2]])
    assert result["largest"] is None


@pytest.mark.parametrize(("rows", "inner", "cols"), [(3, 4, 0), (0, 4, 2), (3, 0, 2)])
def test_empty_shapes(tilewright, rows, inner, cols):
    Path("A.mtx").write_text(f"{COORDINATE}{rows} {inner} 0\n")
    Path("B.mtx").write_text(f"{COORDINATE}{inner} {cols} 0\n")
    assert tilewright.json("multiply", "A.mtx", "B.mtx", "-o", "C.mtx")["largest"] == 0
    assert scipy.io.mminfo("C.mtx")[:2] == (rows, cols)


@needs_data
@pytest.mark.parametrize("name", ["bcsstk16", "memplus", "pwt"])
def test_collection_matrix(tilewright, save, name):
    a = scipy.io.mmread(collection_file(name))
    b = random_dense(a.shape[1], 2)
    tilewright("multiply", collection_file(name), save("B.mtx", b), "-o", "C.mtx")
    assert_product(a, b)


def test_shapes_that_do_not_fit_are_refused(tilewright, save):
    files = save("A.mtx", random_dense(3, 5)), save("B.mtx", random_dense(3, 1))
    assert "B.mtx is 3 x 1, but it must have 5 rows" in tilewright.error("multiply", *files)


def test_opencl_is_refused_by_name(tilewright):
    assert "no OpenCL back end" in tilewright.error("multiply", "A", "B", "--device", "opencl")
