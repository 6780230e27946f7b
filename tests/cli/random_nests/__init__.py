"""Random loop nests, and a check that `tilewright tile` keeps every bit of their results.

A seed decides all of a case: its function, the rewriter's options, the compiler and the runs.

    affine, style, kernel, arrays, values   write a C function in one of many spellings
    scattered, algebra, sweeps, tables      decide what it computes
    runs, case                              choose sizes, layouts and options
    rewriting, programs, driver.c           rewrite, compile and compare
    campaign, summary                       do so for many seeds
"""
