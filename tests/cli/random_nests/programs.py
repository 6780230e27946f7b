"""Compiles both versions of several cases into one program, and runs it.

Each step is a line for the shell, so that a script can repeat it elsewhere. The lines are for a
folder that has driver.c, and a folder for each seed."""

import os
import shlex
import signal
import subprocess
from collections import Counter
from pathlib import Path

from .outcome import CaseError

DRIVER = Path(__file__).with_name("driver.c")
TIME_LIMIT = 300
WARNINGS = ["-Wall", "-Wextra", "-Wshadow", "-Werror"]
# A compiler that knows these may round a constant's value its own way, or swap fmax's two zeros.
LIBRARY_CALLS = [f"-fno-builtin-{name}{f}" for name in ("sin", "tanh", "fmax") for f in ("", "f")]
RUN = "OMP_NUM_THREADS=3 OMP_WAIT_POLICY=passive KMP_BLOCKTIME=0 ./program {0} <{0}/runs.txt"


def compile_line(case, version):
    """The original needs no speed, and without optimisation it is the safer reference."""
    is_original = version == "original"
    words = [case.build.compiler, *case.build.flags, *["-O0"] * is_original, "-ffp-contract=off"]
    words += [*WARNINGS, *LIBRARY_CALLS, f"-DENTRY={version}_{case.seed}"]
    words += [f'-DSOURCE="{"original" if is_original else "counted"}.c"']
    words += [f"-Dkernel={version}_kernel_{case.seed}"]
    # gcc 12 fuses the parts of a complex product when it vectorises them, whatever it is told.
    words += ["-fno-tree-vectorize"] * ("_Complex" in case.files["original.c"])
    words += ["-DTILED_WORTHWHILE(x)=1"] * (case.is_forced and not is_original)
    return shlex.join([*words, "-c", f"{case.seed}/caller.c", "-o", f"{case.seed}/{version}.o"])


def link_line(cases):
    build = cases[0].build
    objects = [f"{case.seed}/{version}.o" for case in cases for version in ("original", "tiled")]
    linking = [build.compiler, *build.flags, "-rdynamic", "driver.o", *objects, "-lm", "-ldl"]
    return f"{build.compiler} -O1 -c driver.c && {shlex.join(linking)} -o program"


def script(cases):
    """Prints a line for each case that fails, and then ends with status 1."""
    lines = ["#!/bin/sh", 'cd "$(dirname "$0")" || exit', "status=0"]
    for case in cases:
        lines += [
            f'{compile_line(case, version)} || {{ echo "FAILED to compile {case.seed}"; exit 1; }}'
            for version in ("original", "tiled")
        ]
    lines.append(f'{link_line(cases)} || {{ echo "FAILED to link {cases[0].seed}"; exit 1; }}')
    for case in cases:
        log = f"{case.seed}/log.txt"
        failure = f'echo "FAILED seed {case.seed}: $(tail -n 1 {log})"; status=1'
        lines.append(f"{RUN.format(case.seed)} >{log} || {{ {failure}; }}")
    return "\n".join([*lines, "exit $status"]) + "\n"


def shell(line, folder):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(line, shell=True, cwd=folder, start_new_session=True, **pipes) as child:
        try:
            output, errors = child.communicate(timeout=TIME_LIMIT)
        except subprocess.TimeoutExpired:
            os.killpg(child.pid, signal.SIGKILL)
            raise CaseError("a compiler or a program hangs", line) from None
    return child.returncode, output, errors


def build(line, folder, kind_of_failure):
    status, _, errors = shell(line, folder)
    if status != 0:
        raise CaseError(kind_of_failure, errors)


def compile_case(case, folder):
    build(compile_line(case, "original"), folder, "the original does not compile")
    build(compile_line(case, "tiled"), folder, "the output does not compile cleanly")


def link(cases, folder):
    build(link_line(cases), folder, "the program does not link")


def run_case(case, folder):
    """Counts the runs by the driver's verdict."""
    status, output, errors = shell(RUN.format(case.seed), folder)
    runs = [line.split() for line in output.splitlines()]
    if status == 0:
        return Counter(words[2] for words in runs)
    last = runs[-1] if runs else []
    if "differs" in last:
        kind = f"results differ ({last[0].split(',')[0].replace('_', ' ')})"
    else:
        kind = "the output crashes" if "original" in last else "the original crashes"
    raise CaseError(kind, f"{' '.join(last)}\n{errors}")
