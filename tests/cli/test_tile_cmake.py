"""The CMake function, in a small project whose paths have spaces."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(not shutil.which("cmake"), reason="needs cmake")

PROJECT = {
    "CMakeLists.txt": """\
cmake_minimum_required(VERSION 3.16)
set(CMAKE_C_COMPILER_WORKS ON)
project(example C)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
find_package(tilewright REQUIRED)
add_library(settings INTERFACE)
target_include_directories(settings INTERFACE "public headers")
target_compile_options(settings INTERFACE "$<$<COMPILE_LANGUAGE:C>:SHELL:-D FROM_OPTIONS=1>")
add_compile_definitions(FROM_FOLDER=2)
set_source_files_properties("my loops/sums.c" PROPERTIES COMPILE_DEFINITIONS FROM_SOURCE=3)
foreach(name plain tiled)
  add_executable(${name} "my loops/sums.c")
  target_link_libraries(${name} settings)
endforeach()
tilewright_tile(TARGET tiled SOURCES "my loops/sums.c" FUNCTIONS sum PARAMS n=3000)
target_compile_definitions(plain PRIVATE PLAIN "NAME=\\"as it was\\"")
target_compile_definitions(tiled PRIVATE "NAME=\\"in tiles\\"")
""",
    "public headers/side.h": "enum { SIDE = 40 };\n",
    "my loops/local.h": "enum { FIRST = 0 };\n",
    "my loops/sums.c": """\
#include "local.h"
#include <side.h>
#include <stdio.h>

#if FROM_OPTIONS + FROM_FOLDER + FROM_SOURCE != 6
#error a flag is missing
#endif
#ifdef PLAIN
#define WEIGHT 1
#else
#define WEIGHT 2
#endif

void sum(int n, int a[restrict n][n], int *restrict sums) {
    for (int j = FIRST; j < n; j++)
        for (int i = 0; i < n; i++)
            sums[j] += WEIGHT * a[i][j];
}

int main(void) {
    static int a[SIDE][SIDE], sums[SIDE];
    int total = 0;
    for (int i = 0; i < SIDE; i++)
        a[i][i] = 1;
    sum(SIDE, a, sums);
    for (int j = 0; j < SIDE; j++)
        total += sums[j];
    printf("%s %d", NAME, total);
}
""",
}


def run(*arguments):
    done = subprocess.run(arguments, capture_output=True, encoding="utf-8", timeout=300)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.mark.parametrize("generator", ["Unix Makefiles", "Ninja"])
def test_a_project_rewrites_its_loops_as_it_builds(tilewright, tmp_path, generator):
    if generator == "Ninja" and not shutil.which("ninja"):
        pytest.skip("needs ninja")
    root = tmp_path / "my project"
    for name, text in PROJECT.items():
        (root / name).parent.mkdir(exist_ok=True, parents=True)
        (root / name).write_text(text)
    build = root / "build"
    prefix = tilewright.path.parents[1]
    run("cmake", "-S", root, "-B", build, "-G", generator, f"-DCMAKE_PREFIX_PATH={prefix}")

    assert "Rewriting" in run("cmake", "--build", build)
    assert [run(build / "plain"), run(build / "tiled")] == ["as it was 40", "in tiles 80"]
    compiled = [Path(e["file"]) for e in json.loads((build / "compile_commands.json").read_text())]
    as_given = [path.read_text() == PROJECT["my loops/sums.c"] for path in compiled]
    assert sorted(as_given) == [False, True]
    assert "Rewriting" not in run("cmake", "--build", build, "--target", "tiled")

    (root / "my loops/local.h").write_text("enum { FIRST = 5 };\n")
    assert "Rewriting" in run("cmake", "--build", build, "--target", "tiled")
    assert run(build / "tiled") == "in tiles 70"
