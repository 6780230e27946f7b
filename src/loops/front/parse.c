#include "loops/front/parse.h"

#include "loops/front/tokens.h"

#include <errno.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

enum { LARGEST_FILE = 1 << 30, LONGEST_CHAIN = 20000 };

static const char undeclared[] = "use of undeclared identifier ";

#define FALLBACK_FOLDER "/tilewright/include"

/* clang's omp.h comes with its OpenMP library, which a user of gcc need not have. */
static const char fallback_omp_h[] =
    "#pragma once\n"
    "typedef struct { void *opaque; } omp_lock_t, omp_nest_lock_t;\n"
    "typedef enum omp_sched_t { omp_sched_static = 1, omp_sched_dynamic, omp_sched_guided,\n"
    "                           omp_sched_auto } omp_sched_t;\n"
    "typedef enum omp_proc_bind_t { omp_proc_bind_false, omp_proc_bind_true,\n"
    "    omp_proc_bind_master, omp_proc_bind_close, omp_proc_bind_spread } omp_proc_bind_t;\n"
    "int omp_get_thread_num(void), omp_get_num_threads(void), omp_get_max_threads(void);\n"
    "int omp_get_num_procs(void), omp_in_parallel(void);\n"
    "void omp_set_num_threads(int), omp_set_dynamic(int);\n"
    "double omp_get_wtime(void), omp_get_wtick(void);\n";

/* Without warnings, newer versions also accept what gcc does, such as undeclared functions. */
static const char *const fixed_flags[] = {
    "-xc",           "-Wno-everything",      "-Wsource-uses-openmp", "-idirafter",
    FALLBACK_FOLDER, "-fbracket-depth=1024", "-fno-spell-checking"};

const char *parser_keep(parser *p, CXString string) {
    p->string = string;
    p->holds_string = true;
    const char *text = clang_getCString(string);
    const char *copy = tw_arena_print(p->arena, "%s", text ? text : "");
    p->holds_string = false;
    clang_disposeString(string);
    return copy;
}

const char *parser_print(parser *p, CXCursor declaration) {
    CXPrintingPolicy policy = clang_getCursorPrintingPolicy(declaration);
    clang_PrintingPolicy_setProperty(policy, CXPrintingPolicy_AnonymousTagLocations, false);
    clang_PrintingPolicy_setProperty(policy, CXPrintingPolicy_Indentation, 0);
    CXString text = clang_getCursorPrettyPrinted(declaration, policy);
    clang_PrintingPolicy_dispose(policy);
    return parser_keep(p, text);
}

bool parser_is_own_function(CXTranslationUnit unit, CXCursor cursor) {
    if (cursor.kind != CXCursor_FunctionDecl || !clang_isCursorDefinition(cursor))
        return false;
    CXFile file;
    unsigned offset;
    clang_getExpansionLocation(clang_getCursorLocation(cursor), &file, NULL, NULL, &offset);
    return file && clang_Location_isFromMainFile(clang_getLocationForOffset(unit, file, offset));
}

typedef struct search {
    enum CXCursorKind kind;
    const char *name;
    int skipped; /* how many matches to pass over */
    CXCursor found;
} search;

static enum CXChildVisitResult test_definition(CXCursor cursor, CXCursor parent,
                                               CXClientData data) {
    (void)parent;
    search *s = data;
    if (cursor.kind == CXCursor_EnumDecl)
        return CXChildVisit_Recurse;
    if (cursor.kind != s->kind ||
        (s->kind == CXCursor_FunctionDecl && !clang_isCursorDefinition(cursor)))
        return CXChildVisit_Continue;
    CXString name = clang_getCursorSpelling(cursor);
    bool is_match = !strcmp(clang_getCString(name), s->name);
    clang_disposeString(name);
    if (!is_match || s->skipped--)
        return CXChildVisit_Continue;
    s->found = cursor;
    return CXChildVisit_Break;
}

static CXCursor find_definition(CXTranslationUnit unit, enum CXCursorKind kind, const char *name,
                                int skipped) {
    search s = {kind, name, skipped, clang_getNullCursor()};
    clang_visitChildren(clang_getTranslationUnitCursor(unit), test_definition, &s);
    return s.found;
}

const char *parser_print_with_openmp(parser *p, const char *function) {
    if (!p->openmp_unit)
        return NULL;
    return parser_print(p, find_definition(p->openmp_unit, CXCursor_FunctionDecl, function, 0));
}

