#!/bin/bash
# Runs Debian's NumPy with the overlay preloaded. That is the system's Python, not the one on PATH.
here=$(dirname "$0")
# shellcheck source=tests/blas/overlay.sh
source "$here/overlay.sh"

require /usr/lib/python3/dist-packages/numpy python3-numpy
# The first run shows that what the checks expect is what NumPy does on its own.
/usr/bin/python3 -I "$here/numpy_checks.py"
traced "$OVERLAY" /usr/bin/python3 -I "$here/numpy_checks.py"
expect_bound cblas_{s,d}gemm d{gesv,getrf}_
