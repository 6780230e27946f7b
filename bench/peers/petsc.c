/* CG and BiCGSTAB in PETSc, with a rank for each thread. Assembling the matrix is not timed. */
#include "peers/matrix.h"

#include <petscksp.h>
#include <unistd.h>

#define CHECK(call)                                                                                \
    do {                                                                                           \
        PetscErrorCode error = (call);                                                             \
        if (error)                                                                                 \
            peer_fail("error %d from %.24s", (int)error, #call);                                   \
    } while (0)

static Mat matrix;
static Vec b, x;
static PetscInt first_row, own_rows, iterations;
static int rank, ranks;

/* Each rank takes about as many entries as the others, in whole blocks. */
static int first_row_of(const peer_matrix *a, int block, int which) {
    int row = 0;
    while (row < a->rows && a->starts[row] < (int64_t)a->starts[a->rows] * which / ranks)
        row += block;
    return which == ranks ? a->rows : row;
}

static void preallocate(const peer_matrix *a, int block) {
    PetscInt *near = calloc(own_rows + 1, sizeof *near), *far = calloc(own_rows + 1, sizeof *far);
    PetscInt *seen_by = calloc(a->cols, sizeof *seen_by);
    if (!near || !far || !seen_by)
        peer_fail("not enough memory");
    for (int row = 0; row < own_rows; row++)
        for (int at = a->starts[first_row + row]; at < a->starts[first_row + row + 1]; at++) {
            int column = a->columns[at];
            bool is_own = column >= first_row && column < first_row + own_rows;
            (is_own ? near : far)[row / block] += seen_by[column / block] != row / block + 1;
            seen_by[column / block] = row / block + 1;
        }
    CHECK(MatXAIJSetPreallocation(matrix, block, near, far, near, far));
    free(near);
    free(far);
    free(seen_by);
}

static void assemble(const peer_matrix *a) {
    int block = peer_variant("blocks") ? peer_variant("blocks") : 1;
    first_row = first_row_of(a, block, rank);
    own_rows = first_row_of(a, block, rank + 1) - first_row;
    CHECK(MatCreate(PETSC_COMM_WORLD, &matrix));
    CHECK(MatSetSizes(matrix, own_rows, own_rows, a->rows, a->cols));
    CHECK(MatSetType(matrix, peer_variant("symmetric") ? MATSBAIJ : block > 1 ? MATBAIJ : MATAIJ));
    preallocate(a, block);
    for (PetscInt row = first_row; row < first_row + own_rows; row++) {
        int at = a->starts[row];
        CHECK(MatSetValues(matrix, 1, &row, a->starts[row + 1] - at, a->columns + at,
                           (double *)a->values + at, INSERT_VALUES));
    }
    CHECK(MatAssemblyBegin(matrix, MAT_FINAL_ASSEMBLY));
    CHECK(MatAssemblyEnd(matrix, MAT_FINAL_ASSEMBLY));
    CHECK(MatSetOption(matrix, MAT_SYMMETRIC, peer_is("method", "cg")));
}

/* PETSc has no incomplete factorisation across ranks. Its users take one on each rank. */
static void choose_preconditioner(void) {
    const char *name = peer_is("preconditioner", "ic") ? "icc" : peer_text("preconditioner");
    bool by_rank = ranks > 1 && !peer_is("preconditioner", "jacobi");
    CHECK(PetscOptionsSetValue(NULL, "-pc_type", by_rank ? "bjacobi" : name));
    if (by_rank)
        CHECK(PetscOptionsSetValue(NULL, "-sub_pc_type", name));
}

static void solve(void) {
    KSP solver;
    CHECK(KSPCreate(PETSC_COMM_WORLD, &solver));
    CHECK(KSPSetOperators(solver, matrix, matrix));
    CHECK(KSPSetType(solver, peer_is("method", "cg") ? KSPCG : KSPBCGS));
    /* By default it would stop on the preconditioned residual. */
    CHECK(KSPSetNormType(solver, KSP_NORM_UNPRECONDITIONED));
    CHECK(KSPSetTolerances(solver, peer_number("tolerance"), 0, PETSC_MAX_REAL,
                           (PetscInt)peer_number("max_iterations")));
    CHECK(KSPSetFromOptions(solver));
    CHECK(KSPSolve(solver, b, x));
    CHECK(KSPGetIterationNumber(solver, &iterations));
    CHECK(KSPDestroy(&solver));
}

static int64_t store(void) {
    size_t bytes;
    double *result = peer_shared("result", &bytes);
    const double *own;
    CHECK(VecGetArrayRead(x, &own));
    memcpy(result + first_row, own, own_rows * sizeof *own);
    CHECK(VecRestoreArrayRead(x, &own));
    MPI_Barrier(PETSC_COMM_WORLD);
    return iterations;
}

/* The harness can pause only the launcher, so idle ranks sleep rather than spin inside MPI. */
static int64_t share_command(void) {
    int64_t command = rank == 0 ? peer_read_command() : 0;
    MPI_Request request;
    MPI_Ibcast(&command, 1, MPI_INT64_T, 0, PETSC_COMM_WORLD, &request);
    for (int done = 0; MPI_Test(&request, &done, MPI_STATUS_IGNORE) == MPI_SUCCESS && !done;)
        usleep(10000);
    MPI_Barrier(PETSC_COMM_WORLD);
    return command;
}

int main(int count, char **arguments) {
    (void)count;
    peer_start(arguments);
    if (peer_is("precision", "single"))
        peer_fail("this PETSc is built for double precision");
    CHECK(PetscInitializeNoArguments());
    MPI_Comm_rank(PETSC_COMM_WORLD, &rank);
    MPI_Comm_size(PETSC_COMM_WORLD, &ranks);
    peer_matrix a = peer_load_matrix();
    assemble(&a);
    free(a.columns);
    free(a.values);
    double *right_side = peer_copy("vector");
    CHECK(MatCreateVecs(matrix, &x, &b));
    CHECK(VecPlaceArray(b, right_side + first_row));
    choose_preconditioner();
    char version[64];
    snprintf(version, sizeof version, "PETSc %d.%d.%d", PETSC_VERSION_MAJOR, PETSC_VERSION_MINOR,
             PETSC_VERSION_SUBMINOR);
    peer_serve((peer_work){version, solve, store, share_command, rank > 0});
    return PetscFinalize();
}