static const char *other_language(const char *path) {
    static const struct {
        const char *name, *endings;
    } languages[] = {{"C++", ".cc .cpp .cxx .c++ .hpp .hh .hxx "},
                     {"Fortran", ".f .for .f77 .f90 .f95 .f03 .f08 .F .F77 .F90 .F95 "},
                     {"CUDA", ".cu .cuh "}};
    const char *ending = strrchr(path, '.');
    for (size_t k = 0; ending && k < sizeof languages / sizeof *languages; k++)
        for (const char *e = languages[k].endings; (e = strstr(e, ending)); e++)
            if (e[strlen(ending)] == ' ')
                return languages[k].name;
    return NULL;
}

/* clang recurses once for each term of a sum, on a stack of its own that 40,000 overflow. */
static tw_status check_chains(const parser *p) {
    const char *excess = tokens_find_long_chain(p->source, LONGEST_CHAIN);
    if (!excess)
        return TW_OK;
    int line = 1;
    for (const char *c = p->source; c < excess; c++)
        line += *c == '\n';
    return tw_fail(TW_BAD_INPUT,
                   "%s:%d: an expression has more than %d operators in a row, too many for clang",
                   p->path, line, LONGEST_CHAIN);
}

static tw_status read_source(parser *p) {
    struct stat about;
    if (stat(p->path, &about))
        return tw_fail(TW_IO_ERROR, "%s: %s", p->path, strerror(errno));
    if (!S_ISREG(about.st_mode))
        return tw_fail(TW_IO_ERROR, "%s is %s, not a C file", p->path,
                       S_ISDIR(about.st_mode) ? "a folder" : "a pipe or a device");
    if (other_language(p->path))
        return tw_fail(TW_BAD_INPUT, "%s is %s by its name, and only C can be analysed", p->path,
                       other_language(p->path));
    if (about.st_size > LARGEST_FILE)
        return tw_fail(TW_BAD_INPUT, "%s is too large for a C file", p->path);
    char *text = TW_NEW(p->arena, char, about.st_size + 1);
    FILE *file = fopen(p->path, "rb");
    if (!file)
        return tw_fail(TW_IO_ERROR, "%s: %s", p->path, strerror(errno));
    size_t length = fread(text, 1, about.st_size, file);
    fclose(file);
    if (length != (size_t)about.st_size)
        return tw_fail(TW_IO_ERROR, "%s cannot be read to its end", p->path);
    if (strlen(text) != length)
        return tw_fail(TW_BAD_INPUT, "%s has zero bytes: it is binary or UTF-16, not C source",
                       p->path);
    p->source = text;
    return check_chains(p);
}

static CXTranslationUnit parse(parser *p, unsigned options) {
    CXTranslationUnit unit = NULL;
    clang_parseTranslationUnit2(p->index, p->path, p->flags.items, p->flags.count, p->edited,
                                p->edited_count, options, &unit);
    return unit;
}

static void define_constant(parser *p, const tw_analysis_options *options, int parameter) {
    const tw_parameter *given = &options->parameters[parameter];
    if (!p->is_constant[parameter])
        flags_add(p, tw_arena_print(p->arena, "-D%s=%" PRId64, given->name, given->value));
    p->is_constant[parameter] = true;
}

static const char *with_hint(parser *p, const char *error) {
    const char *hint = strstr(error, "file not found")
                           ? "; name its folder with -I among the compiler's flags"
                       : strstr(error, undeclared) ? "; if it is a macro, give its value"
                                                   : "";
    return tw_arena_print(p->arena, "%s%s", error, hint);
}

/* A parameter whose name the file uses but does not declare is a macro. */
static void define_if_given(parser *p, const tw_analysis_options *options, const char *error) {
    for (int k = 0; k < options->parameter_count && strstr(error, undeclared); k++)
        if (strstr(error,
                   tw_arena_print(p->arena, "%s'%s'", undeclared, options->parameters[k].name)))
            define_constant(p, options, k);
}

