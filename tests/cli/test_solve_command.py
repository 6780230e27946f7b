"""tilewright solve, with every residual recomputed in SciPy."""

import re
from pathlib import Path

import numpy as np
import pytest
import scipy.io
import scipy.sparse
from samples import (
    ARRAY,
    COORDINATE,
    DATA,
    collection,
    collection_file,
    convection,
    laplacian,
    needs_data,
    random_dense,
    random_sparse,
)

# Files without values are left out: filled with ones, they need not be nonsingular.
SQUARE = [
    row["name"]
    for row in collection()
    if row["rows"] == row["cols"] and row["field"] in ("real", "integer")
]


def residual(a, b=None):
    """The largest relative residual among the columns of x.mtx."""
    b = a @ np.ones((a.shape[1], 1)) if b is None else b
    x = scipy.io.mmread("x.mtx")
    assert x.shape == b.shape
    return max(np.linalg.norm(b - a @ x, axis=0) / np.linalg.norm(b, axis=0))


@needs_data
@pytest.mark.parametrize("name", SQUARE)
def test_collection_matrix_is_solved(tilewright, name):
    result = tilewright.json("solve", collection_file(name), "-o", "x.mtx")
    assert result["residual"] <= 1e-8
    recomputed = residual(scipy.io.mmread(collection_file(name)))
    assert recomputed == pytest.approx(result["residual"], rel=0.01, abs=1e-11)


@needs_data
@pytest.mark.parametrize("name", ["arc130.rua", "bcsstk01.rsa", "bcsstk01.rb", "mahindas.rua"])
def test_harwell_boeing_file_is_solved(tilewright, name):
    assert tilewright.json("solve", DATA / "formats" / name)["residual"] <= 1e-8


@needs_data
def test_complex_matrix_is_refused(tilewright):
    assert "complex" in tilewright.error("solve", collection_file("mplate"))


def test_report_names_method_residual_time_and_limit(tilewright, save):
    a = laplacian(20)
    result = tilewright.json("solve", save("A.mtx", a, "symmetric"), "-o", "x.mtx")
    assert result["method"] == result["attempts"][-1]["method"] == "cg"
    assert result["iterations"] > 0
    assert result["seconds"] > 0
    assert result["residual"] == pytest.approx(residual(a), rel=1e-3)
    assert result["distance_from_ones"] == abs(scipy.io.mmread("x.mtx") - 1).max()
    product = result["product"]
    assert product["flops"] == pytest.approx(2 * a.nnz / product["seconds"])
    assert product["bytes"] == tilewright.json("inspect", "A.mtx")["bytes"]["tuned"] + 2 * 8 * 400
    assert product["share_of_limit"] == pytest.approx(product["limit_seconds"] / product["seconds"])
    text = tilewright("solve", "A.mtx").stdout
    assert re.search(rf"Method +cg.*, {result['iterations']} iterations", text)
    assert re.search(rf"Residual +{result['residual']:.2e}", text)
    assert re.search(r"solving, after .* reading and .* building", text)
    assert re.search(r"% of this machine's limit, the (\w+ bandwidth|FMA peak) of", text)


@pytest.mark.parametrize(
    ("method", "preconditioner", "make"),
    [
        ("cg", "none", laplacian),
        ("cg", "ic", laplacian),
        ("minres", "jacobi", laplacian),
        ("bicgstab", "jacobi", convection),
        ("gmres", "ilu", convection),
    ],
)
def test_chosen_method_is_used(tilewright, save, method, preconditioner, make):
    a = make(12)
    choice = ["--method", method, "--preconditioner", preconditioner, "--tol", 1e-11]
    result = tilewright.json("solve", save("A.mtx", a), *choice, "-o", "x.mtx")
    assert (result["method"], result["preconditioner"]) == (method, preconditioner)
    assert residual(a) <= 1e-11


@pytest.mark.parametrize("columns", [1, 3])
@pytest.mark.parametrize("sparse", [False, True])
def test_right_hand_sides(tilewright, save, columns, sparse):
    a, b = convection(8), random_sparse(64, columns, density=0.3)
    files = save("A.mtx", a), save("B.mtx", b if sparse else b.toarray())
    result = tilewright.json("solve", *files, "-o", "x.mtx")
    assert result["right_hand_sides"] == columns
    assert result["residual"] == pytest.approx(residual(a, b.toarray()), rel=1e-3, abs=1e-14)
    assert result["residual"] <= 1e-8


def test_vector_file_as_right_hand_side(tilewright, save):
    Path("b.mtx").write_text("%%MatrixMarket vector coordinate real general\n4 2\n1 3\n4 -1\n")
    tilewright("solve", save("A.mtx", laplacian(2)), "b.mtx", "-o", "x.mtx")
    assert residual(laplacian(2), np.array([[3.0], [0], [0], [-1]])) <= 1e-8


def test_zero_right_hand_side_gives_zero(tilewright, save):
    files = save("A.mtx", laplacian(3)), save("b.mtx", np.zeros((9, 1)))
    assert tilewright.json("solve", *files, "-o", "x.mtx")["residual"] == 0
    assert not scipy.io.mmread("x.mtx").any()


def test_default_right_hand_side_that_is_zero_or_overflows(tilewright, save):
    save("A.mtx", scipy.sparse.coo_matrix([[1, -1], [-1, 1]]))
    assert "A is singular" in tilewright("solve", "A.mtx").stdout
    save("A.mtx", np.array([[1, 0], [1e308, 1e308]]))
    assert "overflows in row 2" in tilewright.error("solve", "A.mtx")


