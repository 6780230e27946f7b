#!/bin/bash
# netlib.sh HAS_ISA runs Netlib's testers of BLAS, CBLAS and LAPACK with the overlay preloaded.
# They exit with 0 whatever they find, so their reports are read.
# shellcheck source=tests/blas/overlay.sh
source "$(dirname "$0")/overlay.sh"

"$1" || exit 77
blas=$SYSTEM_LIBRARIES/blas
lapack=$SYSTEM_LIBRARIES/lapack
require "$blas/xblat3d" libblas-test
require "$lapack/xlintstd" liblapack-test
# The routines that are not ours come from Netlib too, whichever BLAS the system prefers.
require "$blas/libblas.so.3" libblas3
require "$lapack/liblapack.so.3" liblapack3
export LD_LIBRARY_PATH=$blas:$lapack

# The testers read a list as its length, and then its values.
list() { printf '%s\n' $# "$*"; }

# The sizes and scalars, for BLAS and CBLAS alike. The testers allow sizes up to 65.
level3_cases() {
    echo 16.0 # the largest error, in units of rounding
    list "$@" 1 3 8 29 65
    list 0.0 1.0 -0.6
    list 0.0 1.0 1.7
}

# No snapshots, go on after a failure, test the error exits.
level3_switches() { printf '%s\n' "'snapshot'" -1 F F T; }

blas_input() {
    printf '%s\n' "'summary'" 7
    level3_switches
    level3_cases 0
    printf '%-6s T\n' "${1^}GEMM" "${1^}TRSM"
}

cblas_input() {
    level3_switches
    echo 2 # both layouts
    level3_cases
    printf '%-12s T\n' "cblas_$1gemm" "cblas_$1trsm"
}

# The testers allow sizes up to 132, and 16 right-hand sides.
lapack_input() {
    echo "General matrices"
    list 0 1 2 7 33 132 # rows
    list 0 1 2 7 33 132 # columns
    list 1 2 16         # right-hand sides
    list 16             # block size, crossover and rank: only for routines that are not ours
    echo 0
    list 50
    printf '%s\n' 30.0 T T T "${1^}GE 11" # routines, drivers, error exits; all 11 kinds of matrix
}

mixed_input() {
    echo "Mixed precision"
    list 0 1 2 7 33 97 132
    list 1 2 16
    printf '%s\n' 30.0 T T "DGE 11"
}

# run TESTER SYMBOL... takes the tester's input, and leaves its report. Only BLAS's tester writes
# a summary file.
run() {
    rm -f summary
    traced "$OVERLAY" "$1" | tee report
    [[ ! -e summary ]] || tee --append report <summary
    expect_bound "${@:2}"
    ! grep -qiE 'fail|suspect|fatal|abandon|illegal|not detected|\*\*\*' report ||
        fail "$1 reports a fault"
}

expect() {
    local line
    for line in "$@"; do
        grep -qiE "$line" report || fail "the report lacks '$line'"
    done
}

for p in s d; do
    blas_input $p | run "$blas/xblat3$p" "$p"{gemm,trsm}_
    expect "$p"{gemm,trsm}" +passed the "{"tests of error-exits","computational tests"}

    cblas_input $p | run "$blas/x${p}cblat3" cblas_"$p"{gemm,trsm}
    expect cblas_"$p"{gemm,trsm}" +passed the "{"tests of error-exits",{column,row}"-major +comput"}

    lapack_input $p | run "$lapack/xlintst$p" "$p"{getrf,getrs,gesv,gemm,trsm}_
    expect "${p}GE "{routines,drivers}" +passed the "{"tests of the error exits",threshold}
done

mixed_input | run "$lapack/xlintstds" dsgesv_
expect "DSGESV +drivers passed the tests of the error exits" "DSGESV +routines passed the threshold"