/* Gives clang's first error, as the later ones often follow from it; or null. */
static const char *read_diagnostics(parser *p, const tw_analysis_options *options,
                                    bool *uses_openmp) {
    const char *first = NULL;
    int error_count = 0;
    for (unsigned k = 0; k < clang_getNumDiagnostics(p->unit); k++) {
        CXDiagnostic diagnostic = clang_getDiagnostic(p->unit, k);
        enum CXDiagnosticSeverity severity = clang_getDiagnosticSeverity(diagnostic);
        CXString formatted = clang_formatDiagnostic(diagnostic, CXDiagnostic_DisplaySourceLocation |
                                                                    CXDiagnostic_DisplayColumn);
        clang_disposeDiagnostic(diagnostic);
        const char *text = parser_keep(p, formatted);
        *uses_openmp |= severity == CXDiagnostic_Warning && strstr(text, "pragma omp");
        if (severity < CXDiagnostic_Error)
            continue;
        define_if_given(p, options, text);
        first = error_count++ ? first : with_hint(p, text);
    }
    return error_count > 1
               ? tw_arena_print(p->arena, "%s (the first of %d errors)", first, error_count)
               : first;
}

static void close_units(parser *p) {
    clang_disposeTranslationUnit(p->unit);
    clang_disposeTranslationUnit(p->openmp_unit);
    p->unit = p->openmp_unit = NULL;
}

static bool has_flag(const parser *p, const char *prefix) {
    for (int k = 0; k < p->flags.count; k++)
        if (!strncmp(p->flags.items[k], prefix, strlen(prefix)))
            return true;
    return false;
}

bool parser_has_openmp(const parser *p) {
    return has_flag(p, "-D_OPENMP") || has_flag(p, "_OPENMP");
}

bool parser_ignores_errno(const parser *p) {
    return (has_flag(p, "-fno-math-errno") || has_flag(p, "-ffast-math") ||
            has_flag(p, "-Ofast")) &&
           !has_flag(p, "-fmath-errno");
}

bool parser_predates_c99(const parser *p) {
    for (int k = p->flags.count - 1; k >= 0; k--) {
        const char *flag = p->flags.items[k];
        if (!strcmp(flag, "-ansi") || !strncmp(flag, "-std=", strlen("-std=")))
            return !strcmp(flag, "-ansi") || !fnmatch("-std=[cg]*89", flag, 0) ||
                   !fnmatch("-std=[cg]*90", flag, 0) || !fnmatch("*:199[04]*", flag, 0);
    }
    return false;
}

typedef struct file_list {
    int count;
    CXFile *items; /* null while they are counted */
} file_list;

static void add_header(CXFile file, CXSourceLocation *includers, unsigned depth,
                       CXClientData data) {
    (void)includers;
    file_list *list = data;
    if (depth && list->items)
        list->items[list->count] = file;
    list->count += depth > 0;
}

string_list parser_headers(parser *p) {
    file_list counted = {0};
    clang_getInclusions(p->unit, add_header, &counted);
    file_list files = {.items = TW_NEW(p->arena, CXFile, counted.count)};
    clang_getInclusions(p->unit, add_header, &files);
    string_list paths = {0};
    for (int k = 0; k < files.count; k++) {
        const char *path = parser_keep(p, clang_getFileName(files.items[k]));
        *TW_APPEND(p->arena, paths.items, paths.count) = path;
    }
    return paths;
}

/* _OPENMP stays as the user's flags have it, so that both parses see the same code. */
static void parse_with_openmp(parser *p) {
    int count = p->flags.count;
    bool is_defined = parser_has_openmp(p);
    flags_add(p, "-fopenmp");
    flags_add(p, "-ferror-limit=0");
    if (!is_defined)
        flags_add(p, "-U_OPENMP");
    p->openmp_unit = parse(p, CXTranslationUnit_None);
    p->flags.count = count;
}

static tw_status parse_and_check(parser *p, const tw_analysis_options *options) {
    close_units(p);
    bool needs_macros = options->parameter_count || p->keeps_names;
    p->unit = parse(p, needs_macros ? CXTranslationUnit_DetailedPreprocessingRecord : 0);
    if (!p->unit)
        return tw_fail(TW_BAD_INPUT, "%s: clang failed to parse it", p->path);
    bool uses_openmp = false;
    int flag_count = p->flags.count;
    const char *error = read_diagnostics(p, options, &uses_openmp);
    if (p->flags.count > flag_count)
        return parse_and_check(p, options);
    if (error)
        return tw_fail(TW_BAD_INPUT, "%s", error);
    p->main_file = clang_getFile(p->unit, p->path);
    if (uses_openmp)
        parse_with_openmp(p);
    return TW_OK;
}

