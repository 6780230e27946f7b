/* tilewright bench */
#include "cli/matrix.h"
#include "matrices/generate.h"
#include "sparse/suites.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { PATIENCE_SECONDS = 600 };

static tw_sparse_options sparse_tuning;

static const struct {
    const tw_benchmark *benchmark;
    const void *tuning;
} benchmarks[] = {
    {&tw_sparse_benchmark, &sparse_tuning},
};

static tw_settings settings = {.patience = PATIENCE_SECONDS};
static int64_t seed = 1;
static cli_matrix_settings matrix;
static int one_triangle, share_values, renumber;

static const char *benchmark_name(int index) {
    bool exists = (size_t)index < sizeof benchmarks / sizeof *benchmarks;
    return exists ? benchmarks[index].benchmark->name : NULL;
}

static const char *choice_name(int value) {
    return (const char *[]){"auto", "never", "always", NULL}[value];
}

static const char *variable(const char *name, const char *otherwise) {
    const char *value = getenv(name);
    return value && *value ? value : otherwise;
}

/* scripts/install-peers follows the same rule. */
static const char *find_peers(void) {
    static char data[PATH_MAX], peers[PATH_MAX + sizeof "/tilewright/peers"];
    snprintf(data, sizeof data, "%s/.local/share", variable("HOME", ""));
    snprintf(peers, sizeof peers, "%s/tilewright/peers", variable("XDG_DATA_HOME", data));
    return variable("TILEWRIGHT_PEERS", peers);
}

static tw_status run(cli_job *job) {
    int chosen;
    tw_status status = cli_parse_choice("the benchmark", job->operands[0], benchmark_name, &chosen);
    if (status != TW_OK)
        return status;
    settings.operands = job->operands + 1;
    settings.operand_count = job->operand_count - 1;
    for (int i = 0; i < settings.operand_count; i++)
        if (access(settings.operands[i], R_OK) != 0)
            return tw_fail(TW_IO_ERROR, "%s: %s", settings.operands[i], strerror(errno));
    sparse_tuning = (tw_sparse_options){.encoding = matrix.encoding,
                                        .one_triangle = one_triangle,
                                        .share_values = share_values,
                                        .renumber = renumber};
    settings.tuning = benchmarks[chosen].tuning;
    settings.seed = seed;
    settings.precision = matrix.precision;
    settings.threads = tw_threads();
    settings.peers_folder = find_peers();
    return tw_benchmark_run(benchmarks[chosen].benchmark, &settings, job->result,
                            job->json ? NULL : job->text);
}

static const cli_option options[] = {
    {"suite", .value = "LIST", .help = "files, generated, solvers, reading (default: all)",
     .text = &settings.suites},
    {"only", .value = "LIST", .help = "inputs by name or pattern, or half-a or half-b",
     .text = &settings.only},
    {"peers", .value = "LIST", .help = "mkl, librsb, eigen, petsc, scipy, or none (default: all)",
     .text = &settings.peers},
    {"quick", .help = "fewer turns, and only the peers' likeliest variants",
     .flag = &settings.quick},
    {"verbose", .help = "list the time of every variant of every peer", .flag = &settings.verbose},
    {"entries", .value = "N", .help = "of a generated matrix (default: well beyond the cache)",
     .count = &settings.size, .most = TW_MAX_GENERATED_ENTRIES},
    {"seed", .value = "N", .help = "of the generated matrices and vectors (default: 1)",
     .count = &seed},
    {CLI_PRECISION_OPTION(matrix)},
    {CLI_ENCODING_OPTION(matrix)},
    {"one-triangle", .value = "WHEN", .help = "store half of a symmetric matrix",
     .choice = &one_triangle, .choice_name = choice_name},
    {"share-values", .value = "WHEN", .help = "store repeated values once", .choice = &share_values,
     .choice_name = choice_name},
    {"renumber", .value = "WHEN", .help = "bring entries near the diagonal", .choice = &renumber,
     .choice_name = choice_name},
    {0},
};

const cli_command cli_bench_command = {
    .name = "bench",
    .summary = "time the library side by side with the peers found on this machine",
    .operands = "sparse [FILE|FOLDER]...",
    .least_operands = 1,
    .most_operands = INT_MAX,
    .details =
        "Checks and times the sparse product, the solvers and the reader, at 1 thread and at\n"
        "all, on the files given and on generated matrices. A full run takes some minutes.\n"
        "scripts/install-peers installs the peers; TILEWRIGHT_PEERS names another folder.\n"
        "Generated inputs: mesh, mesh-elastic, mesh-flow, mesh-shuffled, grid7, grid27,\n"
        "grid7-varying, grid27-varying, graph and graph-weighted.\n",
    .examples = "  tilewright bench sparse matrices/\n"
                "  tilewright bench sparse --suite generated --only 'mesh*' --peers mkl --quick\n"
                "  tilewright bench sparse --only mesh/cg+jacobi --json\n",
    .options = options,
    .run = run,
};
