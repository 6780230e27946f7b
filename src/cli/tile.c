/* tilewright tile */
#include "cli/analyze/request.h"
#include "cli/files.h"
#include "io/output.h"
#include "report/loops/library.h"
#include "report/loops/tiling.h"
#include "report/progress.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static struct {
    const char *output;
    bool diff, in_place, reassociate;
} settings;

static tw_status prepare_in_place(const char *input, cli_job *job) {
    struct stat file;
    if (settings.output)
        return tw_fail(TW_BAD_INPUT, "give either -o or --in-place, not both");
    if (stat(input, &file) != 0)
        return TW_OK; /* the reader will say why */
    if (!S_ISREG(file.st_mode))
        return tw_fail(TW_BAD_INPUT, "%s: --in-place needs an ordinary file", input);
    cli_job without_inputs = {.json = job->json};
    return cli_prepare_output(&input, &without_inputs);
}

static tw_status prepare_outputs(const cli_request *request, cli_job *job) {
    const char *input = request->files[0];
    if (settings.diff)
        job->text = stderr;
    if (settings.in_place)
        return prepare_in_place(input, job);
    if (cli_are_one_file(input, settings.output))
        return tw_fail(TW_BAD_INPUT, "%s is the input; to replace that, give --in-place",
                       settings.output);
    if (settings.diff && settings.output && strcmp(settings.output, "-") == 0)
        return tw_fail(TW_BAD_INPUT, "standard output cannot take both a file and --diff");
    tw_status status = cli_check_not_input(settings.output, request->options.compile_commands);
    return status == TW_OK ? cli_prepare_output(&settings.output, job) : status;
}

static bool show_progress(void *path, int nests_done, int nest_count) {
    if (tw_progress_due())
        tw_progress_show("Rewriting %s: %d of %d nests", (char *)path, nests_done, nest_count);
    return true;
}

static tw_status rewrite(const tw_loops_library *library, const cli_request *request,
                         tw_tiling **tiling) {
    tw_parameter parameters[CLI_MAX_NAMES];
    for (int i = 0; i < request->parameter_count; i++) {
        const cli_parameter *given = &request->parameters[i];
        if (given->count > 1)
            return tw_fail(TW_BAD_INPUT, "--param %s: code is tuned for one value, not a list",
                           given->name.text);
        parameters[i] = (tw_parameter){given->name.text, given->values[0]};
    }
    tw_tiling_options options = {request->options, settings.reassociate};
    options.analysis.functions = request->functions;
    options.analysis.function_count = request->function_count;
    options.analysis.parameters = parameters;
    options.analysis.parameter_count = request->parameter_count;
    options.analysis.progress = show_progress;
    options.analysis.context = request->files[0];
    const tw_status status = library->tile(request->files[0], &options, tiling);
    tw_progress_clear();
    return status;
}

/* `patch` and `git apply` take no links, no ".." and no absolute paths. So the name starts from
 * the current folder if the file is within that, and else from the root. */
static const char *name_for_patch(const char *path, char real[PATH_MAX]) {
    char folder[PATH_MAX];
    if (!realpath(path, real) || !getcwd(folder, sizeof folder))
        return path;
    const size_t length = strlen(folder);
    return real + 1 + (strncmp(real, folder, length) == 0 && real[length] == '/' ? length : 0);
}

static tw_status record_diff(const tw_tiling *tiling, const char *name, json_t *result) {
    char *text = NULL;
    size_t bytes = 0;
    FILE *memory = open_memstream(&text, &bytes);
    if (!memory)
        return tw_fail_memory("the diff");
    tw_status status = tw_tiling_print_diff(tiling, name, memory);
    if (fclose(memory) != 0)
        status = tw_fail_memory("the diff");
    if (status == TW_OK && json_object_set_new(result, "diff", json_stringn(text, bytes)) != 0)
        status = tw_fail(TW_BAD_INPUT, "%s: the diff is not UTF-8, so ask for it without --json",
                         tiling->path);
    free(text);
    return status;
}

