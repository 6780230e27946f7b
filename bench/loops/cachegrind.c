#include "loops/cachegrind.h"

#include "base/random.h"
#include "harness/names.h"
#include "loops/process.h"

#include <errno.h>
#include <unistd.h>

#define EVENTS "Ir I1mr ILmr Dr D1mr DLmr Dw D1mw DLmw"
enum { READS = 3, WRITES = 6, EVENT_COUNT = 9, SHORTEST_LINE = 32 };

tw_text tw_cache_name(const tw_cache *cache) {
    const int unit = (cache->bytes % (1 << 10) == 0) + (cache->bytes % (1 << 20) == 0);
    return tw_text_of("%lld%s,%d,%d", (long long)(cache->bytes >> (10 * unit)),
                      (const char *[]){"", "K", "M"}[unit], cache->ways, cache->line_bytes);
}

tw_status tw_check_simulated_cache(const tw_cache *cache) {
    const int64_t set_bytes = (int64_t)cache->ways * cache->line_bytes;
    const int64_t sets =
        set_bytes > 0 && cache->bytes % set_bytes == 0 ? cache->bytes / set_bytes : 0;
    if (__builtin_popcountll(sets) == 1 && cache->line_bytes >= SHORTEST_LINE &&
        cache->bytes <= INT32_MAX)
        return TW_OK;
    return tw_fail(TW_BAD_INPUT,
                   "cachegrind cannot simulate the cache %s: it needs a power of two of sets, "
                   "lines of %d bytes or more, and less than 2 GiB",
                   tw_cache_name(cache).text, SHORTEST_LINE);
}

/* A line's number, and then its counts. Those that are left off are 0. */
static void add_line(char *line, tw_counts *counts) {
    double events[EVENT_COUNT];
    line += strcspn(line, " ");
    for (int event = 0; event < EVENT_COUNT; event++)
        events[event] = strtod(line, &line);
    counts->accesses += events[READS] + events[WRITES];
    for (int level = 0; level < TW_SIMULATED_LEVELS; level++)
        counts->misses[level] += events[READS + 1 + level] + events[WRITES + 1 + level];
}

/* The compiler may split parts off a function, as FUNCTION.cold. */
static bool is_part_of(const char *symbol, const char *function) {
    return tw_name_skip(&symbol, function) && (*symbol == '\n' || *symbol == '.');
}

static tw_status read_counts(const char *path, const char *function, tw_counts *counts) {
    FILE *file = fopen(path, "re");
    if (!file)
        return tw_fail(TW_UNAVAILABLE, "%s: %s", path, strerror(errno));
    *counts = (tw_counts){0};
    char *line = NULL;
    bool has_events = false, is_inside = false, is_whole = false;
    for (size_t room = 0; getline(&line, &room, file) > 0;) {
        const char *rest = line;
        if (tw_name_skip(&rest, "events: " EVENTS))
            has_events = true;
        else if (tw_name_skip(&rest, "fn="))
            is_inside = is_part_of(rest, function);
        else if (tw_name_skip(&rest, "summary:"))
            is_whole = true;
        else if (is_inside && isdigit((unsigned char)*line))
            add_line(line, counts);
    }
    free(line);
    fclose(file);
    if (has_events && is_whole && counts->misses[TW_SIMULATED_LEVELS - 1] > 0)
        return TW_OK;
    return tw_fail(TW_UNAVAILABLE, "cachegrind counted no misses in %s", function);
}

static tw_text cache_option(const char *level, const tw_cache *cache) {
    return tw_text_of("--%s=%lld,%d,%d", level, (long long)cache->bytes, cache->ways,
                      cache->line_bytes);
}

/* To valgrind, a percent sign in the name of its output starts a substitution. */
static void write_output_option(const char *path, char *option) {
    option = stpcpy(option, "--cachegrind-out-file=");
    for (; *path; path++) {
        if (*path == '%')
            *option++ = '%';
        *option++ = *path;
    }
    *option = '\0';
}

static tw_status simulate(const tw_workshop *workshop, const tw_path *program,
                          const tw_cache caches[TW_SIMULATED_LEVELS], const tw_path *counts) {
    const tw_path unfinished =
        tw_path_in(workshop->results_folder, tw_text_of("unfinished-%d", (int)getpid()).text);
    char output[2 * sizeof unfinished];
    write_output_option(unfinished.text, output);
    const tw_text first = cache_option("D1", &caches[0]), last = cache_option("LL", &caches[1]);
    const tw_text seed = tw_text_of("%llu", (unsigned long long)workshop->seed);
    const tw_text flush = tw_text_of("%lld", 2 * (long long)(caches[0].bytes + caches[1].bytes));
    const char *arguments[] = {"valgrind",
                               "--tool=cachegrind",
                               "--command-line-only=yes",
                               "--quiet",
                               "--vgdb=no",
                               "--cache-sim=yes",
                               "--I1=32768,8,64",
                               first.text,
                               last.text,
                               output,
                               program->text,
                               seed.text,
                               flush.text,
                               NULL};
    tw_text unused;
    const tw_status status = tw_run_program(arguments, workshop->patience, &unused);
    if (status == TW_OK && rename(unfinished.text, counts->text) != 0)
        return tw_fail(TW_UNAVAILABLE, "cachegrind left no counts: %s", strerror(errno));
    unlink(unfinished.text);
    return status;
}

/* Of everything that the counts depend on, but for the files that a kernel includes. */
static uint64_t fingerprint(const tw_workshop *workshop, const tw_kernel *kernel,
                            const tw_cache caches[TW_SIMULATED_LEVELS]) {
    uint64_t hash =
        tw_mix(workshop->seed) ^ tw_workshop_fingerprint(workshop, kernel, &workshop->compiler);
    for (int level = 0; level < TW_SIMULATED_LEVELS; level++)
        hash = tw_hash_text(hash, tw_cache_name(&caches[level]).text);
    return hash;
}

tw_status tw_count_misses(tw_workshop *workshop, const tw_kernel *kernel,
                          const tw_cache caches[TW_SIMULATED_LEVELS], tw_counts *counts) {
    const tw_text name = tw_text_of("%s-%016llx.cachegrind", kernel->function,
                                    (unsigned long long)fingerprint(workshop, kernel, caches));
    const tw_path path = tw_path_in(workshop->results_folder, name.text);
    const tw_path program = tw_workshop_path(workshop, "program");
    tw_status status = TW_OK;
    if (access(path.text, R_OK) != 0) {
        status = tw_workshop_build(workshop, kernel, &program);
        if (status == TW_OK)
            status = simulate(workshop, &program, caches, &path);
    }
    return status == TW_OK ? read_counts(path.text, kernel->function, counts) : status;
}
