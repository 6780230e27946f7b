#!/bin/bash
# fortran.sh SOURCE runs the Fortran example on the system's libraries, then with the overlay
# preloaded, then with the overlay linked first. All three must print the same.
# shellcheck source=tests/blas/overlay.sh
source "$(dirname "$0")/overlay.sh"

command -v gfortran >/dev/null || fail "install gfortran"
folder=$(dirname "$OVERLAY")
gfortran -std=f2008 -Wall -Werror -c "$1" -o example.o
gfortran example.o -o plain -llapack -lblas
gfortran example.o -o linked -L"$folder" -Wl,-rpath,"$folder" -ltilewright_blas -llapack -lblas

./plain 300 | tee expected
# A closed room absorbs all the light that is emitted in it, whatever its walls are like.
grep -qE 'Absorbed / emitted: +1\.00000000$' expected || fail "the example loses light"

check() {
    traced "$@" 300 | diff expected - || fail "the results differ"
    expect_bound dgesv_ dgemm_
    grep -qE "to .*/lib(open)?blas.*\`dgemv_'" bindings.* || fail "dgemv_ is not the system's"
}
check "$OVERLAY" ./plain
check "" ./linked
