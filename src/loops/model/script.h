/* A nest of the loop model, with the C that it takes to run its statements in another order.
 *
 * The analyser may assume what is likely; a script may not. If its conditions hold, different
 * variables do not overlap and nothing writes to what it watches, then
 *
 *     const long long <each size's copy> = <its source>;
 *     <setup>
 *     <the statements' code, for each instance of the model's loops and guards>
 *     <epilogue>
 *
 * does exactly what the source between `begin` and `end` does. */
#ifndef TW_LOOPS_SCRIPT_H
#define TW_LOOPS_SCRIPT_H

#include "loops/model/code.h"
#include "loops/model/model.h"
#include "loops/model/names.h"

/* The value of the nest's size is only a likely one, whatever its origin. */
typedef struct tw_script_size {
    const char *source; /* "n", "g->nx", the macro "N": safe to evaluate just before the nest */
    const char *copy;   /* "n_": all other text uses this */
    bool is_wide;       /* its type has more than 32 bits */
    bool is_unsigned;
} tw_script_size;

typedef struct tw_script_variable {
    /* Of a scalar or an array that is declared in the nest: it has no storage in the new code until
     * that is given one. A scalar's declaration has become an assignment, if it had a value. */
    bool is_declared_inside;
    bool is_condition;  /* it keeps the outcome of an `if`, and the source has no name for it */
    bool is_read_later; /* code after the nest may see what it holds */
    /* Where it starts: a pointer, or "&x" for a scalar; with row pointers, their array. One for
     * each of the pointers that swap. They use nothing of the setup. None if no pointer can lead
     * to it, as with a local variable whose address is never taken. */
    int start_count;
    const char **starts;
    /* It is a named object, or is reached through a restrict pointer. Two such never overlap. */
    bool is_distinct;
} tw_script_variable;

typedef struct tw_script_reference {
    const char *type; /* without qualifiers, such that "<type> x;" declares one; else null */
    bool is_integer;
    /* '+' or '*' if it is the read or the write of an update such as `x += e` or `x = x * e` that
     * is its whole statement. `e` does not use the variable, and is an integer if `x` is one. Else
     * 0. */
    char reduces;
    /* An lvalue. Integer k is the reference's subscript k: "a[" 0 " * n_ + " 1 "].x". It has no
     * pieces if the statement's code does not show the reference as a place: it is made inside a
     * called function, or is the load of a row pointer. */
    tw_code spelling;
} tw_script_reference;

/* An `if` on data that has no loop in it is a single statement. */
typedef struct tw_script_statement {
    /* Whole statements of C, without a last newline. A place is one of the nest's references, by
     * its number. Any cast of an integer back to the type that it had is part of the text. */
    tw_code code;
    int integer_count;
    const tw_expr **integers;
    int operations;     /* on data, of any type: arithmetic, comparisons, choices, conversions */
    bool is_decided;    /* it is under an `if` on data that has loops in it */
    bool resists_lanes; /* compilers will not vectorise it: it has a library call, a loop, ... */
} tw_script_statement;

/* Memory that the nest reads as if it never changed: "g->nx", "g->u", a global "dt". */
typedef struct tw_watched {
    const char *lvalue;
    const char *type; /* as that of a reference; null for a pointer */
} tw_watched;

typedef struct tw_script {
    const char *function;
    tw_place place;      /* of the outermost loop */
    int cause_line;      /* of a refusal */
    const char *refusal; /* if there is one, nothing below is set */
    /* The bytes to replace: the loop with its pragmas before it and its last semicolon. */
    unsigned begin, end;
    bool is_threaded; /* it has an OpenMP `parallel` directive of its own */
    /* New code must start none: the user's threads run it already, or a macro has the name of a
     * word in the directive. */
    bool forbids_threads;
    bool is_run; /* its root is a loop of one trip, around a run or a loop's first clause */
    tw_nest nest;
    tw_script_size *sizes;         /* these four run parallel to the nest's, */
    tw_script_variable *variables; /* with references by their numbers */
    tw_script_reference *references;
    tw_script_statement *statements;
    /* Each is true or false in the sizes alone, and holds for their likely values. */
    int assumption_count;
    const tw_expr **assumptions;
    /* The same for what is no matter of sizes, as C: "sizeof a[0][0] == sizeof(double)". */
    int condition_count, watched_count;
    const char **conditions;
    tw_watched *watched;
    const char *setup;    /* lines that declare what spellings use, such as a table of buffers */
    const char *epilogue; /* lines that give counters and pointers their last values */
    /* What is visible at the nest, and what this script's own text declares. A counter or a scalar
     * that the nest itself declares is not among them. */
    const tw_names *names;
} tw_script;

/* Nests that follow each other with only comments between, and share arrays, as one nest. Its root
 * is a loop of one trip around them. Each size has the least likely value that it has in them,
 * except that single loops are tuned for vectors too long for the caches. */
typedef struct tw_script_run {
    int first, count; /* among the file's scripts; none is refused, nor is `script` */
    tw_script script;
} tw_script_run;

typedef struct tw_script_file {
    const char *source;
    size_t source_bytes;
    bool has_openmp; /* the flags turn it on */
    int flag_count;
    const char *const *flags; /* those that clang got, from the database and from the options */
    int header_count;
    const char **headers;   /* the paths of all that it includes */
    const tw_names *macros; /* those of the flags and of the user's files */
    int count;
    tw_script *scripts; /* in the source's order; loops inside a refused one have their own */
    int run_count;
    tw_script_run *runs; /* no two have a script in common */
} tw_script_file;

#endif
