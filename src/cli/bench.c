/* tilewright bench */
#include "cli/analyze/values.h"
#include "cli/files.h"
#include "cli/matrix.h"
#include "cli/transport/netcdf.h"
#include "dense/suites.h"
#include "loops/suites.h"
#include "matrices/generate.h"
#include "sparse/suites.h"
#include "stencil/suites.h"
#include "transport/suites.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { PATIENCE_SECONDS = 600 };

static tw_settings settings = {.patience = PATIENCE_SECONDS};
static int64_t seed = 1;
static cli_matrix_settings matrix;
static int one_triangle, share_values, renumber;

static tw_status prepare_sparse(void) {
    static tw_sparse_options tuning;
    for (int i = 0; i < settings.operand_count; i++)
        if (access(settings.operands[i], R_OK) != 0)
            return tw_fail(TW_IO_ERROR, "%s: %s", settings.operands[i], strerror(errno));
    tuning = (tw_sparse_options){.encoding = matrix.encoding,
                                 .one_triangle = one_triangle,
                                 .share_values = share_values,
                                 .renumber = renumber};
    settings.tuning = &tuning;
    return TW_OK;
}

static tw_status refuse_sparse_options(void) {
    if (settings.size || matrix.encoding || one_triangle || share_values || renumber)
        return tw_fail(TW_BAD_INPUT, "--entries, --encoding, --one-triangle, --share-values and "
                                     "--renumber are only for bench sparse");
    return TW_OK;
}

static tw_status prepare_stencil(void) {
    if (matrix.precision != TW_DOUBLE)
        return tw_fail(TW_BAD_INPUT,
                       "--precision is not for bench stencil: each scheme has its own");
    settings.inputs_set_precision = true;
    return refuse_sparse_options();
}

static tw_wind_files *wind_files;

/* Moves the operands that are files behind the others, and returns how many they are. */
static int set_files_apart(void) {
    int names = 0;
    for (int i = 0; i < settings.operand_count; i++) {
        char *operand = settings.operands[i];
        if (access(operand, F_OK) == 0)
            continue;
        settings.operands[i] = settings.operands[names];
        settings.operands[names++] = operand;
    }
    const int files = settings.operand_count - names;
    settings.operand_count = names;
    return files;
}

static tw_status prepare_transport(void) {
    if (matrix.precision != TW_DOUBLE)
        return tw_fail(TW_BAD_INPUT, "--precision is not for bench transport, which is in double");
    tw_status status = refuse_sparse_options();
    const int files = set_files_apart();
    if (status != TW_OK || files == 0)
        return status;
    const char *const *paths = (const char *const *)settings.operands + settings.operand_count;
    status = cli_load_netcdf();
    if (status == TW_OK)
        status = cli_netcdf.wind_files_open(paths, files, NULL, &wind_files);
    if (status == TW_OK)
        settings.tuning = cli_netcdf.wind_files_winds(wind_files);
    return status;
}

static tw_status finish_transport(const cli_job *job, tw_status status) {
    (void)job;
    if (wind_files)
        cli_netcdf.wind_files_close(wind_files);
    return status;
}

static tw_loops_bench loops;
static const char *report_path;
static int sizes = -1;

static const char *sizes_name(int value) { return (const char *[]){"large", "small", NULL}[value]; }

static tw_status take_cache(const char *what, const char *text) {
    if (loops.cache_count == TW_SIMULATED_LEVELS)
        return tw_fail(TW_BAD_INPUT,
                       "%s is given more than twice, but cachegrind simulates two levels", what);
    return cli_parse_cache(what, text, &loops.caches[loops.cache_count++]);
}

static tw_status refuse_loop_options(void) {
    if (loops.cache_count || loops.compiler_flags || loops.kept_folder || report_path || sizes >= 0)
        return tw_fail(TW_BAD_INPUT,
                       "--cache, --cflags, --keep, --report and --sizes are only for bench loops");
    return TW_OK;
}

static tw_status prepare_loops(void) {
    if (matrix.precision != TW_DOUBLE)
        return tw_fail(TW_BAD_INPUT, "--precision is not for bench loops: each kernel has its own");
    settings.inputs_set_precision = true;
    settings.peers_folder = NULL;
    loops.small_sizes = sizes > 0;
    if (report_path && !tw_is_selected(settings.suites, tw_tiles_suite.name))
        return tw_fail(TW_BAD_INPUT, "--report plots the suite tiles, which --suite leaves out");
    const tw_status status = refuse_sparse_options();
    return status == TW_OK ? tw_loops_bench_open(&loops, &settings) : status;
}

static tw_status finish_loops(const cli_job *job, tw_status status) {
    tw_loops_bench_close(&loops);
    return status == TW_OK && report_path ? tw_save_tiles_page(job->result, report_path) : status;
}

static const struct {
    const tw_benchmark *benchmark;
    tw_status (*prepare)(void); /* deals with the operands and options that are not for all */
    tw_status (*finish)(const cli_job *job, tw_status status); /* may be null */
} benchmarks[] = {
    {&tw_gemm_benchmark, refuse_sparse_options, NULL},
    {&tw_lu_benchmark, refuse_sparse_options, NULL},
    {&tw_sparse_benchmark, prepare_sparse, NULL},
    {&tw_stencil_benchmark, prepare_stencil, NULL},
    {&tw_transport_benchmark, prepare_transport, finish_transport},
    {&tw_loops_benchmark, prepare_loops, finish_loops},
};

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
    if (status == TW_OK && benchmarks[chosen].benchmark != &tw_loops_benchmark)
        status = refuse_loop_options();
    if (status == TW_OK)
        status = cli_prepare_output(&report_path, job);
    if (status != TW_OK)
        return status;
    settings.operands = job->operands + 1;
    settings.operand_count = job->operand_count - 1;
    settings.seed = seed;
    settings.precision = matrix.precision;
    settings.threads = tw_threads();
    settings.peers_folder = find_peers();
    status = benchmarks[chosen].prepare();
    if (status == TW_OK)
        status = tw_benchmark_run(benchmarks[chosen].benchmark, &settings, job->result,
                                  job->json ? NULL : job->text);
    return benchmarks[chosen].finish ? benchmarks[chosen].finish(job, status) : status;
}

