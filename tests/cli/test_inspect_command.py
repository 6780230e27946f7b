"""tilewright inspect, against NumPy and the published table of format sizes."""

import re
from pathlib import Path

import numpy as np
import pytest
import scipy.sparse
from PIL import Image
from samples import COORDINATE, DATA, collection_file, laplacian, needs_data, random_sparse

# Table 2 of Brinkers (2008), in MiB: CRS, PCRS, BCRS 2x2, BCOO 4x4, CBCOO.
PUBLISHED = {
    "memplus": [1.03, 0.79, 1.00, 1.99, 0.60],
    "pwt": [1.52, 1.16, 1.84, 3.34, 0.90],
    "finan512_pattern": [2.85, 2.07, 3.49, 8.79, 1.82],
    "vibrobox_pattern": [1.40, 1.15, 1.94, 3.56, 0.89],
}


@needs_data
@pytest.mark.parametrize("name", PUBLISHED)
def test_published_sizes(tilewright, name):
    result = tilewright.json("inspect", collection_file(name), "--precision=single", "--as-stored")
    sizes = [result["bytes"][key] for key in ("crs", "pcrs", "bcrs2x2", "bcoo4x4", "cbcoo")]
    assert [round(size / 2**20, 2) for size in sizes] == PUBLISHED[name]


@pytest.mark.parametrize(("precision", "value"), [("double", 8), ("single", 4)])
def test_sizes_follow_their_definitions(tilewright, save, precision, value):
    a = scipy.sparse.block_diag([random_sparse(701, 1303, 0.001), random_sparse(600, 90)], "coo")

    def squares(side):
        return len(set(zip(a.row // side, a.col // side, strict=True)))

    sizes = tilewright.json("inspect", save("A.mtx", a), "--precision", precision)["bytes"]
    assert sizes.pop("tuned") > a.nnz * value
    assert sizes == {
        "coo": a.nnz * (value + 8),
        "crs": a.nnz * (value + 4) + 4 * (a.shape[0] + 1),
        "pcrs": a.nnz * (value + 1) + 522 * squares(256),
        "bcrs2x2": squares(2) * (4 * value + 1) + 522 * squares(512),
        "bcoo4x4": squares(4) * (16 * value + 2) + 8 * squares(1024),
        "cbcoo": a.nnz * value + 4 * squares(4) + 8 * squares(1024),
    }


@pytest.mark.parametrize(
    ("rows", "cols", "density"), [(60, 60, 0.03), (60, 60, 0.5), (30, 70, 0.1), (70, 30, 0.1)]
)
def test_structure(tilewright, save, rows, cols, density):
    a = random_sparse(rows, cols, density)
    dense, places = a.toarray(), set(zip(a.row, a.col, strict=True))
    lengths, diagonal = (dense != 0).sum(axis=1), dense.diagonal()
    others = abs(dense - np.eye(rows, cols) * dense).sum(axis=1)[: len(diagonal)]
    result = tilewright.json("inspect", save("A.mtx", a))
    assert (result["rows"], result["cols"], result["entries"]) == (rows, cols, a.nnz)
    assert sum(use["entries"] for use in result["encodings"].values()) == a.nnz
    assert result["structure"] == pytest.approx(
        {
            "shortest_row": lengths.min(),
            "mean_row": lengths.mean(),
            "longest_row": lengths.max(),
            "empty_rows": sum(lengths == 0),
            "empty_cols": sum(~dense.any(axis=0)),
            "lower_bandwidth": max(a.row - a.col),
            "upper_bandwidth": max(a.col - a.row),
            "pattern_symmetry": np.mean([(j, i) in places for i, j in places if i != j]),
            "nonzero_diagonal": sum(diagonal != 0),
            "positive_diagonal": sum(diagonal > 0),
            "dominant_rows": sum((diagonal != 0) & (abs(diagonal) >= others)),
            "smallest": abs(a.data).min(),
            "largest": abs(a.data).max(),
            "stored_zeros": 0,
            "not_finite": 0,
            "duplicates": 0,
        }
    )


def test_odd_values_are_counted(tilewright):
    Path("A.mtx").write_text(f"{COORDINATE}3 3 5\n1 1 nan\n2 2 inf\n3 3 0\n1 2 1\n1 2 2\n")
    text = tilewright("inspect", "A.mtx").stdout
    assert "from 3 to 3; 1 stored zero; 2 are NaN or Inf; 1 duplicate summed" in text


def test_as_stored_keeps_the_triangle(tilewright, save):
    a = laplacian(5)
    whole = tilewright.json("inspect", save("A.mtx", a, "symmetric"))
    stored = tilewright.json("inspect", "A.mtx", "--as-stored")
    assert (whole["entries"], whole["symmetric"]) == (a.nnz, True)
    assert (stored["entries"], stored["symmetric"]) == (scipy.sparse.tril(a).nnz, False)


def test_named_encoding_is_used(tilewright, save):
    result = tilewright.json("inspect", save("A.mtx", laplacian(20)), "--encoding", "cbcoo")
    assert result["encodings"]["cbcoo"]["entries"] > result["entries"] / 2


def test_terminal_plot_has_a_dot_for_each_entry(tilewright, save):
    a = random_sparse(12, 20, density=0.2)
    lines = re.findall("│(.*)│", tilewright("inspect", save("A.mtx", a)).stdout)
    codes = np.array([[ord(cell) - 0x2800 for cell in line.replace(" ", "⠀")] for line in lines])
    # Unicode numbers the dots 1 2 3 7 down the left of a cell, and 4 5 6 8 down the right.
    dots = np.kron(codes, np.ones((4, 2), int)) >> np.tile(
        [[0, 3], [1, 4], [2, 5], [6, 7]], (3, 10)
    )
    np.testing.assert_array_equal(dots & 1, a.toarray() != 0)


def test_picture_has_a_square_for_each_entry(tilewright, save):
    a = random_sparse(100, 256)
    tilewright("inspect", save("A.mtx", a), "--spy", "A.png")
    inked = np.asarray(Image.open("A.png").convert("L"))[1:-1, 1:-1] < 255
    np.testing.assert_array_equal(inked, np.kron(a.toarray() != 0, np.ones((4, 4), bool)))


def test_picture_of_a_large_matrix_is_darker_where_denser(tilewright):
    Path("A.mtx").write_text(f"{COORDINATE}9000 9000 4\n1 1 1\n1 2 1\n2 1 1\n9000 9000 1\n")
    tilewright("inspect", "A.mtx", "--spy", "A.png")
    grey = np.asarray(Image.open("A.png").convert("L"))[1:-1, 1:-1]
    assert grey.shape == (1024, 1024)
    assert grey[0, 0] < grey[-1, -1] < grey[0, -1] == 255


@pytest.mark.parametrize("shape", ["0 0", "0 5", "5 0", "3 4"])
def test_matrix_without_entries(tilewright, shape):
    Path("A.mtx").write_text(f"{COORDINATE}{shape} 0\n")
    assert tilewright.json("inspect", "A.mtx", "--spy", "A.png")["entries"] == 0
    assert "nan" not in tilewright("inspect", "A.mtx").stdout


@needs_data
def test_every_spelling_of_a_file(tilewright):
    for path in (DATA / "formats").glob("*.*"):
        if "hermitian" in path.name:
            assert "complex" in tilewright.error("inspect", path)
        elif path.suffix != ".tsv":
            assert "tuned" in tilewright("inspect", path).stdout
