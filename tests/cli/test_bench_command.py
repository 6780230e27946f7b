import math
import sys
from pathlib import Path

import numpy as np
import pytest
import scipy.sparse

TINY = ("--entries", 9000, "--quick")
WORKER = Path(__file__).parents[2] / "bench/peers/scipy_worker.py"


@pytest.fixture(autouse=True)
def install(tmp_path, monkeypatch):
    """Hides the real peers. Returns a function that installs a shell script as one."""
    folder = tmp_path / "peers"
    folder.mkdir()
    monkeypatch.setenv("TILEWRIGHT_PEERS", str(folder))

    def write(name, script):
        (folder / name).write_text(f"#!/bin/sh\n{script}\n")
        (folder / name).chmod(0o755)

    return write


def bench(tilewright, *arguments, threads=1):
    result = tilewright.json("bench", "sparse", *arguments, *TINY, "--threads", threads)
    return result, {suite["name"]: suite for suite in result["suites"]}


def names(items):
    return [item["name"] for item in items]


def test_every_suite_runs_without_peers_and_names_them(tilewright, tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    result, suites = bench(tilewright, "--only", "mesh-flow,grid7", threads=2)
    assert set(result["peers"].values()) == {"not installed"}
    assert names(suites["generated"]["cases"]) == ["mesh-flow", "grid7"]
    assert names(suites["reading"]["cases"]) == ["mesh-flow.mtx", "mesh-flow.mtx.gz"]
    assert names(suites["solvers"]["cases"]) == [
        "mesh-flow/bicgstab+jacobi",
        "mesh-flow/bicgstab+ilu",
        "grid7/cg+jacobi",
    ]
    for suite in suites.values():
        for case in suite["cases"]:
            assert [run["threads"] for run in case["runs"]] == [1, 2]
            for run in case["runs"]:
                assert 0 < run["seconds_low"] <= run["seconds"] <= run["seconds_high"]
                assert run["limit_share"] > 0
                assert "ratio" not in run
    case = suites["generated"]["cases"][0]
    csr_bytes = 12 * case["entries"] + 4 * (case["rows"] + 1)
    assert case["runs"][0]["size_share"] == pytest.approx(case["runs"][0]["bytes"] / csr_bytes)
    assert [path.name for path in tmp_path.iterdir()] == ["peers"]


@pytest.mark.parametrize("precision", ["double", "single"])
def test_the_scipy_worker_passes_every_check(tilewright, install, precision):
    pytest.importorskip("threadpoolctl")
    install("scipy", f'exec "{sys.executable}" "{WORKER}" "$@"')
    only = "mesh-elastic/*" if precision == "single" else "graph"
    result, suites = bench(tilewright, "--only", only, "--peers", "scipy", "--precision", precision)
    assert result["peers"]["scipy"] == f"SciPy {scipy.__version__}"
    assert result["peers"]["mkl"] == "left out"
    for suite in (suite for suite in suites.values() if suite["cases"]):
        runs = [case["runs"][0] for case in suite["cases"]]
        ratios = [run["fastest_peer"]["seconds"] / run["seconds"] for run in runs]
        mean = math.prod(ratios) ** (1 / len(ratios))
        assert suite["groups"][0]["geometric_mean"] == pytest.approx(mean)


def test_a_fast_but_wrong_peer_is_named_and_not_counted(tilewright, install):
    install("eigen", "echo Eigen 0; while read -r _; do echo 0; done")
    install("mkl", r"printf 'bad \033[2J licence\n' >&2; exit 3")
    arguments = ("--suite", "generated", "--only", "graph", "--peers", "eigen,mkl")
    case = bench(tilewright, *arguments)[1]["generated"]["cases"][0]
    states = {rival["name"]: rival["state"] for rival in case["rivals"]}
    assert states == {"mkl": "failed", "eigen": "wrong", "tilewright": "timed"}
    assert "ratio" not in case["runs"][0]
    text = tilewright("bench", "sparse", *arguments, *TINY).stdout
    assert "eigen csr, on 1: row 1 of the product" in text
    assert "exit status 3: bad " in text
    assert "\033" not in text


def test_a_folder_skips_what_a_named_file_is_refused_for(tilewright, save):
    Path("all").mkdir()
    wide = scipy.sparse.random_array((30, 50), density=0.2, random_state=1)
    save("all/complex.mtx", wide * 1j)
    save("all/dense.mtx", np.ones((2, 2)))
    save("all/wide.mtx", wide)
    _, suites = bench(tilewright, "all", "--only", "complex,dense,wide")
    assert names(suites["files"]["cases"]) == ["wide"]
    assert suites["files"]["cases"][0]["entries"] == wide.nnz
    assert names(suites["files"]["skipped"]) == ["complex", "dense"]
    assert "complex" in suites["files"]["skipped"][0]["reason"].removeprefix("all/complex")
    assert "not square" in suites["solvers"]["skipped"][2]["reason"]
    assert names(suites["reading"]["cases"]) == ["wide.mtx"]
    assert "all/complex.mtx" in tilewright.error("bench", "sparse", "all/complex.mtx")


def test_the_halves_share_out_the_inputs(tilewright):
    halves = [
        set(
            names(
                bench(tilewright, "--suite", "generated", "--only", half)[1]["generated"]["cases"]
            )
        )
        for half in ("half-a", "half-b")
    ]
    assert len(halves[0]) == len(halves[1]) == 5
    assert not halves[0] & halves[1]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["spars"], "sparse"),
        (["sparse", "--peers", "mkl,egien"], "no peer 'egien'"),
        (["sparse", "--suite", "solver"], "no suite 'solver'"),
        (["sparse", "--only", "torus"], "no such input"),
        (["sparse", "--suite", "files"], "no such input"),
        (["sparse", "nowhere.mtx"], "nowhere.mtx: No such file"),
        (["sparse", "--entries", 10**12], "--entries"),
    ],
)
def test_bad_usage_is_refused(tilewright, arguments, words):
    assert words in tilewright.error("bench", *arguments)
