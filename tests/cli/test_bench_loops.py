import os
import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest

SMALL_CACHES = ("--cache", "4K,4,64", "--cache", "32K,8,64")
COPY = """\
// sizes: n=40000
// call: n, ARRAY(double, n),
// call: ARRAY(double, n)
void copy(int n, const double *restrict from, double *restrict to) {
    for (int i = 0; i < n; i++)
        to[i] = from[i];
}
"""

needs_valgrind = pytest.mark.skipif(not shutil.which("valgrind"), reason="needs valgrind")


def run(tilewright, suite, *arguments, **options):
    result = tilewright.json("bench", "loops", "--suite", suite, *arguments, **options)
    return result, result["suites"][0]


def drawn(tilewright, *arguments):
    _, suite = run(tilewright, "misses", "--only", "drawn", "--peers", "none", *arguments)
    return [(case["name"], case["levels"][0]["cache"]) for case in suite["cases"]]


@needs_valgrind
def test_predictions_agree_with_cachegrind(tilewright, tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    kernels = ("gemm_dot/n=20/m=64/p=80", "jacobi/N=150", "heat2d/nx=200/ny=60/steps=4")
    _, suite = run(tilewright, "misses", *kernels, *SMALL_CACHES)
    assert len(suite["cases"]) == 3
    for case in suite["cases"]:
        for level in case["levels"]:
            assert level["predicted"] == pytest.approx(level["counted"], rel=0.05), case["name"]
    whole = next(group for group in suite["groups"] if group["group"] == "all")
    errors = sorted(abs(case["levels"][0]["error"]) for case in suite["cases"])
    assert [whole["median"], whole["worst"]] == errors[1:]
    assert not list(tmp_path.iterdir())


@needs_valgrind
def test_a_copy_loop_keeps_its_misses_and_its_counts_are_kept(tilewright):
    Path("copy.c").write_text(COPY)
    arguments = ("copy.c", "--quick", "--keep", "100% kept")
    _, suite = run(tilewright, "misses", *arguments)
    assert suite["cases"][0]["levels"][1]["counted"] == pytest.approx(2 * 40000 / 8, abs=5)
    (kept,) = Path("100% kept").iterdir()
    written = kept.stat().st_mtime_ns
    text = tilewright("bench", "loops", "--suite", "misses", *arguments).stdout
    assert "3% met" in text
    assert kept.stat().st_mtime_ns == written


def test_missing_tools_are_named_and_the_rest_is_done(tilewright):
    result, suite = run(tilewright, "misses", "lu/n=40", env=os.environ | {"PATH": "/nowhere"})
    assert "install the package gcc" in result["peers"]["cc"]
    assert "install the package valgrind" in result["peers"]["valgrind"]
    level = suite["cases"][0]["levels"][0]
    assert (level["predicted"], level["counted"]) == (200, None)


@needs_valgrind
def test_a_kernel_that_fails_is_reported(tilewright):
    Path("copy.c").write_text(COPY.replace("from[i]", "from[(int)to[i]]").replace("ARRAY", "!!"))
    _, suite = run(tilewright, "misses", "copy.c", "--quick")
    assert suite["cases"][0]["note"].startswith("line 6: ")
    assert "error" in suite["skipped"][0]["reason"]


def test_drawn_inputs_follow_the_seed_and_not_the_choice_of_kernels(tilewright):
    Path("copy.c").write_text(COPY)
    alone = drawn(tilewright, "copy.c")
    assert drawn(tilewright, "band_product", "copy.c")[1:] == alone
    assert drawn(tilewright, "copy.c", "--seed", 2) != alone


def test_growth_multiplies_every_size(tilewright):
    _, suite = run(tilewright, "growth", "transpose/rows=30/cols=20")
    accesses = [scaled["accesses"] for scaled in suite["cases"][0]["runs"]]
    assert accesses == pytest.approx([1200, 1200e4, 1200e6])


def test_the_papers_experiment(tilewright):
    kernels = ("seidel_tiled/N=200/STEPS=1", "transpose_tiled/n=40")
    _, suite = run(tilewright, "tiles", *kernels, "--quick", "--report", "tiles.html")
    seidel, transpose = (case["tiles"] for case in suite["cases"])
    assert [tile["footprint_bytes"] for tile in seidel[:2]] == [1024, 9216]
    assert [tile["same_bits"] for tile in seidel] == [False, False, False, True]
    assert [tile["same_bits"] for tile in transpose] == [True, True]
    assert min(seidel, key=lambda tile: tile["seconds"])["measured_best"]
    assert min(seidel, key=lambda tile: tile["predicted_seconds"])["predicted_best"]
    assert len(ElementTree.parse("tiles.html").findall(".//{*}svg")) == 2


SUMS = """\
// sizes: n=30 m=20
// large: n=300 m=200
// call: n, m, ARRAY(double, n * m), ARRAY(double, m)
#include "weight.h"
void sums(int n, int m, double a[restrict n][m], double *restrict y) {
    for (int j = 0; j < m; j++)
        for (int i = 0; i < n; i++)
            y[j] += WEIGHT * a[i][j];
}
"""


def test_rewritten_kernels_race_the_originals(tilewright):
    Path("sums.c").write_text(SUMS)
    Path("weight.h").write_text("#define WEIGHT 0.3\n")
    kernels = ("sums.c/m=90", "normal_product/rows=9/cols=9")
    _, suite = run(tilewright, "rewriting", *kernels, "--peers", "gcc", "--threads", 2, "--quick")
    sums, product = suite["cases"]
    assert sums["name"] == "sums/n=300/m=90"
    assert sums["nests"][0]["changed"]
    assert [rival["variant"] for rival in sums["rivals"]] == ["", "gcc", "gcc openmp"]
    assert all(rival["checked"] for rival in sums["rivals"])
    original, *ours = (rival["seconds"] for rival in sums["rivals"])
    assert [run["ratio"] for run in sums["runs"]] == pytest.approx([original / s for s in ours])
    groups = {group["group"]: group for group in suite["groups"] if group["threads"] == 1}
    ratios = [case["runs"][0]["ratio"] for case in (sums, product)]
    assert groups["all"]["geometric_mean"] == pytest.approx((ratios[0] * ratios[1]) ** 0.5)
    assert groups["reuse"]["geometric_mean"] == pytest.approx(ratios[0])
    assert [name for name, group in groups.items() if "target" in group] == ["reuse"]


def test_other_bits_fail_the_benchmark(tilewright):
    # The rewritten copy lies in a file of another name.
    Path("sums.c").write_text(SUMS.replace("double *restrict y) {", "double *y) { *y = NAME;"))
    Path("weight.h").write_text("#define WEIGHT 3\n#define NAME __FILE__[sizeof __FILE__ - 4]\n")
    arguments = ("sums.c", "--sizes", "small", "--peers", "none", "--threads", 1, "--quick")
    done = tilewright("bench", "loops", "--suite", "rewriting", *arguments, status=1)
    assert "sums/n=30/m=20 is not right: with gcc, its bits differ" in done.stderr


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (("loops", "lux"), "'lux' is neither a C file nor a kernel"),
        (("loops", "lu/m=3"), "as in lu/n=350"),
        (("loops", "lu/n=0"), "does not give sizes of lu"),
        (("loops", "absent.c"), "absent.c: No such file"),
        (("loops", "copy.c"), "copy.c:1: sizes are"),
        (("loops", "--cache", "32K,8,64"), "give --cache twice"),
        (("loops", "--cache", "48K,8,64", "--cache", "1M,8,64"), "a power of two of sets"),
        (("loops", "--keep", "copy.c", "lu"), "cannot keep counts in copy.c"),
        (("lu", "--keep", "here"), "only for bench loops"),
    ],
)
def test_bad_input(tilewright, arguments, words):
    Path("copy.c").write_text(COPY.replace("n=40000", "n=many"))
    assert words in tilewright.error("bench", *arguments)
