"""The tile command: its outputs, its diff and its refusals."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

CORPUS = Path(__file__).parents[2] / "bench/loops/corpus"
COLUMNS = """\
void NAME(int n, double a[restrict n][n], double *restrict y) {
    for (int j = 0; j < n; j++)
        for (int i = 0; i < n; i++)
            y[j] += a[i][j];
}
"""
GATHER = """\
void gather(int n, const int *at, const double *x, double *y) {
    for (int i = 0; i < n; i++)
        y[at[i]] = x[i];
}
"""
FIRST, LAST = COLUMNS.replace("NAME", "first"), COLUMNS.replace("NAME", "last")
SOURCE = FIRST + GATHER + "\n" * 6 + LAST


def files():
    return sorted(path.name for path in Path().iterdir())


@pytest.fixture
def source(tilewright):
    Path("loops.c").write_text(SOURCE)
    return Path("loops.c")


def test_without_an_output_there_is_only_a_report(tilewright, source):
    words = " ".join(tilewright("tile", source).stdout.split())
    assert "loops.c:2:5: changed: in first: " in words
    assert "loops.c:7:5: unchanged: in gather: " in words
    assert "Would change 2 of 3 nests. To get the new code, add -o" in words
    assert "-ffp-contract=off" in words
    assert files() == ["loops.c"]
    assert source.read_text() == SOURCE


def test_every_way_of_output_gives_the_same_file(tilewright, source):
    arguments = ("tile", source, "--function", "last", "--function", "gather", "--param", "n=3000")
    result = tilewright.json(*arguments, "-o", "new.c", "--diff")
    nests = [(nest["function"], nest["line"], nest["changed"]) for nest in result["nests"]]
    assert nests == [("gather", 7, False), ("last", 17, True)]
    assert result["nests"][1]["gain"] > 1
    assert result["diff"].startswith("--- a/loops.c\n+++ b/loops.c\n@@ ")
    new = Path("new.c").read_text()
    assert FIRST + GATHER in new != SOURCE

    piped = tilewright(*arguments, "-o", "-")
    assert piped.stdout == new
    assert "Changed 1 of 2 nests." in piped.stderr

    source.chmod(0o640)
    Path("link.c").symlink_to(source)
    tilewright("tile", "link.c", *arguments[2:], "--in-place")
    assert (source.read_text(), source.stat().st_mode & 0o777) == (new, 0o640)
    assert files() == ["link.c", "loops.c", "new.c"]


def test_a_file_with_nothing_to_gain_stays_as_it_is(tilewright, source):
    source.write_text(GATHER)
    before = source.stat()
    assert tilewright("tile", source, "--in-place", "--diff").stdout == ""
    assert (source.stat().st_ino, source.stat().st_mtime_ns) == (before.st_ino, before.st_mtime_ns)
    tilewright("tile", source, "-o", "new.c")
    assert Path("new.c").read_text() == GATHER


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("far apart.c", SOURCE),
        ("crlf.c", (FIRST + LAST).replace("\n", "\r\n")),
        ('one "line"\t.c', (FIRST + LAST).replace("\n", " ").strip()),
    ],
    ids=["two hunks", "CRLF", "one line without its end"],
)
def test_the_diff_applies(tilewright, name, text):
    tools = [tool for tool in ("patch -p1 -F0", "git apply") if shutil.which(tool.split()[0])]
    if not tools:
        pytest.skip("needs patch or git")
    path = Path("src", name)
    path.parent.mkdir()
    path.write_bytes(text.encode())
    diff = tilewright("tile", path.resolve(), "--diff", "-o", "new.c", encoding=None).stdout
    outside_any_repository = os.environ | {"GIT_CEILING_DIRECTORIES": str(Path.cwd().parent)}
    for tool in tools:
        path.write_bytes(text.encode())
        subprocess.run(tool.split(), input=diff, check=True, env=outside_any_repository)
        assert path.read_bytes() == Path("new.c").read_bytes() != text.encode()


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("loops.c -o loops.c", "give --in-place"),
        ("loops.c -o folder/../loops.c", "give --in-place"),
        ("loops.c -o soft.c", "give --in-place"),
        ("soft.c -o hard.c", "give --in-place"),
        ("loops.c -o new.c --in-place", "not both"),
        ("loops.c -o - --diff", "cannot take both"),
        ("loops.c -o -", "cannot take both"),
        ("loops.c -o absent/new.c", "cannot write it"),
        ("folder --in-place", "needs an ordinary file"),
        ("loops.c --param n=1,2", "one value"),
        ("absent.c -o hard.c", "absent.c"),
        ("loops.c -o new.c --function nowhere", "nowhere"),
        ("loops.c --in-place -- -Dj=+", "loops.c:2"),
    ],
)
def test_bad_input_changes_no_file(tilewright, source, arguments, words):
    Path("folder").mkdir()
    Path("soft.c").symlink_to(source)
    os.link(source, "hard.c")
    before = files()
    message = tilewright("tile", "--json", *arguments.split(), status=2).stderr
    assert words in message
    assert files() == before
    assert Path("hard.c").read_text() == source.read_text() == SOURCE


MAIN = """
#include <stdio.h>
int main(void) {
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++)
            a[i][j] = (float)((i * 7919 + j * 104729) % 1009) / 1009;
    KERNEL();
    return fwrite(a, sizeof a, 1, stdout) != 1;
}
"""


INSULATED = """\
float a[N][N], b[N][N];
void insulated(void) {
    for (int t = 0; t < STEPS; t++) {
        for (int i = 1; i < N - 1; i++)
            for (int j = 1; j < N - 1; j++)
                b[i][j] = (a[i - 1][j] + a[i + 1][j] + a[i][j - 1] + a[i][j + 1]) / 4;
        for (int i = 1; i < N - 1; i++)
            for (int j = 1; j < N - 1; j++)
                a[i][j] = b[i][j];
        for (int k = 1; k < N - 1; k++) {
            a[k][0] = a[k][1];
            a[k][N - 1] = a[k][N - 2];
            a[0][k] = a[1][k];
            a[N - 1][k] = a[N - 2][k];
        }
    }
}
"""


@pytest.mark.parametrize("kernel", ["seidel", "jacobi", "insulated"])
def test_stencils_over_time_are_skewed_and_keep_their_bits(tilewright, kernel):
    loops = INSULATED if kernel == "insulated" else (CORPUS / f"{kernel}.c").read_text()
    Path("old.c").write_text(loops + MAIN)
    flags = ["-DN=701", "-DSTEPS=21", "-DPASSES=21", f"-DKERNEL={kernel}"]
    caches = ("--cache", "32K", "--cache", "256K", "--threads", 2)
    done = tilewright(
        "tile", "old.c", "--json", "--function", kernel, *caches, "-onew.c", "--", *flags
    )
    (nest,) = json.loads(done.stdout)["nests"]
    assert nest["changed"]
    assert "skew" in nest["reason"]

    def output_of(name, *more):
        subprocess.run(["cc", "-O1", "-ffp-contract=off", *flags, *more, name], check=True)
        threads = os.environ | {"OMP_NUM_THREADS": "3", "OMP_WAIT_POLICY": "passive"}
        return subprocess.check_output("./a.out", env=threads)

    assert output_of("old.c") == output_of("new.c") == output_of("new.c", "-fopenmp")
