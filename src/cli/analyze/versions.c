#include "cli/analyze/versions.h"

#include "base/status.h"
#include "report/loops/figures.h"
#include "report/progress.h"

#include <inttypes.h>
#include <string.h>

enum { WIDEST_FILE = 120 };

/* Which of the request's functions and parameters something goes by. */
typedef struct selection {
    bool functions[CLI_MAX_NAMES], parameters[CLI_MAX_NAMES];
} selection;

/* One call of the analyser. `choice` counts through the combinations of the parameters' values. */
typedef struct trial {
    const cli_request *request;
    const char *file;
    selection names;
    int choice;
} trial;

/* Past TW_MAX_VERSIONS it stops counting. */
static int choice_count(const cli_request *request) {
    int count = 1;
    for (int i = 0; i < request->parameter_count && count <= TW_MAX_VERSIONS; i++)
        count *= request->parameters[i].count;
    return count;
}

bool cli_request_compares(const cli_request *request) {
    return request->by_function || request->file_count > 1 || choice_count(request) > 1;
}

/* The last parameter changes fastest. */
static int64_t value_in(const cli_request *request, int choice, int parameter) {
    const cli_parameter *parameters = request->parameters;
    for (int i = request->parameter_count - 1; i > parameter; i--)
        choice /= parameters[i].count;
    return parameters[parameter].values[choice % parameters[parameter].count];
}

static tw_status analyze(const tw_loops_library *library, const trial *t,
                         tw_analysis_options options, tw_analysis **analysis) {
    const cli_request *request = t->request;
    const char *functions[CLI_MAX_NAMES];
    tw_parameter parameters[CLI_MAX_NAMES];
    options.functions = functions;
    options.parameters = parameters;
    for (int i = 0; i < request->function_count; i++)
        if (t->names.functions[i])
            functions[options.function_count++] = request->functions[i];
    for (int i = 0; i < request->parameter_count; i++)
        if (t->names.parameters[i])
            parameters[options.parameter_count++] =
                (tw_parameter){request->parameters[i].name.text, value_in(request, t->choice, i)};
    return library->analyze(t->file, &options, analysis);
}

static bool stop_once_read(void *context, int nests_done, int nest_count) {
    (void)context, (void)nests_done, (void)nest_count;
    return false;
}

static bool is_accepted(const tw_loops_library *library, const trial *t) {
    tw_analysis_options options = t->request->options;
    options.progress = stop_once_read;
    tw_analysis *none;
    return analyze(library, t, options, &none) == TW_CANCELLED;
}

static selection every_name(void) {
    selection names;
    for (int i = 0; i < CLI_MAX_NAMES; i++)
        names.functions[i] = names.parameters[i] = true;
    return names;
}

/* The names that a file has. The library refuses any other, but when a plain version is compared
 * with a tiled one, only the second has the tile's size. A file that is wrong in itself, or has
 * none of the functions, keeps all the names and so gets its message later. */
static selection names_of(const tw_loops_library *library, const cli_request *request,
                          const char *file) {
    trial whole = {request, file, every_name(), 0}, part = {.request = request, .file = file};
    if (is_accepted(library, &whole) || !is_accepted(library, &part))
        return whole.names;
    bool has_function = request->function_count == 0;
    for (int i = 0; i < request->function_count; i++) {
        part.names.functions[i] = true;
        part.names.functions[i] = is_accepted(library, &part);
        has_function |= part.names.functions[i];
    }
    for (int i = 0; i < request->parameter_count && has_function; i++) {
        part.names.parameters[i] = true;
        part.names.parameters[i] = is_accepted(library, &part);
    }
    return has_function ? part.names : whole.names;
}

/* A name that no file has goes to the first, for the library to refuse. */
static void share_out_names(const tw_loops_library *library, const cli_request *request,
                            selection *names) {
    selection found = {0};
    for (int file = 0; file < request->file_count; file++) {
        bool may_differ =
            request->file_count > 1 && request->function_count + request->parameter_count > 0;
        names[file] = may_differ ? names_of(library, request, request->files[file]) : every_name();
        for (int i = 0; i < CLI_MAX_NAMES; i++) {
            found.functions[i] |= names[file].functions[i];
            found.parameters[i] |= names[file].parameters[i];
        }
    }
    for (int i = 0; i < CLI_MAX_NAMES; i++) {
        names[0].functions[i] |= !found.functions[i];
        names[0].parameters[i] |= !found.parameters[i];
    }
}

static tw_status refuse_too_many(void) {
    return tw_fail(TW_BAD_INPUT, "at most %d versions can be compared", TW_MAX_VERSIONS);
}

static bool is_same_code(const tw_version *a, const tw_version *b) {
    return strcmp(a->analysis->path, b->analysis->path) == 0 &&
           (!a->function || (b->function && strcmp(a->function, b->function) == 0));
}

static tw_status add_version(cli_versions *versions, const trial *t, const tw_analysis *analysis,
                             const char *function) {
    tw_version version = {.analysis = analysis, .function = function};
    for (int i = 0; i < versions->count; i++)
        if (versions->choices[i] == t->choice && is_same_code(&versions->items[i], &version))
            return TW_OK;
    if (versions->count == TW_MAX_VERSIONS)
        return refuse_too_many();
    versions->choices[versions->count] = t->choice;
    versions->items[versions->count] = version;
    return tw_version_sum_up(&versions->items[versions->count++]);
}