static tw_status show_diff(const tw_tiling *tiling, cli_job *job) {
    char real[PATH_MAX];
    const char *name = name_for_patch(tiling->path, real);
    if (job->json)
        return record_diff(tiling, name, job->result);
    const tw_status status = tw_tiling_print_diff(tiling, name, stdout);
    fflush(stdout);
    return status;
}

static tw_status check_not_header(const tw_tiling *tiling) {
    for (int i = 0; i < tiling->header_count; i++)
        if (cli_are_one_file(tiling->headers[i], settings.output))
            return tw_fail(TW_BAD_INPUT, "%s includes %s; give the output another name",
                           tiling->path, settings.output);
    return TW_OK;
}

static tw_status deliver(const tw_tiling *tiling, cli_job *job) {
    const bool replaces_input = settings.in_place && tw_changed_nests(tiling) > 0;
    const tw_tiling_report report = {.tiling = tiling,
                                     .saved_as = replaces_input ? tiling->path : settings.output,
                                     .only_reports =
                                         !settings.output && !settings.diff && !settings.in_place,
                                     .reassociates = settings.reassociate};
    tw_status status = settings.diff ? show_diff(tiling, job) : TW_OK;
    if (status == TW_OK && report.saved_as)
        status = tw_output_save(report.saved_as, tiling->output, tiling->output_bytes);
    if (status != TW_OK)
        return status;
    tw_json_set_text(job->result, "file", tiling->path);
    tw_json_set_text(job->result, "output", report.saved_as);
    tw_tiling_record_nests(tiling, job->result);
    if (!job->json)
        tw_tiling_print(&report, job->text);
    return TW_OK;
}

static tw_status run(cli_job *job) {
    const cli_request *request = cli_request_of(job);
    tw_loops_library library;
    tw_tiling *tiling = NULL;
    tw_status status = prepare_outputs(request, job);
    if (status == TW_OK)
        status = tw_load_loops(&library);
    if (status == TW_OK)
        status = rewrite(&library, request, &tiling);
    if (status != TW_OK)
        return status;
    status = check_not_header(tiling);
    if (status == TW_OK)
        status = deliver(tiling, job);
    library.free_tiling(tiling);
    return status;
}

static const cli_option options[] = {
    {"output", 'o', "OUT.c", "write the new file; - is standard output", .text = &settings.output},
    {"diff", 0, NULL, "print the change, for patch -p1 or git apply", .flag = &settings.diff},
    {"in-place", 0, NULL, "replace FILE.c", .flag = &settings.in_place},
    CLI_REQUEST_OPTIONS,
    {"reassociate", 0, NULL, "reorder sums too, which changes their rounding",
     .flag = &settings.reassociate},
    {0},
};

const cli_command cli_tile_command = {
    .name = "tile",
    .summary = "rewrite C loops so that they give the same results sooner",
    .operands = "FILE.c",
    .least_operands = 1,
    .most_operands = 1,
    .takes_flags = true,
    .details = "Reorders, fuses, skews, tiles and unrolls the loop nests of a C file, and leaves\n"
               "the rest of its text alone. The new file is plain C that gives the same bits.\n"
               "A nest with no predicted gain stays as it is, and the report says why. Without\n"
               "-o, --diff or --in-place, there is only the report.\n\n"
               "--param, --cache and --threads only tune the code: it is right for any sizes.\n"
               "Give the FLAGS that the file is compiled with, such as -I and -D; they are added\n"
               "to those in compile_commands.json.\n",
    .examples = "  tilewright tile loops.c -o fast.c && cc -O3 -march=native -fopenmp -c fast.c\n"
                "  tilewright tile loops.c --function smooth --param n=2000 --diff -- -Iinclude\n",
    .options = options,
    .run = run,
};