static const cli_option options[] = {
    {"suite", .value = "LIST", .help = "the suites to run (default: all)",
     .text = &settings.suites},
    {"only", .value = "LIST", .help = "inputs by name or pattern, or half-a or half-b",
     .text = &settings.only},
    {"peers", .value = "LIST", .help = "the peers to enter, or none (default: all)",
     .text = &settings.peers},
    {"quick", .help = "fewer turns, and only the peers' likeliest variants",
     .flag = &settings.quick},
    {"verbose", .help = "list every rival's time, and a stencil's plan", .flag = &settings.verbose},
    {"entries", .value = "N", .help = "of a sparse matrix (default: well beyond the cache)",
     .count = &settings.size, .most = TW_MAX_GENERATED_ENTRIES},
    {"seed", .value = "N", .help = "of the random data and shapes (default: 1)", .count = &seed},
    {CLI_PRECISION_OPTION(matrix)},
    {CLI_ENCODING_OPTION(matrix)},
    {"one-triangle", .value = "WHEN", .help = "store half of a symmetric matrix",
     .choice = &one_triangle, .choice_name = choice_name},
    {"share-values", .value = "WHEN", .help = "store repeated values once", .choice = &share_values,
     .choice_name = choice_name},
    {"renumber", .value = "WHEN", .help = "bring entries near the diagonal", .choice = &renumber,
     .choice_name = choice_name},
    {"cache", .value = "SIZE,WAYS,LINE", .help = "for cachegrind; once for each of two levels",
     .take = take_cache},
    {"cflags", .value = "FLAGS", .help = "to compile loop kernels with, after the others",
     .text = &loops.compiler_flags},
    {"keep", .value = "FOLDER", .help = "keep counts and compiled kernels there for reuse",
     .text = &loops.kept_folder},
    {"report", .value = "OUT.html", .help = "plot run times against the footprints of tiles",
     .text = &report_path},
    {"sizes", .value = "KIND", .help = "of rewritten kernels (default: large)", .choice = &sizes,
     .choice_name = sizes_name},
    {0},
};

const cli_command cli_bench_command = {
    .name = "bench",
    .summary = "time the library side by side with the peers found on this machine",
    .operands = "gemm|lu|sparse|stencil|transport|loops [INPUT]...",
    .least_operands = 1,
    .most_operands = INT_MAX,
    .details =
        "Checks and times the library at 1 thread and at all. A full run takes minutes.\n"
        "scripts/install-peers installs the peers; TILEWRIGHT_PEERS names another folder.\n"
        "\n"
        "gemm    suites: small, skinny, medium, large\n"
        "        peers:  openblas, mkl, blis, libxsmm\n"
        "        inputs: shapes to time instead of its own: 64, 30x20x10/TN/beta1/ld128\n"
        "lu      suites: small, large, solve, mixed\n"
        "        peers:  openblas, mkl\n"
        "        inputs: shapes to time instead of its own: 64, 30x20/ld128\n"
        "sparse  suites: files, generated, solvers, reading\n"
        "        peers:  mkl, librsb, eigen, petsc, scipy\n"
        "        inputs: files and folders to time as well as its own: mesh,\n"
        "                mesh-elastic, mesh-flow, mesh-shuffled, grid7, grid27,\n"
        "                grid7-varying, grid27-varying, graph, graph-weighted\n"
        "stencil suites: large, cached\n"
        "        peers:  plain, devito\n"
        "        inputs: grids to time instead of its own: heat2d/500x300, wave/200,\n"
        "                fdtd/99/steps20, transport/256x256x32, heat3d/64/periodic\n"
        "transport\n"
        "        suites: leapfrog, cached, default, day\n"
        "        peers:  plain, devito, pympdata\n"
        "        inputs: to time instead of its own: gyres/300x200x32/periodic/steps20,\n"
        "                sphere/59/published, shapes/200, global/144x73x17/leapfrog,\n"
        "                regional/101x46x26, and the files of one set of winds\n"
        "loops   checks the predictions of tilewright analyze, and times the output of tile\n"
        "        suites: misses, growth, tiles, rewriting\n"
        "        peers:  cc, valgrind; for rewriting gcc, clang, polly\n"
        "        inputs: to use instead of the whole corpus: lu, heat2d/nx=2048, and C\n"
        "                files in the corpus's form\n",
    .examples =
        "  tilewright bench gemm --suite small,skinny\n"
        "  tilewright bench lu 100 1000 --precision single\n"
        "  tilewright bench sparse matrices/\n"
        "  tilewright bench sparse --suite generated --only 'mesh*' --peers mkl --quick\n"
        "  tilewright bench sparse --only mesh/cg+jacobi --json\n"
        "  tilewright bench stencil --only wave --peers plain --verbose\n"
        "  tilewright bench transport --suite leapfrog --only 'gyres/512*'\n"
        "  tilewright bench transport u.nc v.nc\n"
        "  tilewright bench loops lu blur --suite misses --cache 48K,12,64 --cache 2M,16,64\n"
        "  tilewright bench loops --suite tiles --report tiles.html\n"
        "  tilewright bench loops heat2d lu --suite rewriting --peers gcc --threads 1\n",
    .options = options,
    .run = run,
};
