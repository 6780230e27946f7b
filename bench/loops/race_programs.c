/* Which programs race, and how they are built. */
#include "loops/race.h"

#include "loops/process.h"
#include "tilewright/machine.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

const char *const tw_toolchain_names[TW_TOOLCHAINS] = {"gcc", "clang", "polly"};

/* Without hoisting, Polly gives up on sizes that are read from a struct. */
#define POLLY "-mllvm -polly -mllvm -polly-invariant-load-hoisting"
#define STRIPMINE " -mllvm -polly-vectorizer=stripmine"
/* Where Polly finds nothing to share out, this leaves the very program of its serial mode. */
#define PARALLEL " -mllvm -polly-parallel -Wl,--as-needed -lgomp -Wl,--no-as-needed"

static const tw_recipe recipes[] = {
    {false, TW_GCC, false, "", ""},
    {false, TW_CLANG, false, "", ""},
    {false, TW_POLLY, false, "", POLLY},
    {false, TW_POLLY, false, "stripmine", POLLY STRIPMINE},
    {true, TW_GCC, false, "gcc", ""},
    {true, TW_CLANG, false, "clang", ""},
    {false, TW_GCC, true, "openmp", "-fopenmp"},
    {false, TW_CLANG, true, "openmp", "-fopenmp"},
    {false, TW_POLLY, true, "parallel", POLLY PARALLEL},
    {false, TW_POLLY, true, "parallel stripmine", POLLY STRIPMINE PARALLEL},
    {true, TW_GCC, true, "gcc openmp", "-fopenmp"},
    {true, TW_CLANG, true, "clang openmp", "-fopenmp"},
};

static bool is_peer(const tw_settings *settings, tw_toolchain toolchain) {
    return tw_is_selected(settings->peers, tw_toolchain_names[toolchain]);
}

static tw_tool find_polly(tw_tool clang, double patience) {
    const char *trial[] = {"clang", "-mllvm",    "-polly",      "-xc",
                           "-c",    "/dev/null", "-o/dev/null", NULL};
    tw_text unused;
    if (!clang.found || tw_run_program(trial, patience, &unused) == TW_OK)
        return clang;
    return (tw_tool){.version = tw_text_of("this clang lacks Polly (%s)", tw_last_error())};
}

/* Our output needs a compiler even where there are no peers. */
void tw_find_toolchains(tw_board *board, tw_tool tools[TW_TOOLCHAINS]) {
    const tw_settings *settings = board->settings;
    const bool wants_clang = is_peer(settings, TW_CLANG) || is_peer(settings, TW_POLLY);
    if (is_peer(settings, TW_GCC) || !wants_clang)
        tools[TW_GCC] = tw_find_tool("gcc", "gcc", settings->patience);
    if (wants_clang)
        tools[TW_CLANG] = tw_find_tool("clang", "clang", settings->patience);
    if (is_peer(settings, TW_POLLY))
        tools[TW_POLLY] = find_polly(tools[TW_CLANG], settings->patience);
    for (int i = 0; i < TW_TOOLCHAINS; i++)
        if (*tools[i].version.text)
            tw_json_set_text(board->peers, tw_toolchain_names[i], tools[i].version.text);
}

static bool applies(const tw_race *race, const tw_recipe *recipe) {
    if (!race->tools[recipe->toolchain].found ||
        (recipe->is_threaded && race->settings->threads == 1))
        return false;
    const bool needs_pragmas = recipe->is_threaded && recipe->toolchain != TW_POLLY;
    return recipe->is_ours || (is_peer(race->settings, recipe->toolchain) &&
                               (!needs_pragmas || strstr(race->kernel.text, "omp ")));
}

void tw_race_enter(tw_race *race) {
    for (const tw_recipe *r = recipes; r < recipes + sizeof recipes / sizeof *recipes; r++)
        if (applies(race, r))
            race->runners[race->runner_count++] =
                (tw_runner){r, .threads = r->is_threaded ? race->settings->threads : 1};
}

tw_runner tw_race_reference(const tw_race *race) {
    return (tw_runner){&recipes[race->tools[TW_GCC].found ? TW_GCC : TW_CLANG], .threads = 1};
}

/* The name tells all that the program was made from, so one that was kept can be used again. */
static tw_path path_of(const tw_race *race, const tw_recipe *recipe, const char *command) {
    tw_machine machine;
    (void)tw_machine_describe(&machine);
    tw_kernel kernel = race->kernel;
    kernel.text = recipe->is_ours ? race->rewritten[recipe->is_threaded] : kernel.text;
    uint64_t hash =
        tw_workshop_fingerprint(race->workshop, &kernel, &race->tools[recipe->toolchain]);
    hash = tw_hash_text(tw_hash_text(hash, command), machine.processor);
    return tw_path_in(race->workshop->results_folder,
                      tw_text_of("%s-%016llx", kernel.function, (unsigned long long)hash).text);
}

tw_status tw_race_program(const tw_race *race, const tw_runner *runner, bool is_exact,
                          tw_path *program) {
    const tw_recipe *recipe = runner->recipe;
    const tw_text command =
        tw_text_of("%s -O3 -march=native %s%s", recipe->toolchain == TW_GCC ? "gcc" : "clang",
                   recipe->flags, is_exact ? " -ffp-contract=off" : "");
    *program = path_of(race, recipe, command.text);
    if (access(program->text, X_OK) == 0)
        return TW_OK;
    const tw_path unfinished =
        tw_path_in(race->workshop->results_folder,
                   tw_text_of("unfinished-%d-%d", (int)getpid(), (int)(recipe - recipes)).text);
    const tw_path *source =
        recipe->is_ours ? &race->rewritten_paths[recipe->is_threaded] : &race->original_path;
    tw_status status =
        tw_workshop_compile(race->workshop, &race->kernel, source, command, &unfinished);
    if (status == TW_OK && rename(unfinished.text, program->text) != 0)
        status = tw_fail(TW_UNAVAILABLE, "the compiler left no program: %s", strerror(errno));
    unlink(unfinished.text);
    return status;
}
