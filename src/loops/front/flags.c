/* Only flags that change what the source means are passed on. The rest of a real command line is
 * for another compiler, or would write files or load plugins. */
#include "loops/front/parse.h"

#include <fnmatch.h>
#include <jansson.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static const char database_name[] = "compile_commands.json";

/* Each is followed by its value, in the same word or the next. */
static const char *const with_path[] = {"-I",        "-isystem", "-iquote",    "-idirafter",
                                        "-include",  "-imacros", "--sysroot=", "--sysroot",
                                        "-isysroot", NULL};
static const char *const with_macro[] = {"-D", "-U", NULL};

/* Patterns, from here on. */
static const char *const dropped_with_value[] = {
    "-o", "-x", "-M[FTQJ]", "-X*", "-mllvm", "--param", "-include-pch", "-target", "-arch", NULL};
static const char *const kept[] = {"-std=c[0-9]*",
                                   "-std=gnu[0-9]*",
                                   "-std=iso*",
                                   "-ansi",
                                   "-O[0-3s]",
                                   "-O",
                                   "-Ofast",
                                   "-pthread",
                                   "-f*signed-char",
                                   "-fshort-enums",
                                   "-fms-extensions",
                                   "-fpack-struct*",
                                   "-ffast-math",
                                   "-fmath-errno",
                                   "-fno-math-errno",
                                   "-ffreestanding",
                                   "-m32",
                                   "-m64",
                                   "-march=*",
                                   "-mavx*",
                                   "-msse*",
                                   "-mssse3",
                                   "-mfma",
                                   "-mf16c",
                                   "-mbmi*",
                                   "-nostdinc",
                                   NULL};
static const char *const openmp[] = {"-fopenmp", "-fopenmp=*", "-qopenmp", NULL};

void flags_add(parser *p, const char *flag) {
    *TW_APPEND(p->arena, p->flags.items, p->flags.count) = flag;
}

static bool matches(const char *const *patterns, const char *flag) {
    while (*patterns && fnmatch(*patterns, flag, 0))
        patterns++;
    return *patterns;
}

static const char *prefix_of(const char *const *prefixes, const char *flag) {
    while (*prefixes && strncmp(*prefixes, flag, strlen(*prefixes)) != 0)
        prefixes++;
    return *prefixes;
}

static bool exists(const char *path) { return !stat(path, &(struct stat){0}); }

/* A file to -include that is not in the folder is left to the search for headers. */
static const char *resolve(parser *p, const char *folder, const char *path) {
    const char *joined = folder ? tw_arena_print(p->arena, "%s/%s", folder, path) : path;
    return *path != '/' && exists(joined) ? joined : path;
}

/* A processor or a standard may be newer than this version of clang. */
static bool is_known_to_clang(parser *p, const char *flag) {
    if (flag[1] != 'm' && strncmp(flag, "-std=", 5) != 0)
        return true;
    CXTranslationUnit unit = NULL;
    clang_parseTranslationUnit2(p->index, "/dev/null", (const char *[]){"-xc", "-w", flag}, 3, NULL,
                                0, 0, &unit);
    bool is_known = unit && !clang_getNumDiagnostics(unit);
    clang_disposeTranslationUnit(unit);
    return is_known;
}

static tw_status add_useful(parser *p, const char *const *words, int count, const char *folder) {
    for (int k = 0; k < count; k++) {
        const char *word = words[k] + (strncmp(words[k], "-Wp,-", 5) ? 0 : 4);
        const char *path_flag = prefix_of(with_path, word);
        const char *flag = path_flag ? path_flag : prefix_of(with_macro, word);
        if (matches(dropped_with_value, word)) {
            k++;
        } else if (flag) {
            const char *value = word + strlen(flag);
            if (!*value && ++k == count)
                return tw_fail(TW_BAD_INPUT, "%s: the compiler flag %s lacks its value", p->path,
                               flag);
            value = *value ? value : words[k];
            flags_add(p, strcmp(flag, "--sysroot=") ? flag : "--sysroot");
            flags_add(p, path_flag ? resolve(p, folder, value) : value);
        } else if (matches(kept, word) && is_known_to_clang(p, word)) {
            flags_add(p, word);
        } else if (!fnmatch("-std=*2[3xy]", word, 0)) {
            flags_add(p, "-std=gnu2x");
        } else if (matches(openmp, word)) {
            flags_add(p, "-D_OPENMP=201511");
        }
    }
    return TW_OK;
}

static const char *real_path(parser *p, const char *path) {
    char real[PATH_MAX];
    return tw_arena_print(p->arena, "%s", realpath(path, real) ? real : path);
}

static void close_database(parser *p) {
    clang_CompileCommands_dispose(p->commands);
    clang_CompilationDatabase_dispose(p->database);
    p->commands = p->database = NULL;
}

