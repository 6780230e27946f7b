"""NumPy's files through the command, with NumPy as the writer and the reader."""

import gzip
import io
import lzma
import zipfile
from pathlib import Path

import numpy as np
import pytest
import scipy.sparse
from numpy.testing import assert_array_equal
from samples import random_dense


def saved(array, version=None):
    stream = io.BytesIO()
    np.lib.format.write_array(stream, np.asanyarray(array), version)
    return stream.getvalue()


def copy(tilewright, save, path, rows, *arguments, **options):
    """Multiplies by the identity. Sparse, it keeps each NaN and Inf in its place."""
    identity = save("I.mtx", scipy.sparse.eye(rows))
    tilewright("multiply", identity, path, "-o", "C.npy", *arguments, **options)
    return np.load("C.npy")


def extremes(dtype):
    if dtype.kind == "b":
        return np.array([[0, 1, 1], [0, 0, 1]], dtype)
    if dtype.itemsize == 2 and dtype.kind == "f":
        return np.arange(2**16, dtype="u2").view("f2").astype(dtype).reshape(-1, 256)
    limits = np.finfo(dtype) if dtype.kind == "f" else np.iinfo(dtype)
    return np.array([[limits.min, 0, 1], [2, limits.max // 3, limits.max]], dtype)


@pytest.mark.parametrize(
    "name", ["?", "i1", ">i2", "<i4", ">i8", "u1", "<u2", ">u4", "<u8", ">f2", ">f4", "<f4", ">f8"]
)
def test_types(tilewright, save, name):
    array = extremes(np.dtype(name))
    np.save("B.npy", array)
    with np.errstate(invalid="ignore"):
        assert_array_equal(copy(tilewright, save, "B.npy", len(array)), array.astype(float))


@pytest.mark.parametrize(
    ("shape", "order", "version"),
    [((7,), "C", 1), ((7, 1), "C", 2), ((1, 7), "F", 3), ((5, 3), "F", 1), ((3, 0), "C", 1)],
)
def test_shapes_orders_and_versions(tilewright, save, shape, order, version):
    array = np.random.default_rng(0).standard_normal(shape).copy(order)
    Path("B").write_bytes(saved(array, (version, 0)))
    assert_array_equal(copy(tilewright, save, "B", shape[0]), array, strict=True)


@pytest.mark.parametrize("order", ["C", "F"])
def test_many_chunks_through_a_pipe(tilewright, save, order):
    array = random_dense(431, 307).copy(order)
    result = copy(tilewright, save, "-", 431, input=saved(array), encoding=None)
    assert_array_equal(result, array)


@pytest.mark.parametrize("compress", [gzip.compress, lzma.compress])
def test_compressed(tilewright, save, compress):
    array = random_dense(5, 3)
    Path("B").write_bytes(compress(saved(array)))
    assert_array_equal(copy(tilewright, save, "B", 5), array)


@pytest.mark.parametrize("write", [np.savez, np.savez_compressed])
def test_npz_with_one_array(tilewright, save, write):
    array = random_dense(5, 3)
    write("B.npz", array)
    assert_array_equal(copy(tilewright, save, "B.npz", 5), array)
    write("B.npz", a=array * 1j, b=array)
    assert "B.npz: the archive holds both a.npy and b.npy" in tilewright.error("inspect", "B.npz")


@pytest.mark.parametrize("layout", ["csr", "coo"])
def test_scipy_s_npz_is_explained(tilewright, layout):
    scipy.sparse.save_npz("A.npz", scipy.sparse.eye(3, format=layout))
    assert "scipy.io.mmwrite" in tilewright.error("solve", "A.npz")


def test_arrays_beside_a_matrix_in_text_are_its_companions(tilewright, save):
    with zipfile.ZipFile("A.zip", "w") as archive:
        archive.writestr("cube.npy", saved(np.ones((2, 2, 2))))
        archive.write(save("A.mtx", scipy.sparse.eye(4)))
        archive.writestr("b.npy", saved(np.ones(4)))
    assert tilewright.json("inspect", "A.zip")["entries"] == 4


def test_output_keeps_single_precision_and_can_be_gzipped(tilewright, save):
    array = random_dense(200, 100).astype("f4")
    np.save("B.npy", array)
    result = copy(tilewright, save, "B.npy", 200, "--precision", "single")
    assert_array_equal(result, array, strict=True)
    tilewright("multiply", "I.mtx", "B.npy", "-o", "C.npy.gz")
    with gzip.open("C.npy.gz") as stream:
        assert_array_equal(np.load(stream), array)
    assert "end the name in .npy" in tilewright.error("multiply", "I.mtx", "B.npy", "-o", "C.npz")


REFUSED = {
    "is complex": saved(np.eye(2) * 1j),
    "pickled": saved(np.array([None])),
    "structured": saved(np.zeros(2, "f8,i4")),
    "type is '<U1'": saved(["a"]),
    "3 dimensions, with shape (2, 3, 4)": saved(np.ones((2, 3, 4))),
    "0 dimensions": saved(1.0),
    "after 3 of the 2 x 2 values": saved(np.eye(2))[:-1],
    "more data follows": saved(np.eye(2)) + b"\n",
    "a second array": saved(np.eye(2)) * 2,
    "element [0, 2] is NaN": saved([[1, 1, np.nan], [1, 1, 1]]),
    "element [2, 0] is infinite": saved(np.array([[1, 1, np.inf], [1, 1, 1]]).T),
    "element [1] is infinite": saved([1, -np.inf]),
}


@pytest.mark.parametrize("words", REFUSED)
def test_refusals_name_the_file_and_the_cause(tilewright, words):
    Path("A.npy").write_bytes(REFUSED[words])
    error = tilewright.error("solve", "A.npy")
    assert error.startswith("A.npy: ")
    assert words in error
