/* Running clang's parser on a file. */
#ifndef TW_LOOPS_FRONT_PARSE_H
#define TW_LOOPS_FRONT_PARSE_H

#include "loops/front/flags.h"

#include <clang-c/CXCompilationDatabase.h>
#include <clang-c/Index.h>

/* It holds every object of libclang's, so that none is lost when the arena runs out. */
typedef struct parser {
    tw_arena *arena;
    const char *path, *source;
    string_list flags;
    bool keeps_names;  /* of constants and scopes, for writing the loops anew */
    bool *is_constant; /* for each parameter: whether it sets a macro or an enumerator */
    int edited_count;
    struct CXUnsavedFile *edited; /* files that clang reads from memory */
    CXIndex index;
    CXTranslationUnit unit;
    CXFile main_file;
    /* With -fopenmp libclang hides the bodies of parallel loops, but it prints them, with their
     * pragmas. So a file that has any is parsed both ways. */
    CXTranslationUnit openmp_unit;
    CXCompilationDatabase database;
    CXCompileCommands commands;
    CXString string;
    bool holds_string;
} parser;

/* `p` starts zeroed but for its arena, and needs parser_close whatever happens. */
tw_status parser_open(parser *p, const char *path, const tw_analysis_options *options);
void parser_close(parser *p);

/* Where parameters name macros or enumerators, parses again with their values in place of the
 * definitions, so that the lengths of arrays follow. */
tw_status parser_override_constants(parser *p, const tw_analysis_options *options);

/* Only notes which parameters name them. */
void parser_find_constants(parser *p, const tw_analysis_options *options);

/* Moves a string into the arena. */
const char *parser_keep(parser *p, CXString string);

const char *parser_print(parser *p, CXCursor declaration);
/* Null if the file has no OpenMP pragma. */
const char *parser_print_with_openmp(parser *p, const char *function);

/* Whether the flags turn it on. */
bool parser_has_openmp(const parser *p);
bool parser_ignores_errno(const parser *p);
bool parser_predates_c99(const parser *p);

/* The paths of the files that it includes, directly or not. */
string_list parser_headers(parser *p);

bool parser_is_own_function(CXTranslationUnit unit, CXCursor cursor);

#endif