static tw_status add_command(parser *p, CXCompileCommand command, const char *folder) {
    int count = (int)clang_CompileCommand_getNumArgs(command);
    const char **words = TW_NEW(p->arena, const char *, count);
    for (int k = 0; k < count; k++)
        words[k] = parser_keep(p, clang_CompileCommand_getArg(command, k));
    return add_useful(p, words, count, folder);
}

static bool are_strings(const json_t *list) {
    for (size_t k = 0; k < json_array_size(list); k++)
        if (!json_is_string(json_array_get(list, k)))
            return false;
    return json_array_size(list);
}

static bool is_entry(json_t *entry, json_error_t *error) {
    const char *text, *command = NULL;
    json_t *arguments = NULL;
    if (json_unpack_ex(entry, error, JSON_STRICT, "{s:s, s:s, s?s, s?s, s?o}", "directory", &text,
                       "file", &text, "output", &text, "command", &command, "arguments",
                       &arguments))
        return false;
    snprintf(error->text, sizeof error->text, "it needs a command, or a list of arguments");
    return arguments ? are_strings(arguments) : command != NULL;
}

/* libclang would print its complaints, and give the caller none. */
static tw_status check_database(const char *path) {
    json_error_t error;
    json_t *entries = json_load_file(path, 0, &error);
    if (!entries)
        return tw_fail(TW_BAD_INPUT, "%s:%d: not a valid compilation database: %s", path,
                       error.line, error.text);
    tw_status status =
        json_is_array(entries)
            ? TW_OK
            : tw_fail(TW_BAD_INPUT, "%s is not a valid compilation database: it is no list", path);
    for (size_t k = 0; k < json_array_size(entries) && status == TW_OK; k++)
        if (!is_entry(json_array_get(entries, k), &error))
            status = tw_fail(TW_BAD_INPUT, "%s is not a valid compilation database: entry %zu: %s",
                             path, k + 1, error.text);
    json_decref(entries);
    return status;
}

/* Entries are compared by their real paths, as either side may have gone through a link. */
static tw_status add_from_database(parser *p, const char *folder, bool *found) {
    tw_status status = check_database(tw_arena_print(p->arena, "%s/%s", folder, database_name));
    if (status != TW_OK)
        return status;
    CXCompilationDatabase_Error error;
    p->database = clang_CompilationDatabase_fromDirectory(folder, &error);
    if (!p->database)
        return tw_fail(TW_BAD_INPUT, "%s/%s is not a valid compilation database", folder,
                       database_name);
    p->commands = clang_CompilationDatabase_getAllCompileCommands(p->database);
    const char *wanted = real_path(p, p->path);
    for (unsigned k = 0; k < clang_CompileCommands_getSize(p->commands) && !*found; k++) {
        CXCompileCommand command = clang_CompileCommands_getCommand(p->commands, k);
        const char *base =
            resolve(p, folder, parser_keep(p, clang_CompileCommand_getDirectory(command)));
        const char *file = parser_keep(p, clang_CompileCommand_getFilename(command));
        *found = !strcmp(real_path(p, resolve(p, base, file)), wanted);
        if (*found)
            status = add_command(p, command, base);
    }
    close_database(p);
    return status;
}

static bool has_database(parser *p, const char *folder) {
    return exists(tw_arena_print(p->arena, "%s/%s", folder, database_name));
}

static tw_status add_from_named_database(parser *p, const char *path) {
    char *folder = tw_arena_print(p->arena, "%s", real_path(p, path));
    if (exists(folder) && !strcmp(basename(folder), database_name))
        *basename(folder) = 0;
    if (!has_database(p, folder))
        return tw_fail(TW_BAD_INPUT, "%s is neither a %s nor a folder with one", path,
                       database_name);
    bool found = false;
    tw_status status = add_from_database(p, folder, &found);
    if (status == TW_OK && !found)
        return tw_fail(TW_BAD_INPUT, "%s has no command for %s", path, p->path);
    return status;
}

static tw_status add_from_nearest_database(parser *p) {
    char *folder = tw_arena_print(p->arena, "%s", real_path(p, p->path));
    bool found = false;
    tw_status status = TW_OK;
    for (char *slash; !found && status == TW_OK && (slash = strrchr(folder, '/'));) {
        *slash = 0;
        const char *places[] = {tw_arena_print(p->arena, "%s/.", folder),
                                tw_arena_print(p->arena, "%s/build", folder)};
        for (int k = 0; k < 2 && !found && status == TW_OK; k++)
            if (has_database(p, places[k]))
                status = add_from_database(p, real_path(p, places[k]), &found);
    }
    return status;
}

tw_status flags_gather(parser *p, const tw_analysis_options *options) {
    tw_status status = options->compile_commands
                           ? add_from_named_database(p, options->compile_commands)
                           : add_from_nearest_database(p);
    return status == TW_OK ? add_useful(p, options->flags, options->flag_count, NULL) : status;
}
