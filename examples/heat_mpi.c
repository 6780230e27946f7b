/* Heat spreads from one point of a periodic cube, on any number of MPI ranks.
 *
 *     mpicc -O2 heat_mpi.c -ltilewright_mpi -ltilewright && mpirun -n 4 ./a.out */
#include <stdio.h>
#include <stdlib.h>
#include <tilewright/stencil_mpi.h>

enum { U, N = 48, MIDDLE = N / 2 };

TW_STAGE(heat, double) {
    TW_OUT(U) =
        0.25 * TW_NOW(U) + 0.125 * (TW_NOW(U, -1) + TW_NOW(U, 1) + TW_NOW(U, 0, -1) +
                                    TW_NOW(U, 0, 1) + TW_NOW(U, 0, 0, -1) + TW_NOW(U, 0, 0, 1));
}

static void check(tw_status status) {
    if (status != TW_OK) {
        fprintf(stderr, "%s\n", tw_last_error());
        MPI_Abort(MPI_COMM_WORLD, 1);
    }
}

int main(int argc, char **argv) {
    int provided, rank;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);

    tw_scheme scheme = {.size = {N, N, N},
                        .boundaries = {TW_PERIODIC, TW_PERIODIC, TW_PERIODIC},
                        .stages[0].update = heat};
    tw_share share;
    check(tw_mpi_share_evenly(&scheme, MPI_COMM_WORLD, 2, &share));
    int64_t stored[3];
    tw_mpi_stored_size(&scheme, &share, stored);
    tw_field *u = &scheme.fields[U];
    check(tw_field_allocate(u, TW_DOUBLE, stored, 2));

    if (share.first <= MIDDLE && MIDDLE < share.first + share.count) {
        const int64_t z = MIDDLE - share.first + share.halo;
        ((double *)u->levels[0])[MIDDLE + MIDDLE * u->strides[1] + z * u->strides[2]] = 1e6;
    }
    check(tw_mpi_stencil_run(&scheme, &share, 100, NULL));

    double(*whole)[N][N] = rank == 0 ? malloc(N * sizeof *whole) : NULL;
    check(tw_mpi_gather(&scheme, &share, U, 0, 0, whole));
    if (whole)
        printf("Middle: %.6f\n", whole[MIDDLE][MIDDLE][MIDDLE]);
    free(whole);
    tw_field_free(u);
    MPI_Finalize();
}
