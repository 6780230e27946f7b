/* tilewright analyze */
#include "cli/analyze/versions.h"
#include "cli/files.h"
#include "report/progress.h"

#include <string.h>

enum { USUAL_TOP = 3 };

static struct {
    const char *report;
    int64_t top;
    bool measure, verbose;
} settings;

/* In `--report a.c b.c` the page's name was forgotten, and a header is an input too. */
static tw_status prepare_report(cli_job *job) {
    const char *ending = settings.report ? strrchr(settings.report, '.') : NULL;
    if (ending && (strcmp(ending, ".c") == 0 || strcmp(ending, ".h") == 0))
        return tw_fail(TW_BAD_INPUT, "--report writes a page, but %s is the name of C source",
                       settings.report);
    tw_status status =
        cli_check_not_input(settings.report, cli_loops_request.options.compile_commands);
    return status == TW_OK ? cli_prepare_output(&settings.report, job) : status;
}

static tw_status measure_one_thread(tw_ceilings *ceilings) {
    int threads = tw_threads();
    tw_progress_show("Measuring the ceilings");
    tw_set_threads(1);
    tw_status status = tw_machine_measure(ceilings);
    tw_set_threads(threads);
    return status;
}

/* A comparison shows only its tables, unless more is asked for. */
static int64_t nests_in_full(bool compares) {
    if (settings.top)
        return settings.top;
    return settings.verbose ? INT_MAX : compares ? 0 : USUAL_TOP;
}

static tw_status report(const tw_study *study, cli_job *job) {
    tw_status status = settings.report ? tw_study_save_page(study, settings.report) : TW_OK;
    if (status != TW_OK)
        return status;
    if (job->json) {
        tw_study_record(study, job->result);
        tw_json_set_text(job->result, "report", settings.report);
    } else {
        tw_study_print(study, job->text);
    }
    return TW_OK;
}

static tw_status run(cli_job *job) {
    static tw_ceilings ceilings;
    static cli_versions versions;
    cli_request *request = cli_request_of(job);
    tw_study study = {.versions = versions.items,
                      .compares = cli_request_compares(request),
                      .caches_given = request->options.cache_levels > 0,
                      .verbose = settings.verbose,
                      .command_line = job->line};
    study.top = nests_in_full(study.compares);
    request->options.without_advice |= study.top == 0 && !job->json && !settings.report;
    tw_status status = prepare_report(job);
    if (status == TW_OK && settings.measure) {
        request->options.ceilings = &ceilings;
        status = measure_one_thread(&ceilings);
    }
    if (status == TW_OK)
        status = cli_analyze_versions(request, &versions);
    study.version_count = versions.count;
    if (status == TW_OK)
        status = report(&study, job);
    cli_versions_free(&versions);
    return status;
}

static const cli_option options[] = {
    CLI_REQUEST_OPTIONS,
    {"compare", 0, NULL, "set the functions side by side", .flag = &cli_loops_request.by_function},
    {"report", 0, "OUT.html", "write a page with the source and charts", .text = &settings.report},
    {"measure", 0, NULL, "measure the ceilings, not take typical ones", .flag = &settings.measure},
    {"no-advice", 0, NULL, "try no other orders, tiles or padding",
     .flag = &cli_loops_request.options.without_advice},
    {"top", 0, "N", "show the N slowest nests in full (default: 3)", .count = &settings.top},
    {"verbose", 'v', NULL, "show everything, with Wolfe's reuse factors",
     .flag = &settings.verbose},
    {0},
};

const cli_command cli_analyze_command = {
    .name = "analyze",
    .summary = "predict the cache misses of C loops, and say how to avoid them",
    .operands = "FILE.c...",
    .least_operands = 1,
    .most_operands = INT_MAX,
    .takes_flags = true,
    .details = "Reads C source, without running it, and predicts each loop nest's misses in\n"
               "each cache, the references that cause them, and what another loop order, tiles\n"
               "or padding would gain. The compiler's FLAGS, such as -I and -D, are added to\n"
               "those in compile_commands.json. --threads is the team that runs OpenMP loops.\n\n"
               "Versions of a loop are set side by side if you give several files, a list of\n"
               "values such as --param B=16,32,64, or --compare for the functions of a file.\n",
    .examples = "  tilewright analyze loops.c --param n=2000\n"
                "  tilewright analyze loops.c --cache 32K,8,64 --cache 1M,16,64 -- -DNDEBUG\n"
                "  tilewright analyze loops.c --compare --param B=16,32,64 --report loops.html\n",
    .options = options,
    .run = run,
};
