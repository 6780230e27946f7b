/* Writing C: indented lines, and isl's objects as expressions of type long long.
 *
 * The text may use what the top of the output defines:
 *   tiled_min(a, b), tiled_max(a, b), tiled_floor(a, b)
 *   TILED_INDEPENDENT     before a loop whose iterations touch no common memory but to read it
 *   TILED_EXPECT(test, k) the test, which nearly always comes out as k
 *   TILED_OMP(directive)  "#pragma omp directive", or nothing without OpenMP
 *   TILED_THREADS         the most threads that a parallel region would get, and
 *   TILED_THREAD          the number of this one; 1 and 0 without OpenMP */
#ifndef TW_LOOPS_TEXT_H
#define TW_LOOPS_TEXT_H

#include "loops/model/arena.h"

#include <isl/aff.h>
#include <isl/ast.h>
#include <isl/set.h>

/* Starts zeroed but for its arena. It indents by tabs, which later become the user's own unit. */
typedef struct tw_writer {
    tw_arena *arena;
    int depth;
    char *text; /* null until something is written */
    size_t length, room;
} tw_writer;

/* Each line of the text is indented, and the last is ended. */
__attribute__((format(printf, 2, 3))) void tw_write(tw_writer *writer, const char *format, ...);
/* "<head> {", or just "{" for an empty head, and one level more. */
__attribute__((format(printf, 2, 3))) void tw_write_open(tw_writer *writer, const char *format,
                                                         ...);
void tw_write_else(tw_writer *writer);
void tw_write_close(tw_writer *writer);
/* As they are, with no indentation and no end of line. */
void tw_write_bytes(tw_writer *writer, const char *bytes, size_t count);

/* None of these takes its arguments. Parameters print as their names, and `context` is what is
 * known of them. A result is a sum or tighter, but that of a set, which is fit to stand beside &&.
 * If isl has failed, the text is "0", and the error stays on its context. */
const char *tw_c_of_ast(tw_arena *arena, isl_ast_expr *expression);
const char *tw_c_of_function(tw_arena *arena, isl_pw_aff *function, isl_set *context);
/* Null if it holds throughout the context. */
const char *tw_c_of_set(tw_arena *arena, isl_set *parameters, isl_set *context);

#endif
