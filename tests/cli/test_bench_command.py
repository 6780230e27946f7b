import math
import sys
from pathlib import Path

import numpy as np
import pytest
import scipy.sparse
from winds import write_winds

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


def built_worker(tilewright, name):
    worker = tilewright.path.parents[1] / "tests" / name
    if not worker.exists():
        pytest.skip("the build has no tests")
    return worker


def quickly(tilewright, *arguments, threads=1):
    result = tilewright.json("bench", *arguments, "--quick", "--threads", threads)
    return result, {suite["name"]: suite for suite in result["suites"]}


def bench(tilewright, *arguments, threads=1):
    return quickly(tilewright, "sparse", *arguments, *TINY, threads=threads)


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


def test_a_given_shape_runs_in_the_suite_of_its_size(tilewright):
    shapes = ("5x6x7/beta1/TN", "300x2x3", "65x3x3")
    result, suites = quickly(tilewright, "gemm", *shapes, threads=2)
    assert {name: names(suite["cases"]) for name, suite in suites.items()} == {
        "small": ["5x6x7/TN/beta1"],
        "skinny": ["300x2x3"],
        "medium": ["65x3x3"],
        "large": [],
    }
    assert result["peers"]["openblas"] == "not installed"
    runs = suites["small"]["cases"][0]["runs"]
    assert [run["threads"] for run in runs] == [1, 2]
    assert runs[0]["flops"] * runs[0]["seconds"] == pytest.approx(2 * 5 * 6 * 7)
    assert "ratio" not in runs[0]


def test_the_seed_draws_the_extra_shapes(tilewright):
    def drawn(seed):
        arguments = ("--suite", "small", "--only", "drawn", "--seed", seed)
        return names(quickly(tilewright, "lu", *arguments)[1]["small"]["cases"])

    first, second = drawn(1), drawn(2)
    assert first != second
    assert all(8 <= int(side) <= 256 for name in first + second for side in name.split("x"))


@pytest.mark.parametrize(
    "arguments",
    [
        ("gemm", "5x6x7/TN/ld8", "6x7x5/NT/beta1"),
        ("gemm", "5x6x7/TT/beta1", "--precision", "single"),
        ("lu", "9x7/ld16", "--precision", "single"),
        ("lu", "9/ld16", "--suite", "small,solve,mixed"),
    ],
)
def test_the_blas_worker_and_our_own_blas_names_pass_every_check(tilewright, install, arguments):
    install("openblas", f'exec "{built_worker(tilewright, "blas_worker")}" "$@"')
    suites = quickly(tilewright, *arguments, "--peers", "openblas")[1]
    for case in (case for suite in suites.values() for case in suite["cases"]):
        *variants, by_blas, ours = (rival["seconds"] for rival in case["rivals"])
        peer = case["runs"][0]["fastest_peer"]["seconds"]
        assert len(variants) == 2
        assert peer in variants
        assert case["runs"][0]["ratio"] == pytest.approx(peer / ours)
        assert case["runs"][0]["blas_ratio"] == pytest.approx(peer / by_blas)


def test_the_solves_skip_what_they_cannot_take(tilewright):
    suites = quickly(tilewright, "lu", "9", "9x7", "--suite", "solve", "--precision", "single")[1]
    reasons = [item["reason"] for item in suites["solve"]["skipped"]]
    assert reasons == ["this suite solves to double accuracy", "it is not square"]


def test_a_shape_beyond_the_memory_is_refused(tilewright):
    assert "not enough memory" in tilewright.error("bench", "gemm", 10**8, status=1)


def test_a_stencil_is_rated_by_the_points_that_it_updates(tilewright):
    grids = ("wave/20x19x18/steps3", "heat3d/9x10x11/periodic/steps2", "fdtd/100000")
    result, suites = quickly(tilewright, "stencil", *grids, threads=2)
    assert result["peers"] == {"plain": "not installed", "devito": "not installed"}
    assert "not enough memory" in suites["large"]["skipped"][0]["reason"]
    wave, heat = suites["cached"]["cases"]
    for case, updates in [(wave, 12 * 11 * 10 * 3), (heat, 9 * 10 * 11 * 2)]:
        assert [run["threads"] for run in case["runs"]] == [1, 2]
        for run in case["runs"]:
            assert run["points_per_second"] * run["seconds"] == pytest.approx(updates)
            moved = run["effective_bytes_per_second"] * run["seconds"]
            assert moved == pytest.approx(updates * 16)  # four floats, or two doubles
            assert run["packed_time"] > 0
            assert "plain_ratio" not in run


def test_the_plain_worker_passes_every_check(tilewright, install):
    install("plain", f'exec "{built_worker(tilewright, "plain_worker")}" "$@"')
    sizes = ("heat2d/131x90", "heat3d/9x10x11/periodic", "wave/12x13x15", "fdtd/9", "transport/9")
    suites = quickly(tilewright, "stencil", *(f"{size}/steps3" for size in sizes))[1]
    assert len(suites["cached"]["cases"]) == len(sizes)
    for case in suites["cached"]["cases"]:
        states = {rival["state"] for rival in case["rivals"] if rival["name"] == "plain"}
        assert states <= {"timed", "outpaced"}
        run = case["runs"][0]
        assert run["plain_ratio"] == pytest.approx(run["fastest_peer"]["seconds"] / run["seconds"])