def test_identity(tilewright, save):
    result = tilewright.json("solve", save("A.mtx", scipy.sparse.eye(5)))
    assert result["residual"] <= 1e-15


def test_single_precision(tilewright, save):
    a = convection(10)
    result = tilewright.json("solve", save("A.mtx", a), "--precision", "single", "-o", "x.mtx")
    assert result["residual"] == pytest.approx(residual(a), rel=1e-6)
    assert result["residual"] <= result["tolerance"] == 1e-5


@pytest.mark.parametrize("wrap", [np.array, scipy.sparse.coo_matrix])
def test_single_precision_is_judged_by_the_system_as_given(tilewright, save, wrap):
    # Rounded, this is 1 x = 1, which x = 1 solves with no residual at all.
    files = save("A.mtx", wrap([[1 + 1e-8]])), save("b.mtx", np.array([[1.0]]))
    error = tilewright.error("solve", *files, "--precision", "single", "--tol", 1e-9, status=1)
    assert "use --precision double" in error


def test_thread_count_changes_no_bit(tilewright, save):
    save("A.mtx", convection(150))
    for threads in (1, 3):
        tilewright("solve", "A.mtx", "--threads", threads, "-o", f"x{threads}.mtx")
    assert Path("x1.mtx").read_bytes() == Path("x3.mtx").read_bytes()


def test_demo(tilewright):
    result = tilewright.json("solve", "--demo", "--tol", 1e-3)
    assert result["entries"] > 1e6
    assert 0 < result["residual"] <= 1e-3


def test_unconverged_solve_leaves_an_earlier_output_alone(tilewright, save):
    Path("x.mtx").write_text("earlier")
    line = ["solve", save("A.mtx", laplacian(30)), "--method", "cg", "--max-iterations", 2]
    result = tilewright.json(*line, "-o", "x.mtx", status=1)
    assert (result["status"], result["iterations"], result["output"]) == ("not_converged", 2, None)
    assert result["residual"] > 1e-8
    assert re.search("Tried +cg", tilewright(*line, status=1).stdout)
    assert Path("x.mtx").read_text() == "earlier"
    assert sorted(path.name for path in Path().iterdir()) == ["A.mtx", "x.mtx"]


def test_singular_system_names_the_column_that_failed(tilewright, save):
    a = scipy.sparse.coo_matrix([[1.0, 2.0], [2.0, 4.0]])
    b = np.array([[1.0, 1.0], [2.0, 0.0]])
    error = tilewright.error("solve", save("A.mtx", a), save("B.mtx", b), status=1)
    assert re.match("column 2: .*singular", error)


@pytest.mark.parametrize("value", ["nan", "inf", "-inf"])
def test_non_finite_values_are_refused_with_file_and_line(tilewright, save, value):
    Path("bad.mtx").write_text(f"{COORDINATE}2 2 2\n1 1 1\n2 2 {value}\n")
    assert re.search(r"bad.mtx\D+4\b", tilewright.error("solve", "bad.mtx"))
    Path("b.mtx").write_text(f"{ARRAY}2 1\n{value}\n1\n")
    assert re.search(r"b.mtx\D+3\b", tilewright.error("solve", save("A.mtx", np.eye(2)), "b.mtx"))


def test_shapes_that_do_not_fit_are_refused(tilewright, save):
    save("A.mtx", laplacian(2))
    save("B.mtx", random_dense(3, 2))
    assert "B.mtx is 3 x 2, but solve needs a square" in tilewright.error("solve", "B.mtx")
    assert "B.mtx is 3 x 2, but it must have 4 rows" in tilewright.error("solve", "A.mtx", "B.mtx")
    Path("B.mtx").write_text(f"{ARRAY}4 0\n")
    assert "no columns" in tilewright.error("solve", "A.mtx", "B.mtx")


def test_right_hand_side_too_large_to_hold_is_refused(tilewright, save):
    Path("B.mtx").write_text(f"{COORDINATE}10000 10000000 1\n1 1 1\n")
    assert "B.mtx" in tilewright.error("solve", save("A.mtx", scipy.sparse.eye(10000)), "B.mtx")


def test_values_beyond_single_precision_are_refused(tilewright, save):
    error = tilewright.error("solve", save("A.mtx", np.eye(2) * 1e60), "--precision", "single")
    assert error == "A.mtx: 1e+60 is too large for single precision"
    error = tilewright.error("solve", save("A.mtx", np.eye(2) * 1e-60), "--precision", "single")
    assert "A.mtx: every value is too small for single precision" in error


def test_bad_output_is_refused_before_reading(tilewright):
    assert "nowhere/x.mtx: cannot write" in tilewright.error("solve", "A", "-o", "nowhere/x.mtx")
    assert "Is a directory" in tilewright.error("solve", "A", "-o", ".")


def test_output_never_replaces_an_input(tilewright, save):
    before = Path(save("A.mtx", laplacian(2))).read_bytes()
    Path("link.mtx").symlink_to("A.mtx")
    assert "is an input too" in tilewright.error("solve", "A.mtx", "-o", "link.mtx")
    assert Path("A.mtx").read_bytes() == before


def test_dash_sends_the_solution_down_a_pipe(tilewright, save):
    done = tilewright("solve", save("A.mtx", laplacian(3)), "-o", "-")
    Path("x.mtx").write_text(done.stdout)
    assert residual(laplacian(3)) <= 1e-8
    assert "Residual" in done.stderr
    assert "cannot take both" in tilewright.error("solve", "A.mtx", "-o", "-")
