/* An exact reading takes one nest alone, and knows nothing of the code before it.
 *
 * Each integer that the nest finds in memory is a size, and each pointer leads to a block of its
 * own. Whatever else the reader relies on becomes a claim, and a claim becomes an assumption on
 * the sizes that the new code checks. Each statement leaves a tree of steps, with the values of
 * its parts, from which its code is written. */
#ifndef TW_LOOPS_FRONT_SCRIPT_EXACT_H
#define TW_LOOPS_FRONT_SCRIPT_EXACT_H

#include "loops/front/reader.h"

/* An expression or a statement that has been run. The root of each tree is a whole statement. */
typedef struct step {
    const syntax *source;
    value value;
    struct step *parent, *first, *last, *next;
    int depth;
    int first_access, end_access; /* of the draft, made here or further down */
    bool is_statement;            /* an expression whose value is not used */
    bool is_written;              /* a call that is in the new code */
    /* Of a root: */
    tw_node *node;
    bool is_tangled;  /* it runs under conditions on data that no deciders hold */
    const char *fill; /* of an element that is set or copied: its value, or "" for what it reads */
} step;

typedef struct claim {
    const tw_expr *condition;
    const tw_node *loop;  /* the innermost around it */
    const tw_expr *guard; /* within that loop */
    const step *step;
    const syntax *source;
    const char *failure; /* null if the value of `source` can be taken as data instead */
} claim;

/* What the ordinary reading knows of a variable just before the nest. */
typedef struct hint {
    const c_variable *variable;
    int64_t number;
    bool is_literal; /* it does not come from any size */
} hint;

/* What one reading of a nest takes over from those before it. */
typedef struct approach {
    int hint_count, wrapping_count;
    hint *hints;
    const syntax **wrapping; /* integers to take as data, as they may wrap around */
    int part_count;
    const struct tw_script *parts; /* of a run of nests */
    bool is_enclosed; /* in a loop of one trip: a run, or a loop whose first clause stores data */
    bool has_short_vectors; /* as long ones would make a narrow counter wrap around */
    bool fixes_constants;   /* macros are numbers, and not sizes */
} approach;

typedef struct exact {
    const syntax *loop; /* that of a run of nests has only a body */
    const syntax *last; /* the last of those nests, or the loop itself */
    approach *approach;
    slot_list slots;
    int root_count, claim_count, assumption_count, condition_count, length_count;
    step **roots;
    claim *claims;
    const tw_expr **assumptions;
    const char **conditions;
    struct known_length *lengths;
    bool has_named_sizes; /* some macro is a size */
    step *step;
    const syntax *consumer, *statement; /* the innermost that are being run */
    int mutes, definitions;             /* how many of each are open */
} exact;

/* steps.c */
typedef struct step_scope {
    step *step;
    const syntax *consumer, *statement;
} step_scope;
void steps_open_statement(reader *r, const syntax *source);
void steps_close_statement(reader *r);
/* Makes the open statement, which is the condition of a choice, the whole choice, if it can. */
bool steps_widen_statement(reader *r, const syntax *choice);
step_scope steps_enter(reader *r, const syntax *e);
void steps_leave(reader *r, step_scope outer, value v);
step_scope steps_enter_statement(reader *r, const syntax *s);
void steps_leave_statement(reader *r, step_scope outer);
/* Null if it has not been run, or `around` is null. */
const step *steps_find(const step *around, const syntax *source);

/* exact.c */
void exact_check_place(reader *r, const syntax *e);
/* Notes how surely the nest uses a place. */
void exact_touch(reader *r, const address *at, const c_type *type, const char *name);
/* What the reader may remember of a value that is stored. */
value exact_store(reader *r, const address *at, const c_type *type, const char *name, value v);
bool exact_follows(const address *at, const c_type *type);
/* Whether code after the nest may read a block. */
bool exact_outlives(reader *r, block *b);
/* What the function has declared by this name where the nest begins, or null. */
const c_scope *exact_finds_local(const reader *r, const char *name);
bool exact_sees(const reader *r, const c_variable *variable);
void exact_add_condition(reader *r, const char *condition);

/* entry.c: what the nest finds when it starts. */
void entry_meet(reader *r, block *b);
void entry_give_type(block *target, const c_type *type);
const tw_expr *entry_integer(reader *r, const slot *s);
value entry_constant(reader *r, const syntax *named);
/* A size for an expression that is safe to evaluate before the nest; else `v`. */
value entry_invariant(reader *r, const syntax *e, value v);
/* Where the value of an array's length is kept. */
const tw_expr **entry_length(reader *r, const syntax *length);
/* The initializer of an array of integers that never changes, or null. */
const syntax *entry_table(const c_variable *variable);
bool entry_can_subtract(reader *r, const block *a, const block *b, const tw_expr *stride);

/* wrapping.c: the model's integers have no limits, and C's do. Each returns the value to go on
 * with. */
value wrapping_check(reader *r, const syntax *e, const syntax *consumer, value v);
value wrapping_check_update(reader *r, const syntax *assignment, value old);
value wrapping_check_stored(reader *r, const syntax *assignment, const address *at, value v);
void wrapping_claim_range_test(reader *r, const syntax *test, const tw_expr *a, const tw_expr *b);
/* By 1 or -1, around values that hold for no iteration in particular. */
static inline void wrapping_mute(reader *r, int change) {
    if (r->exact)
        r->exact->mutes += change;
}

/* claims.c: what must hold wherever the code that is being read runs. */
void claim_that(reader *r, const syntax *source, const tw_expr *condition, const char *failure);
void claim_at_least(reader *r, const syntax *source, const tw_expr *e, int64_t least,
                    const char *failure);
void claim_demand(reader *r, const syntax *source, demand wanted);
/* An exit on an error, which is taken where the condition has this outcome. */
void claim_unreached(reader *r, const syntax *exit, value condition, bool outcome);
/* One in the sizes alone, which counts even in a trial. */
void claim_at_entry(reader *r, const tw_expr *condition);
/* Once the sizes have their likely values. False if the nest is refused or must be read again. */
bool claims_settle(reader *r);

/* proofs.c. Each adds assumptions, and is false if they would fail at the likely sizes. */
bool assume_at_least(reader *r, const tw_expr *e, int64_t least);
bool assume_claim(reader *r, const claim *c);

/* elements.c: memcpy, memset and initializers as statements on elements. `from` may be null. */
void elements_copy(reader *r, const syntax *call, const address *to, const address *from,
                   value bytes);
/* Stores an initializer that lists every element; false for any other. */
bool elements_list(reader *r, const syntax *declaration);
/* Fills an array that has any other. */
void elements_clear(reader *r, const syntax *declaration);

#endif
