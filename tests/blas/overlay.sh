# shellcheck shell=bash
# What the scripts here share. CMakeLists.txt sets OVERLAY, SYSTEM_LIBRARIES and, in a sanitized
# build, SANITIZER.
set -euo pipefail

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

fail() {
    echo "FAILED: $*" >&2
    exit 1
}

# require PATH PACKAGE
require() {
    [[ -e $1 ]] || fail "$1 is missing; install $2"
}

# traced LIBRARY COMMAND... preloads LIBRARY, which may be '', and records what the loader binds.
# ASan must come first, and cannot check for leaks in programs that never free their memory.
traced() {
    rm -f bindings.*
    LD_PRELOAD="${SANITIZER:-} $1" ASAN_OPTIONS=detect_leaks=0 \
        LD_DEBUG=bindings LD_DEBUG_OUTPUT=bindings "${@:2}"
}

# expect_bound SYMBOL... checks that the last traced command took each from the overlay, and
# never from elsewhere.
expect_bound() {
    local symbol sources
    for symbol in "$@"; do
        sources=$(sed -n "/\`$symbol'/s|.* to .*/\([^/]*\)\.so.*|\1|p" bindings.* | sort -u)
        [[ $sources == libtilewright_blas ]] || fail "$symbol was bound to '$sources'"
    done
}
