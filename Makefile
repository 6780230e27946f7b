# A thin front for CMake. Everything that it makes lies under build/.
#
#   make                     build/bin/tilewright and build/lib/libtilewright*.so
#   make demo                solve a built-in problem
#   make test                all tests; its stages are the test-* targets below
#   make test-sanitized      the same tests under ASan and UBSan
#   make lint                formatters, linters and the type checker
#   make install PREFIX=DIR
#   make clean
#
# demo, test and lint install the system packages that they lack; a plain make only names them.

PREFIX ?= /usr/local
CMAKE_FLAGS ?=
PYTEST_FLAGS ?= -q -rs --numprocesses auto

VENV := build/venv/bin
CTEST := ctest --output-on-failure --no-tests=error --parallel $$(nproc)
PYTEST := $(VENV)/pytest $(PYTEST_FLAGS)
ON_X86 := $(filter x86_64,$(shell uname -m))
HAS_AVX512 := $(shell grep -qw avx512vl /proc/cpuinfo && echo yes)

.PHONY: all demo install clean lint test test-build test-native test-avx512 test-neon \
	test-command test-python test-sanitized
.NOTPARALLEL:

all:
	@scripts/packages check core parts
	@scripts/build build $(CMAKE_FLAGS)

demo:
	@scripts/packages install core parts
	@scripts/build build $(CMAKE_FLAGS)
	build/bin/tilewright solve --demo

install: all
	cmake --install build --prefix "$(PREFIX)"

clean:
	rm -rf build

test: test-native test-command test-python
ifdef ON_X86
test: $(if $(HAS_AVX512),,test-avx512) test-neon
endif
test:
	@echo "All tests passed."

test-build:
	@scripts/packages install core parts tests blas mpi
	@scripts/build build -DTW_TESTS=ON $(CMAKE_FLAGS)

test-native: test-build
	$(CTEST) --test-dir build

test-command: test-build $(VENV)/pytest
	@scripts/packages install clang
	TILEWRIGHT_COMMAND=build/bin/tilewright $(PYTEST) tests/cli

test-python: $(VENV)/pytest
	@scripts/packages install core parts tests python
	CC="$(CC)" CMAKE_ARGS="$(CMAKE_FLAGS)" $(VENV)/pip install --quiet .
	$(PYTEST) tests/python

test-avx512:
	@scripts/packages install core tests blas simde
	scripts/test-isa avx512 -DTW_EMULATE_AVX512=ON $(CMAKE_FLAGS)

test-neon:
	@scripts/packages install core tests cross
	@scripts/fetch-arm64-libraries build/arm64
	scripts/test-isa neon --toolchain "$(CURDIR)/cmake/Aarch64.cmake" \
		-DTW_ARM64_ROOT="$(CURDIR)/build/arm64/root" -DTW_QUICK_BUILD=ON $(CMAKE_FLAGS)

# The C tests solve the collection's matrices, so the command need not do it again.
test-sanitized: $(VENV)/pytest
	@scripts/packages install core parts tests clang blas mpi python
	@scripts/build build/sanitized -DTW_TESTS=ON -DTW_SANITIZE=ON \
		-DTW_QUICK_BUILD=ON -DTW_WITHOUT_AVX512=$(if $(HAS_AVX512),OFF,ON) \
		-DPython_EXECUTABLE="$(CURDIR)/$(VENV)/python" $(CMAKE_FLAGS)
	$(CTEST) --test-dir build/sanitized
	TILEWRIGHT_COMMAND=build/sanitized/bin/tilewright $(PYTEST) tests/cli -k 'not collection_matrix'
	scripts/with-sanitized-package build/sanitized $(PYTEST) tests/python

lint: $(VENV)/ruff
	@scripts/packages install core parts tests mpi lint
	@PATH="$(CURDIR)/$(VENV):$$PATH" scripts/lint build/lint

$(VENV)/pip:
	@scripts/packages install python
	python3 -m venv build/venv

$(VENV)/pytest: scripts/requirements-test.txt | $(VENV)/pip
	$(VENV)/pip install --quiet --no-compile --requirement $<
	@touch $@

$(VENV)/ruff: scripts/requirements-lint.txt | $(VENV)/pip
	$(VENV)/pip install --quiet --no-compile --requirement $<
	@touch $@

export PIP_DISABLE_PIP_VERSION_CHECK := 1
# These three builds have most of their objects in common.
export CCACHE_DIR ?= $(CURDIR)/build/ccache
export CCACHE_DEPEND := 1
test-build test-python test-avx512: export CMAKE_C_COMPILER_LAUNCHER := ccache
# Tests run side by side, so a waiting thread must not spin.
test-%: export OMP_WAIT_POLICY := passive
# These run several times slower, and repeat what test-native has done with every seed.
test-neon test-sanitized: export TILEWRIGHT_TEST_ROUNDS ?= 0.5
# In kernels and stages UBSan stops at an illegal instruction; ASan then shows where.
test-sanitized: export ASAN_OPTIONS ?= handle_sigill=1
# Tests run in folders of their own, so a relative path would miss.
ifdef TILEWRIGHT_TEST_DATA
override TILEWRIGHT_TEST_DATA := $(shell realpath -m "$(TILEWRIGHT_TEST_DATA)")
export TILEWRIGHT_TEST_DATA
endif
