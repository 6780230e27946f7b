#!/bin/bash
# installed.sh CMAKE BUILD checks the overlay's names, and that an installed copy can be moved and
# still finds its own libtilewright.
# shellcheck source=tests/blas/overlay.sh
source "$(dirname "$0")/overlay.sh"

# Naming the component keeps the manifest of a real installation from being overwritten.
"$1" --install "$2" --component Unspecified --prefix "$scratch/first" >/dev/null
mv first moved
installed=$scratch/moved/lib/libtilewright_blas.so

diff <(printf '%s\n' {s,d}{gemm,trsm,getrf,getrs,gesv}_ cblas_{s,d}{gemm,trsm} dsgesv_ xerbla_ | sort) \
    <(nm --dynamic --defined-only --just-symbols "$installed" | sort) ||
    fail "the exported names differ"

traced "$installed" cat /proc/self/maps >maps
grep -qF "$scratch/moved/lib/libtilewright.so" maps || fail "the installed core was not loaded"
! grep -E '/lib(open)?blas|/liblapack' maps || fail "another BLAS was loaded"
