"""What all commands share: help, options, errors, JSON and the terminal."""

import os
import pty
import re
import shlex
import subprocess
from pathlib import Path

import numpy as np
import pytest
from samples import laplacian, random_dense

COMMANDS = ["solve", "multiply", "inspect", "machine"]


def test_version(tilewright):
    version = tilewright.json("--version")["version"]
    assert re.fullmatch(r"\d+\.\d+\.\d+", version)
    assert tilewright("--version").stdout == f"tilewright {version}\n"


def test_overview_lists_the_commands(tilewright):
    overview = tilewright("--help").stdout
    assert all(f"\n  {command} " in overview for command in COMMANDS)
    assert tilewright("help").stdout == overview
    assert tilewright(status=2).stderr == overview


@pytest.mark.parametrize("command", COMMANDS)
def test_help_fits_a_terminal_and_its_examples_run(tilewright, save, command):
    page = tilewright(command, "--help").stdout
    assert page == tilewright("help", command).stdout == tilewright(command, "-x", "-h").stdout
    assert "--threads N" in page
    assert "--json" in page
    assert max(map(len, page.splitlines())) <= 80
    save("A.mtx", laplacian(4))
    subprocess.run(["gzip", "--keep", "A.mtx"], check=True)
    for name in ["b.mtx", "B.mtx", "x.mtx"]:
        save(name, random_dense(16, 1))
    for name in ["A.npy", "B.npy"]:
        np.save(name, random_dense(4, 4))
    examples = page.split("Examples:\n")[1].splitlines()
    assert examples
    for example in examples:
        if "--demo" not in example:
            tilewright(*shlex.split(example)[1:])


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("slove A", "did you mean 'solve'?"),
        ("A.mtx", "must be a command (solve, "),
        ("--threads 2 machine", "must be a command"),
        ("solve A --tolerance 1e-3", "did you mean '--tol'?"),
        ("solve A --mehtod=cg", "no option '--mehtod'; did you mean '--method'?"),
        ("solve A --max-iter 3", "did you mean '--max-iterations'?"),
        ("solve A --prec single", "no option '--prec'"),
        ("solve A -tol 1e-3", "did you mean '--tol'?"),
        ("solve A -q", "no option '-q'"),
        ("solve A --method gmers", "did you mean 'gmres'?"),
        ("solve A --method CG", "did you mean 'cg'?"),
        ("solve A --preconditioner user", "takes auto, none, jacobi, ic or ilu, not 'user'"),
        ("solve A --precision half", "takes double or single, not 'half'"),
        ("solve A --tol 1", "--tol must be below 1"),
        ("solve A --method direct --preconditioner ic", "takes no preconditioner"),
        ("solve A -o", "--output needs a value"),
        ("solve A -o ''", "--output needs a value"),
        ("solve A --demo=yes", "--demo takes no value"),
        ("solve A --demo", "takes no files"),
        ("solve", "needs a matrix file"),
        ("solve A B C", "'C' is one argument too many"),
        ("multiply A", "too few arguments"),
        ("machine --threads 257", "from 1 to 256, not '257'"),
    ],
)
def test_usage_errors_say_what_to_do(tilewright, line, words):
    assert words in tilewright.error(*shlex.split(line))


@pytest.mark.parametrize("value", ["0", "-1", "1,5", "1e-8x", "nan", "inf", "1e999", "tight"])
def test_tolerance_is_strict(tilewright, value):
    assert f"not '{value}'" in tilewright.error("solve", "A", "--tol", value)


@pytest.mark.parametrize("value", ["0", "-1", "2.5", "1e3", " 2", "9" * 30, "many"])
def test_counts_are_strict(tilewright, value):
    assert f"not '{value}'" in tilewright.error("solve", "A", "--max-iterations", value)


def test_option_at_the_end_lacks_its_value(tilewright):
    assert "needs a value: auto, cg" in tilewright("solve", "A", "--method", status=2).stderr


def test_two_dashes_end_the_options(tilewright, save):
    Path(save("A.mtx", laplacian(3))).rename("--help")
    assert "9 x 9" in tilewright("inspect", "--", "--help").stdout


def test_dash_reads_a_pipe(tilewright, save):
    text = Path(save("A.mtx", laplacian(3))).read_text()
    assert tilewright.json("inspect", "-", input=text)["rows"] == 9


def test_missing_file_is_named(tilewright):
    assert re.search("absent.mtx.*No such file", tilewright.error("inspect", "absent.mtx"))


def test_file_names_stay_text(tilewright, save):
    name = "é".encode() + b"\xff\x1b[2J\n%s.mtx"
    spelt = r"é\xff\x1b[2J\x0a%s.mtx"
    assert spelt in tilewright.error("inspect", name)
    Path(save("A.mtx", laplacian(3))).rename(os.fsdecode(name))
    assert tilewright.json("solve", name)["matrix"] == spelt
    assert spelt in tilewright("inspect", name).stdout


@pytest.mark.parametrize("line", ["--help", "inspect A.mtx", "solve A.mtx --json"])
def test_failed_write_to_standard_output_is_an_error(tilewright, save, line):
    save("A.mtx", laplacian(3))
    with Path("/dev/full").open("w") as full:
        done = tilewright(*line.split(), stdout=full, status=1)
    assert "cannot write to standard output: No space left" in done.stderr


def test_progress_shows_on_a_terminal_and_is_erased(tilewright, save):
    save("A.mtx", laplacian(3))
    assert tilewright("solve", "A.mtx").stderr == ""
    screen, terminal = pty.openpty()
    done = tilewright("solve", "A.mtx", stderr=terminal, env=os.environ | {"TERM": "xterm"})
    os.close(terminal)
    with os.fdopen(screen, "rb", buffering=0) as stream:
        shown = stream.read(65536)
    assert b"Solving" in shown
    assert shown.endswith(b"\r\x1b[K")
    assert "\x1b" not in done.stdout


def test_machine(tilewright):
    machine = tilewright.json("machine", "--threads", 1)
    assert machine["threads"] == 1
    assert 1 <= machine["cores"] <= os.cpu_count()
    assert min(machine["flops"].values()) > 0
    levels = [*machine["caches"], machine["memory"]]
    assert all(level["bytes"] > 0 and level["bytes_per_second"] > 0 for level in levels)


def test_instruction_set_can_be_chosen(tilewright, save):
    save("A.mtx", laplacian(3))
    result = tilewright.json("solve", "A.mtx", env=os.environ | {"TILEWRIGHT_ISA": "portable"})
    assert result["product"]["isa"] == "portable"
    assert "'mmx'" in tilewright.error("machine", env=os.environ | {"TILEWRIGHT_ISA": "mmx"})
