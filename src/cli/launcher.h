/* What mpirun or srun says in the environment, which can be read without loading MPI. */
#ifndef TW_CLI_LAUNCHER_H
#define TW_CLI_LAUNCHER_H

typedef struct cli_launch {
    int rank;  /* 0 without a launcher */
    int ranks; /* 1 without a launcher, and 0 if it does not say */
} cli_launch;

cli_launch cli_launcher(void);

#endif
