/* From an exact reading to a script. */
#ifndef TW_LOOPS_FRONT_SCRIPT_SCRIBE_H
#define TW_LOOPS_FRONT_SCRIPT_SCRIBE_H

#include "loops/front/script/exact.h"
#include "loops/model/script.h"

/* Text for the nest's entry names the user's variables. That for the new code, which may change
 * them, names copies where it must. */
typedef enum stage { AT_ENTRY, IN_CODE, STAGES } stage;

typedef struct scribe {
    reader *reader;
    tw_arena *arena;
    draft *draft;
    tw_script *script;
    const char **size_names[STAGES]; /* by the reader's numbers; null until they are needed */
    int printed_count, copy_count, local_count;
    const tw_expr **printed; /* the integers that the new code computes */
    struct copy {
        const char *source, *name;
    } * copies; /* that the setup declares */
    struct local {
        const c_variable *variable;
        const char *name;
    } * locals; /* that statements declare for themselves */
} scribe;

/* holes.c. Until the references have their numbers, a hole is a mark in plain text. */
const char *hole_text(tw_arena *arena, tw_piece_kind kind, int number);
tw_code holes_split(tw_arena *arena, const char *text);

/* keeping.c: drops the accesses that the new code does not make. */
void keeping_decide(scribe *s);
/* The same for those that the statements' code turns out not to show. */
void keeping_conclude(scribe *s);
/* Whether the new code writes any of these bytes. */
bool keeping_writes(scribe *s, const address *at, int64_t bytes);
bool keeping_has_effect(const scribe *s, const step *part);
/* Whether the code has the body of a function in the place of its call. */
bool keeping_expands(const step *call);

/* types.c */
/* Such that "<it> x" declares one without qualifiers; or null. */
const char *type_text(tw_arena *arena, const c_type *type);
/* That of a pointer which has these elements; it ends in a star. */
const char *type_of_pointer(scribe *s, const c_type *element, const char *pointer);
bool types_agree(reader *r, const c_type *a, const c_type *b);
/* Conditions that an object still has the layout that the model gives it. */
void types_check_layout(scribe *s, const char *object, const c_type *type);
void types_check_aliases(scribe *s);

/* places.c */
typedef struct subscript_text {
    const char *term, *factor;
    const tw_expr *stride;
    bool is_zero;
} subscript_text;
/* The start of a block: a pointer or an array with such elements, or else that one object. */
typedef struct start {
    const char *text;
    const c_type *element;
    bool is_object;
} start;
typedef struct place_text {
    const char *text;
    const c_type *type;
} place_text;
/* The lvalue at some subscripts from a start, and at the field of `at`. Without a type it is the
 * largest object that begins there. */
place_text place_within(scribe *s, start from, const subscript_text *subscripts, int count,
                        const address *at, const c_type *type, stage when);

/* spelling.c */
/* A sum or tighter. Counters are holes, by their depths. */
const char *spell_integer(scribe *s, const tw_expr *e, stage when);
const char *spell_size(scribe *s, int size, stage when);
const char *spell_place(scribe *s, const address *at, const c_type *type, stage when);
/* A followed value, as one of this type. It is a cast or tighter. */
const char *spell_value(scribe *s, value v, const c_type *type);
/* What a place held at the entry. The script watches it. */
const char *spell_invariant(scribe *s, const address *at, const c_type *type, stage when);
/* Whether that is safe to load before the nest. */
bool spell_can_load(scribe *s, const address *at, const c_type *type);
void spell_watch(scribe *s, const address *at, const c_type *type);
/* The block at the start of the way through row pointers. */
block *spell_root(block *b);
start spell_start(scribe *s, block *root, stage when);
/* From `root`, through the row pointers at these subscripts. */
start spell_rows(scribe *s, start root, const block *b, const subscript_text *rows, stage when);
/* Adds a line to the setup, unless it has one for this source, and gives the name. */
const char *spell_copy(scribe *s, const char *stem, const char *type, const char *source,
                       int count);

/* writing.c and statements.c */
/* `around` is the step that holds that of `e`; null for an expression that is taken as it is. */
const char *write_expression(scribe *s, const step *around, const syntax *e);
/* Null if the statement does nothing in the new code. */
const char *write_statement(scribe *s, const step *root);
/* The lines of the statements in a block, and of the value at its end. */
const char *write_block_value(scribe *s, const step *own, const syntax *body);
const char *write_place(scribe *s, access *a);
/* The access that this very step made, or null. */
access *write_own_access(const scribe *s, const step *own);
/* Whether a variable that lives within a statement is in its code. */
bool write_keeps_local(const step *within, const c_variable *variable);
const char *write_local(scribe *s, const c_variable *variable);

/* variables.c: describes those of the finished nest, and their references. */
void variables_describe(scribe *s);

/* scribe.c: false if the nest is refused after all. */
bool scribe_write(reader *r, tw_script *script);

#endif