/* Those that were named, in that order, or else those with loops. */
static tw_status add_functions(cli_versions *versions, const trial *t,
                               const tw_analysis *analysis) {
    const cli_request *request = t->request;
    if (!request->function_count && !analysis->nest_count && !analysis->skipped_count)
        return add_version(versions, t, analysis, NULL);
    tw_status status = TW_OK;
    for (int i = 0; i < request->function_count && status == TW_OK; i++)
        if (t->names.functions[i])
            status = add_version(versions, t, analysis, request->functions[i]);
    for (int i = 0; i < analysis->nest_count && status == TW_OK; i++)
        status = add_version(versions, t, analysis, analysis->nests[i].function);
    for (int i = 0; i < analysis->skipped_count && status == TW_OK; i++)
        status = add_version(versions, t, analysis, analysis->skipped[i].function);
    return status;
}

static bool show_progress(void *title, int nests_done, int nest_count) {
    if (tw_progress_due())
        tw_progress_show("%s: %d of %d nests", ((tw_text *)title)->text, nests_done, nest_count);
    return true;
}

static tw_status run_trial(cli_versions *versions, const trial *t, tw_text title) {
    tw_analysis_options options = t->request->options;
    options.progress = show_progress;
    options.context = &title;
    tw_progress_show("%s", title.text);
    tw_analysis *analysis;
    tw_status status = analyze(&versions->library, t, options, &analysis);
    if (status != TW_OK)
        return status;
    versions->analyses[versions->analysis_count++] = analysis;
    return t->request->by_function ? add_functions(versions, t, analysis)
                                   : add_version(versions, t, analysis, NULL);
}

static bool differs_only_in(const cli_request *request, int choice, int other, int parameter) {
    for (int i = 0; i < request->parameter_count; i++)
        if (i != parameter && value_in(request, choice, i) != value_in(request, other, i))
            return false;
    return true;
}

/* Every nest of a file lists a macro, whether it uses it or not. */
static bool is_listed_by_all_code(const cli_versions *versions, const char *name) {
    bool has_other_code = false;
    for (int i = 0; i < versions->count; i++) {
        if (!tw_version_size(&versions->items[i], name))
            return false;
        has_other_code |= !is_same_code(&versions->items[0], &versions->items[i]);
    }
    return has_other_code;
}

static bool depends_on(const cli_request *request, const cli_versions *versions, int index,
                       int parameter) {
    const tw_version *version = &versions->items[index];
    for (int i = 0; i < versions->count; i++)
        if (is_same_code(version, &versions->items[i]) &&
            differs_only_in(request, versions->choices[index], versions->choices[i], parameter) &&
            !tw_versions_agree(version, &versions->items[i]))
            return true;
    const char *name = request->parameters[parameter].name.text;
    return tw_version_size(version, name) && !is_listed_by_all_code(versions, name);
}

static void add_word(tw_text *name, const char *word) {
    *name = tw_text_of("%s%s%s", name->text, *name->text ? " " : "", word);
}

/* What sets it apart from the others: its file, its function, and the sizes that it depends on. */
static tw_text name_of(const cli_request *request, const cli_versions *versions, int index) {
    const tw_version *version = &versions->items[index];
    tw_text name = {""}, file = tw_shortened(version->analysis->path, WIDEST_FILE);
    if (request->file_count > 1)
        add_word(&name, file.text);
    if (version->function)
        add_word(&name, version->function);
    for (int i = 0; i < request->parameter_count; i++)
        if (request->parameters[i].count > 1 && depends_on(request, versions, index, i))
            add_word(&name, tw_text_of("%s=%" PRId64, request->parameters[i].name.text,
                                       value_in(request, versions->choices[index], i))
                                .text);
    return *name.text ? name : file;
}

static bool is_among(const tw_version *version, const tw_version *others, int count) {
    for (int i = 0; i < count; i++)
        if (strcmp(others[i].name.text, version->name.text) == 0 &&
            is_same_code(&others[i], version) && tw_versions_agree(&others[i], version))
            return true;
    return false;
}

/* A version that does not depend on a size is listed once, however many values the size takes. */
static void name_and_merge(const cli_request *request, cli_versions *versions) {
    for (int i = 0; i < versions->count; i++)
        versions->items[i].name = name_of(request, versions, i);
    int kept = 0;
    for (int i = 0; i < versions->count; i++) {
        if (is_among(&versions->items[i], versions->items, kept)) {
            tw_version_free(&versions->items[i]);
            continue;
        }
        versions->choices[kept] = versions->choices[i];
        versions->items[kept++] = versions->items[i];
    }
    versions->count = kept;
}

tw_status cli_analyze_versions(const cli_request *request, cli_versions *versions) {
    int choices = choice_count(request);
    if (request->file_count > TW_MAX_VERSIONS / choices)
        return refuse_too_many();
    tw_status status = tw_load_loops(&versions->library);
    if (status != TW_OK)
        return status;
    selection names[TW_MAX_VERSIONS] = {0};
    share_out_names(&versions->library, request, names);
    int trials = request->file_count * choices;
    for (int i = 0; i < trials && status == TW_OK; i++) {
        trial t = {request, request->files[i / choices], names[i / choices], i % choices};
        status =
            run_trial(versions, &t,
                      tw_text_of("Analysing %s%s", t.file,
                                 trials > 1 ? tw_text_of(" (%d of %d)", i + 1, trials).text : ""));
    }
    tw_progress_clear();
    if (status == TW_OK)
        name_and_merge(request, versions);
    return status;
}

void cli_versions_free(cli_versions *versions) {
    for (int i = 0; i < versions->count; i++)
        tw_version_free(&versions->items[i]);
    for (int i = 0; i < versions->analysis_count; i++)
        versions->library.free(versions->analyses[i]);
}
