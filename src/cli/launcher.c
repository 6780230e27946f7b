#include "cli/launcher.h"

#include <stdlib.h>

/* Open MPI; MPICH, Intel MPI and srun --mpi=pmi2; srun --mpi=pmix. */
static const struct {
    const char *rank, *ranks;
} variables[] = {
    {"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"},
    {"PMI_RANK", "PMI_SIZE"},
    {"PMIX_RANK", "SLURM_STEP_NUM_TASKS"},
};

static int number_in(const char *variable) {
    const char *text = getenv(variable);
    return text ? (int)strtol(text, NULL, 10) : 0;
}

cli_launch cli_launcher(void) {
    for (size_t i = 0; i < sizeof variables / sizeof *variables; i++)
        if (getenv(variables[i].rank))
            return (cli_launch){number_in(variables[i].rank), number_in(variables[i].ranks)};
    return (cli_launch){.ranks = 1};
}