static void edit_file(parser *p, const char *path, const char *text, size_t length) {
    *TW_APPEND(p->arena, p->edited, p->edited_count) = (struct CXUnsavedFile){path, text, length};
}

tw_status parser_open(parser *p, const char *path, const tw_analysis_options *options) {
    p->path = path;
    p->is_constant = TW_NEW(p->arena, bool, options->parameter_count);
    tw_status status = read_source(p);
    p->index = clang_createIndex(false, false);
    if (status == TW_OK)
        status = flags_gather(p, options);
    if (status != TW_OK)
        return status;
    if (*path == '-')
        p->path = tw_arena_print(p->arena, "./%s", path);
    for (size_t k = 0; k < sizeof fixed_flags / sizeof *fixed_flags; k++)
        flags_add(p, fixed_flags[k]);
    edit_file(p, FALLBACK_FOLDER "/omp.h", fallback_omp_h, strlen(fallback_omp_h));

    return parse_and_check(p, options);
}

static char *editable_text(parser *p, CXFile file) {
    const char *path = parser_keep(p, clang_getFileName(file));
    for (int k = 0; k < p->edited_count; k++)
        if (!strcmp(p->edited[k].Filename, path))
            return (char *)p->edited[k].Contents;
    size_t length;
    const char *text = clang_getFileContents(p->unit, file, &length);
    char *copy = memcpy(TW_NEW(p->arena, char, length + 1), text, length);
    edit_file(p, path, copy, length);
    return copy;
}

/* Spaces take the definition's place, so that all else stays where it is. */
static void erase_definition(parser *p, CXCursor definition, int number) {
    CXSourceRange range = clang_getCursorExtent(definition);
    CXFile file;
    unsigned begin, end;
    clang_getFileLocation(clang_getRangeStart(range), &file, NULL, NULL, &begin);
    clang_getFileLocation(clang_getRangeEnd(range), NULL, NULL, NULL, &end);
    if (!file)
        return;
    char *text = editable_text(p, file);
    bool is_macro = definition.kind == CXCursor_MacroDefinition;
    while (is_macro && begin > 0 && text[begin] != '#')
        begin--;
    for (unsigned k = begin; k < end; k++)
        if (text[k] != '\n' && text[k] != '\r')
            text[k] = ' ';
    if (!is_macro) { /* an enumeration cannot be empty */
        text[begin] = '$';
        if (begin + 1 < end)
            text[begin + 1] = (char)('a' + number % 26);
    }
}

static bool is_users_constant(CXCursor found) {
    return !clang_Cursor_isNull(found) && !clang_Cursor_isMacroFunctionLike(found) &&
           !clang_Location_isInSystemHeader(clang_getCursorLocation(found));
}

void parser_find_constants(parser *p, const tw_analysis_options *options) {
    for (int k = 0; k < options->parameter_count; k++) {
        const char *name = options->parameters[k].name;
        p->is_constant[k] |=
            is_users_constant(find_definition(p->unit, CXCursor_MacroDefinition, name, 0)) ||
            is_users_constant(find_definition(p->unit, CXCursor_EnumConstantDecl, name, 0));
    }
}

static bool erase_definitions(parser *p, enum CXCursorKind kind, const char *name, int number) {
    for (int seen = 0;; seen++) {
        CXCursor found = find_definition(p->unit, kind, name, seen);
        if (!is_users_constant(found))
            return seen;
        erase_definition(p, found, number);
    }
}

tw_status parser_override_constants(parser *p, const tw_analysis_options *options) {
    int flag_count = p->flags.count;
    for (int k = 0; k < options->parameter_count; k++) {
        const char *name = options->parameters[k].name;
        if (erase_definitions(p, CXCursor_MacroDefinition, name, k) ||
            erase_definitions(p, CXCursor_EnumConstantDecl, name, k))
            define_constant(p, options, k);
    }
    return p->flags.count > flag_count ? parse_and_check(p, options) : TW_OK;
}

void parser_close(parser *p) {
    if (p->holds_string)
        clang_disposeString(p->string);
    clang_CompileCommands_dispose(p->commands);
    clang_CompilationDatabase_dispose(p->database);
    close_units(p);
    clang_disposeIndex(p->index);
}
