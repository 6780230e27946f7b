#include "sparse/suites.h"

static const tw_suite *const suites[] = {&tw_files_suite, &tw_generated_suite, &tw_solvers_suite,
                                         &tw_reading_suite, NULL};
static const char *const peers[] = {"mkl", "librsb", "eigen", "petsc", "scipy", NULL};

const tw_benchmark tw_sparse_benchmark = {"sparse", suites, peers};
