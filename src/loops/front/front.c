#include "loops/front/front.h"

#include "loops/front/import.h"
#include "loops/front/script/scripts.h"

#include <pthread.h>
#include <stdio.h>
#include <string.h>

/* A tree is as deep as its longest sum, and clang's printer and the reader both recurse. Only
 * the pages that they reach take memory. */
enum { STACK_BYTES = 128 << 20, MOST_NAMES_LISTED = 20 };

typedef struct job {
    const char *path;
    const tw_analysis_options *options;
    tw_program *program;
    tw_script_file *scripts; /* may be null */
    parser parser;
    bool *parameter_is_used;
    string_list size_names;
    tw_status status;
    char message[1024];
} job;

static bool is_listed(const char *const *names, int count, const char *name) {
    for (int k = 0; k < count; k++)
        if (!strcmp(names[k], name))
            return true;
    return false;
}

static void list_name(tw_arena *arena, string_list *names, const char *name) {
    if (names->count <= MOST_NAMES_LISTED && !is_listed(names->items, names->count, name))
        *TW_APPEND(arena, names->items, names->count) = name;
}

static const char *joined(tw_arena *arena, string_list names) {
    const char *text = names.count ? names.items[0] : "none";
    for (int k = 1; k < names.count; k++)
        text =
            tw_arena_print(arena, "%s, %s", text, k < MOST_NAMES_LISTED ? names.items[k] : "...");
    return text;
}

/* clang has put their values in, so nothing shows which nests use them. */
static void list_constants(job *j, tw_nest *nest) {
    int first = nest->size_count;
    for (int k = 0; k < j->options->parameter_count; k++) {
        const tw_parameter *given = &j->options->parameters[k];
        if (!j->parser.is_constant[k])
            continue;
        int place = first;
        while (place < nest->size_count && strcmp(nest->sizes[place].name, given->name) != 0)
            place++;
        if (place == nest->size_count)
            TW_APPEND(j->parser.arena, nest->sizes, nest->size_count)->name =
                tw_arena_print(j->parser.arena, "%s", given->name);
        nest->sizes[place].value = given->value;
        nest->sizes[place].origin = TW_SIZE_GIVEN;
    }
}

static void add_outcome(job *j, reader *r, draft *d) {
    tw_program *program = j->program;
    tw_nest nest;
    if (d->refusal || !finish_nest(r, d, &nest)) {
        *TW_APPEND(r->arena, program->skipped, program->skipped_count) =
            (tw_skipped_nest){r->function->name, d->loop->place.line, d->loop->place.column,
                              d->cause_line, d->refusal};
        return;
    }
    list_constants(j, &nest);
    *TW_APPEND(r->arena, program->nests, program->nest_count) = nest;
    for (int k = 0; k < nest.size_count; k++)
        list_name(r->arena, &j->size_names, nest.sizes[k].name);
}

static void read_function(job *j, const c_file *file, const c_function *function) {
    reader r = reader_new(j->parser.arena, file, function, j->options, j->parameter_is_used);
    arguments_receive(&r);
    execute(&r, function->body);
    assume_sizes(&r);
    for (int k = 0; k < r.draft_count; k++)
        add_outcome(j, &r, r.drafts[k]);
    if (j->scripts)
        scripts_add(&r, j->scripts);
    reader_release(&r);
}

static tw_status check_functions(job *j, const c_file *file) {
    string_list defined = {0};
    for (int k = 0; k < file->function_count; k++)
        if (file->functions[k]->is_in_file)
            list_name(j->parser.arena, &defined, file->functions[k]->name);
    for (int wanted = 0; wanted < j->options->function_count; wanted++) {
        const char *name = j->options->functions[wanted];
        bool is_defined = false;
        for (int k = 0; k < file->function_count; k++)
            is_defined |= file->functions[k]->is_in_file && !strcmp(file->functions[k]->name, name);
        if (!is_defined)
            return tw_fail(TW_BAD_INPUT, "%s defines no function '%s'; it has: %s", j->path, name,
                           joined(j->parser.arena, defined));
    }
    return TW_OK;
}

static tw_status check_parameters(job *j) {
    for (int k = 0; k < j->options->parameter_count; k++)
        if (!j->parameter_is_used[k] && !j->parser.is_constant[k])
            return tw_fail(
                TW_BAD_INPUT,
                "%s has no integer variable or constant '%s'%s; the sizes of the loops are: %s",
                j->path, j->options->parameters[k].name,
                j->options->function_count ? " in the chosen functions" : "",
                joined(j->parser.arena, j->size_names));
    return TW_OK;
}

static tw_script_file describe_file(parser *p, const c_file *file) {
    string_list headers = parser_headers(p);
    return (tw_script_file){.source = file->source,
                            .source_bytes = strlen(file->source),
                            .has_openmp = parser_has_openmp(p),
                            .flag_count = p->flags.count,
                            .flags = p->flags.items,
                            .header_count = headers.count,
                            .headers = headers.items,
                            .macros = file->macros};
}

static tw_status read_program(void *context) {
    job *j = context;
    const tw_analysis_options *options = j->options;
    j->parameter_is_used = TW_NEW(j->parser.arena, bool, options->parameter_count);
    tw_status status = parser_open(&j->parser, j->path, options);
    if (status == TW_OK && j->scripts) /* new code must be right for the constants as they are */
        parser_find_constants(&j->parser, options);
    else if (status == TW_OK)
        status = parser_override_constants(&j->parser, options);
    if (status != TW_OK)
        return status;
    const c_file *file = import_file(j->parser.arena, &j->parser);
    status = check_functions(j, file);
    j->program->source = file->source;
    if (j->scripts)
        *j->scripts = describe_file(&j->parser, file);
    for (int k = 0; k < file->function_count && status == TW_OK; k++) {
        const c_function *function = file->functions[k];
        if (function->is_in_file &&
            (!options->function_count ||
             is_listed(options->functions, options->function_count, function->name)))
            read_function(j, file, function);
    }
    return status == TW_OK ? check_parameters(j) : status;
}

static void *run_job(void *context) {
    job *j = context;
    j->status = tw_arena_run(j->parser.arena, read_program, j);
    parser_close(&j->parser);
    snprintf(j->message, sizeof j->message, "%s", tw_last_error());
    return NULL;
}

static tw_status read_file(tw_arena *arena, const char *source_path,
                           const tw_analysis_options *options, tw_program *program,
                           tw_script_file *scripts) {
    tw_analysis_options chosen = options ? *options : (tw_analysis_options){0};
    chosen.threads = chosen.threads > 0 ? chosen.threads : tw_threads();
    job j = {.path = source_path,
             .options = &chosen,
             .program = program,
             .scripts = scripts,
             .parser = {.arena = arena, .keeps_names = scripts}};
    *program = (tw_program){0};
    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    int failure = pthread_create(&thread, &attributes, run_job, &j);
    pthread_attr_destroy(&attributes);
    if (failure)
        return tw_fail_memory("the thread that reads the source");
    pthread_join(thread, NULL);
    return j.status == TW_OK ? TW_OK : tw_fail(j.status, "%s", j.message);
}

tw_status tw_read_program(tw_arena *arena, const char *source_path,
                          const tw_analysis_options *options, tw_program *program) {
    return read_file(arena, source_path, options, program, NULL);
}

tw_status tw_read_scripts(tw_arena *arena, const char *source_path,
                          const tw_analysis_options *options, tw_script_file *file) {
    *file = (tw_script_file){0};
    return read_file(arena, source_path, options, &(tw_program){0}, file);
}