def test_each_stencil_peer_keeps_its_turns_and_has_its_own_target(tilewright, install):
    worker = built_worker(tilewright, "plain_worker")

    def claiming(seconds):
        """A right result, with every time replaced."""
        return f"""mkfifo $$.in $$.out
            "{worker}" "$@" <$$.in >$$.out &
            exec 3>$$.in 4<$$.out
            read -r version <&4 && echo "$version"
            while read -r runs && echo $runs >&3 && read -r _ <&4; do
                echo $((runs * {seconds}))
            done"""

    install("plain", claiming(10))
    install("devito", claiming(100))
    suites = quickly(tilewright, "stencil", "heat2d/9/steps1", "--suite", "large")[1]
    case = suites["large"]["cases"][0]
    assert {rival["state"] for rival in case["rivals"]} == {"timed"}
    goals = {group["figure"]: group for group in suites["large"]["groups"]}
    ours = case["runs"][0]["seconds"]
    for figure, seconds, target in [("plain_ratio", 10, 3), ("devito_ratio", 100, 2)]:
        assert goals[figure]["geometric_mean"] == pytest.approx(seconds / ours)
        assert goals[figure]["target"] == target


def test_verbose_shows_the_plan_of_a_stencil(tilewright):
    arguments = ("bench", "stencil", "fdtd/9/steps1", "--quick", "--threads", 1)
    assert "magnetic" in tilewright(*arguments, "--verbose").stdout
    assert "magnetic" not in tilewright(*arguments).stdout


def test_leapfrog_and_the_plain_loop_pass_one_check(tilewright, install):
    worker = built_worker(tilewright, "plain_worker")
    install("plain", f'exec "{worker}" "$@"')
    install("devito", f'exec "{worker}" boundary=fixed "$@"')
    grids = ("gyres/19x9x5/steps4", "gyres/12x11x3/periodic/steps3")
    walled, periodic = quickly(tilewright, "transport", *grids)[1]["cached"]["cases"]
    for case, updates in [(walled, 19 * 9 * 5 * 4), (periodic, 12 * 11 * 3 * 3)]:
        run = case["runs"][0]
        assert run["cells_per_second"] * run["seconds"] == pytest.approx(updates)
        assert run["plain_ratio"] > 0
        assert 0 < run["limit_share"] < 1
    assert "devito_ratio" in walled["runs"][0]
    assert [r["state"] for r in periodic["rivals"] if r["name"] == "devito"] == ["wrong"]


def test_a_peer_turns_the_same_sphere_and_has_its_error_shown(tilewright, install):
    upwind = Path(__file__).parent / "upwind_worker.py"
    install("pympdata", f'PYTHONPATH="{WORKER.parent}" exec "{sys.executable}" -B "{upwind}" "$@"')
    suites = quickly(tilewright, "transport", "sphere/12/published")[1]
    run = suites["default"]["cases"][0]["runs"][0]
    for scheme, rival in [("ppm", run), ("upwind", run["fastest_peer"])]:
        own = tilewright.json("transport", "--case", "sphere", "--size", 12, "--scheme", scheme)
        assert rival["steps"] == own["steps"]
        # The peer's steps are all equal, whereas our last one is cut to fit.
        assert rival["error"] == pytest.approx(own["l2_error"], rel=1e-4)
    assert run["error_ratio"] == pytest.approx(run["peer_error"] / run["error"])
    assert run["error_ratio"] > 1


def test_a_day_is_split_into_its_phases(tilewright):
    winds = write_winds("winds.nc", speeds=(20, 30), hours=(0, 2))
    suites = quickly(tilewright, "transport", winds, "global/12x9x2/leapfrog", "shapes/16")[1]
    assert names(suites["default"]["cases"]) == ["shapes/16"]
    runs = {case["name"]: case["runs"][0] for case in suites["day"]["cases"]}
    hours = {name: run["hours"] for name, run in runs.items()}
    assert hours == {"global/12x9x2/leapfrog": 24, "files/ppm": 2, "files/leapfrog": 2}
    run = runs["files/ppm"]
    phases = [run[f"{phase}_seconds"] for phase in ("reading", "preparing", "stepping")]
    assert min(phases) > 0
    assert sum(phases) <= run["seconds"]
    assert run["overhead"] == pytest.approx(1 - phases[2] / run["seconds"])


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
        (["gemm", "8", "8x8"], "'8x8' is not a shape"),
        (["gemm", "--only", "9x9"], "no such input"),
        (["gemm", "--renumber", "never"], "only for bench sparse"),
        (["lu", "--peers", "blis"], "no peer 'blis'"),
        (["stencil", "wave/20", "wave/20x20"], "'wave/20x20' is not a grid"),
        (["stencil", "--only", "maxwell"], "no such input"),
        (["stencil", "--precision", "single"], "each scheme has its own"),
        (["stencil", "--entries", 9], "only for bench sparse"),
        (["transport", "sphere/20", "shapes/20/published"], "'shapes/20/published' is not a"),
        (["transport", "nowhere.nc"], "'nowhere.nc' is not a wind file"),
        (["transport", __file__], "test_bench_command.py"),
        (["transport", "--precision", "single"], "which is in double"),
    ],
)
def test_bad_usage_is_refused(tilewright, arguments, words):
    assert words in tilewright.error("bench", *arguments)
