/* The reader runs a function's statements once, on symbols.
 *
 * A whole number is an expression over sizes and counters, and a pointer is a block of memory with
 * subscripts. All else is data. Outside a nest, an integer that depends on data becomes a size of
 * its own. Inside one, each load and store is recorded in a draft, and what cannot be expressed
 * refuses the nest. When the function ends, the unknown sizes get values, and the drafts become
 * the model's nests. */
#ifndef TW_LOOPS_FRONT_READER_H
#define TW_LOOPS_FRONT_READER_H

#include "loops/front/simplify.h"
#include "loops/front/syntax.h"

/* How surely a nest that is entered gets to something. */
typedef enum reach { REACHED_AT_TIMES, REACHED_UNLESS_EMPTY, REACHED_ALWAYS } reach;

/* A variable, or what a pointer points into. */
typedef struct block {
    const char *name;
    unsigned order;
    const c_variable *variable;  /* if it is one */
    const struct address *start; /* of a variable */
    const tw_expr *bytes;
    int scope_depth;
    bool is_transient;   /* it lives within one statement, as in an inlined function */
    bool is_threads_own; /* it was made in a parallel region */
    const char *note;    /* for each nest that uses it */
    struct slot *slots;
    /* The blocks that the pointers in this one lead to, one for each field. */
    struct block *targets, *next_target;
    const char *field;
    const struct draft *followed_in, *rewired_in; /* where such pointers are used, and set */
    /* A block that stands for members[choice], such as a pointer that swaps. */
    const tw_expr *choice;
    int member_count;
    struct block **members;
    /* The block of a pointer's mark in a trial, and where that pointer was before the loop. */
    bool is_mark;
    struct block *stands_for;
    struct array *array; /* while a draft is finished */
    /* In an exact reading: where the pointer to it is stored and of which type that is. An array
     * in a structure is a block too; then these are its own place and type. */
    const struct address *origin;
    const c_type *type;
    bool is_inside; /* it is declared in the nest */
    reach reach;
    enum { LIFE_UNKNOWN, LIFE_ENDS, LIFE_GOES_ON } life; /* after the nest */
} block;

typedef struct term {
    const tw_expr *index, *stride;
    const tw_expr *extent; /* if it is declared */
} term;

typedef struct address {
    block *block;           /* may be null if `why` is not */
    const char *why;        /* if it is unknown; see value */
    const char *field;      /* the members on the way: "position.x", or "" */
    const c_member *member; /* the last of them */
    int64_t offset;
    int row_count, count; /* the first terms select a row pointer */
    term terms[TW_MAX_RANK];
} address;

typedef enum value_kind { VALUE_DATA, VALUE_INTEGER, VALUE_POINTER, VALUE_RECORD } value_kind;

typedef struct value {
    value_kind kind;
    const tw_expr *number;
    const address *address;     /* of a record, where it lies */
    const char *why;            /* data: ends a sentence, as in "is read from an array" */
    const tw_expr *fraction[2]; /* data: the two sides, if it is a quotient of whole numbers */
    const tw_expr *needs[2];    /* data: what must hold for it to be false, and true; may be null */
} value;

/* An integer or pointer at a fixed address, whose value is followed. */
typedef struct slot {
    const char *name;
    const c_type *type;
    const address *address;
    const tw_expr *position;  /* in bytes */
    const value *current;     /* null while it has its initial value */
    const value *initial;     /* made when it is first needed */
    const value *unread;      /* a new size that nothing has used, so it need not be forgotten */
    struct carried *on_trial; /* in the innermost loop that is being tried */
    unsigned visit;
    /* In an exact reading: */
    reach reach;
    bool is_set_unseen; /* by a loop's condition, which is no statement */
    bool is_data;       /* its stores stay in the code */
    struct slot *next;
} slot;

/* The assignments so far form a tree, with a branch for each way through the function. */
typedef struct binding {
    slot *slot;
    const value *value, *replaced;
    const struct binding *older;
    int length;
} binding;

typedef struct slot_list {
    int count;
    slot **items;
} slot_list;

/* A condition on data that the code runs under. */
typedef struct doubt {
    block *decider; /* the scalar that holds it; null within a statement */
    bool outcome;   /* only set in an exact reading */
    const struct doubt *outer;
} doubt;

typedef struct path {
    const binding *bindings;
    const tw_expr *guard; /* since the start of the loop's body, or of the statement */
    const doubt *doubts;
} path;

/* Where `break`, `continue` or `return` leads. */
typedef struct landing {
    path start, arrived;
    int arrivals, jumps_before;
    /* Of a loop's `break`: when it is taken, and whether the loop's bounds allow for that. */
    const tw_expr *taken_if;
    bool is_bounded;
    slot *result; /* of an inlined function */
} landing;

typedef struct landings {
    landing *on_break, *on_continue, *on_return;
} landings;

typedef struct branching {
    path before, after_first;
    value condition;
    const doubt *doubts;
    int jumps_before;
} branching;

typedef struct access {
    tw_node *statement;
    const syntax *source;
    tw_reference reference; /* without its variable and subscripts */
    address address;
    int scope_depth;
    bool is_known;   /* the value is followed, so a scalar needs no reference */
    bool is_control; /* the read of a doubt */
    bool is_dropped;
    c_operator reduces; /* by which operator */
    /* In an exact reading: */
    const c_type *type;
    struct step *step;
    bool outcome;  /* that a control asks for */
    bool is_shown; /* as a place in its statement's code */
} access;

typedef struct draft {
    const syntax *loop;
    const tw_expr *reached_if;
    const binding *bindings_before; /* even its start */
    const char *refusal;
    int cause_line;
    block *early_return; /* the scalar that stands for all of them */
    int return_count;
    int node_count, access_count, note_count, demand_count;
    tw_node **nodes; /* in the source's order; the children are not yet listed */
    access *accesses;
    const char **notes;
    struct demand *demands;
    int *size_numbers; /* of each size in the finished nest, plus one */
} draft;

/* What the sizes must satisfy once they have values. */
typedef struct demand {
    const tw_expr *number;
    bool is_power_of_two; /* else it must just be positive */
    const char *what;
    int line;
} demand;

typedef struct symbol {
    const tw_expr *leaf;
    const tw_expr *suggestion; /* a likely value; may be null */
    const tw_expr *exponent;   /* if it is 2 to this power */
    /* In an exact reading, what else it may be the value of: */
    const slot *slot;
    const syntax *expression;
    block *ends[2];   /* the first less the second */
    const char *text; /* of type size_t */
} symbol;

/* The OpenMP directives around a statement. */
typedef struct openmp_scope {
    bool in_region;
    int shared_depth; /* of the loops down to the last shared one; 0 outside those */
    const struct private_name *privates;
} openmp_scope;

/* Limits on the reader's work, in steps that each take about as long as one operator. */
enum { NEST_WORK = 1000000, FUNCTION_WORK = 3000000, INLINING_WORK = 10000 };

typedef struct reader {
    tw_arena *arena;
    const c_file *file;
    const c_function *function;
    const tw_analysis_options *options;
    struct exact *exact; /* null unless it reads one nest exactly: see script/exact.h */
    bool *parameter_is_used;
    int heir_count;
    struct heir *heirs; /* members that take a parameter meant for another function */

    int size_count;
    tw_size *sizes;
    symbol *symbols;
    const tw_expr *no_trips; /* the 0 in max(0, trips), which is dropped if trips is not less */

    int variable_count, slot_count, element_slot_count;
    c_variable **variables; /* those that have a block */
    unsigned visit;
    bool sets_initial; /* a static variable's initializer is running */

    path path;
    const tw_expr *outer_guard; /* of the skipped loops around */
    landings landings;
    int open_jumps;
    openmp_scope openmp;

    int draft_count;
    draft **drafts;
    draft *nest;          /* null outside one */
    tw_node *loop;        /* the innermost */
    tw_node *statement;   /* null where nothing is recorded */
    int depth;            /* of loops */
    int expression_depth; /* of statements within statements */
    int trials;           /* in a trial nothing is recorded or refused */
    int marks;
    bool expects_long_vectors;
    bool in_header;     /* of a `for` */
    const syntax *call; /* the outermost that is being inlined */
    int call_depth;
    int64_t work, work_limit;
} reader;

/* readers.c */
reader reader_new(tw_arena *arena, const c_file *file, const c_function *function,
                  const tw_analysis_options *options, bool *parameter_is_used);
/* Leaves the file's variables to the next reader. */
void reader_release(reader *r);

/* values.c */
value value_data(const char *why);
value value_integer(const tw_expr *number);
value value_number(reader *r, int64_t number);
value value_pointer(const address *at);
bool value_is_known(value v);
bool value_equal(value a, value b);
/* Why a value is not the integer or pointer that is wanted. */
const char *value_why(value v);
value value_apply(reader *r, tw_operator op, value a, value b);
/* A fraction as a whole number. A sign of -1 turns rounding down into rounding up. */
value value_rounded(reader *r, value v, tw_operator rounding, int sign);
value value_pick(reader *r, const tw_expr *condition, value a, value b);
/* One of two values that differ, as the data decide. */
value value_either(value a, value b, const char *why);
value value_choose(reader *r, const tw_expr *index, int count, const value *choices);
/* The same, but where the choices are sizes in structures that swap, one stands for all. */
value value_of_turn(reader *r, bool are_members, const tw_expr *turn, int count,
                    const value *choices);
/* What must hold for a condition to have an outcome. */
const tw_expr *value_needs(reader *r, value condition, bool outcome);

/* addresses.c */
extern const char one_of_several[], one_of_unlike[]; /* why a pointer is unknown */
block *block_new(reader *r, const char *name, unsigned order);
/* Whether two blocks are the same for some choice among their members. */
bool block_may_be(const block *a, const block *b);
const address *address_start(reader *r, block *b);
const address *address_of_pointer(reader *r, value pointer);
const address *address_step(reader *r, const address *at, value index, const tw_expr *stride);
const address *address_decay(reader *r, const address *at, const c_type *array);
const address *address_member(reader *r, const address *at, const char *name, int64_t offset);
/* "g->nx" or "g.nx" */
const char *address_member_name(reader *r, const address *at);
const address *address_field(reader *r, const address *at, const c_field *field);
const address *address_choose(reader *r, const tw_expr *index, int count, const value *choices);
/* Where the pointer that is stored at an address leads. */
const address *address_follow(reader *r, const address *at, const c_type *type, const char *name);
/* Bytes from the start of the block or row. */
const tw_expr *address_position(reader *r, const address *at);
bool address_same_row(const address *a, const address *b);
unsigned address_counters(const address *at);
/* Of two places in one block. */
bool address_may_overlap(reader *r, const address *a, int64_t a_bytes, const address *b,
                         int64_t b_bytes);
/* Null if it is unknown. */
const tw_expr *type_bytes(reader *r, const c_type *type);
void type_fix_lengths(reader *r, const c_type *type);

/* memory.c. `name` is how the source spells the place. */
const address *memory_variable(reader *r, c_variable *variable);
slot *memory_slot(reader *r, const address *at, const c_type *type, const char *name);
value memory_load(reader *r, const address *at, const c_type *type, const char *name);
void memory_store(reader *r, const address *at, const c_type *type, const char *name, value v);
void memory_initialize(reader *r, const address *at, const c_type *type, const char *name,
                       const syntax *initializer);
/* Something unknown has been written to a block. */
void memory_clobber(reader *r, block *b);
/* An unknown function has had the block. That refuses any nest, and before one, a size or pointer
 * that the source has not set is as unknown as it was. */
void memory_expose(reader *r, block *b);
value slot_value(reader *r, slot *s);
/* Outside a nest, an unknown value becomes a size or a block of its own. */
void slot_assign(reader *r, slot *s, value v);

/* paths.c */
void path_bind(reader *r, slot *s, value v);
void path_restore(reader *r, path to);
slot_list path_changes(reader *r, const binding *a, const binding *b);
void path_narrow(reader *r, const tw_expr *condition);
/* Starts the branch on which the condition has the outcome `first`. */
branching branch_begin(reader *r, value condition, bool first, block *decider);
void branch_switch(reader *r, branching *b, bool second);
void branch_end(reader *r, const branching *b, bool second);
landing landing_begin(const reader *r);
void landing_jump(reader *r, landing *to);
/* Joins another way to the current one. */
void landing_join(reader *r, const landing *at, path other);
void landing_end(reader *r, const landing *at);
static inline bool path_is_dead(path p) { return expr_is(p.guard, 0); }

/* sizes.c */
const tw_expr *sizes_new(reader *r, const char *name, const tw_expr *suggestion);
/* The size of that name, made if there is none. */
const tw_expr *sizes_named(reader *r, const char *name);
const tw_expr *sizes_power_of_two(reader *r, const tw_expr *exponent, const char *name);
const tw_expr *sizes_initial(reader *r, const slot *s);
const tw_expr *sizes_thread_count(reader *r, const char *name);
/* The value that a slot takes when it is assigned: a parameter wins, and a constant is named. */
value sizes_assigned(reader *r, const slot *s, value v);
/* The value of an expression, if it uses no counter and no assumed size. */
bool sizes_decide(const reader *r, const tw_expr *e, int64_t *number);
/* That of a named constant, unless a parameter has the name. */
const tw_expr *sizes_from_source(reader *r, const char *name, int64_t number);
/* Lets a parameter for a member in another function set the same member in this one. */
void sizes_inherit_parameter(reader *r, const slot *s);
/* Lets a parameter of this name set a size that is known by another. */
bool sizes_adopt(reader *r, const char *name, const tw_expr *number);

/* expressions.c */
value evaluate(reader *r, const syntax *e);
/* The address of something that can be assigned. */
const address *locate(reader *r, const syntax *e);

/* Data that cannot change in the nest, such as (int)sqrt(n), becomes a size. */
value size_if_invariant(reader *r, const syntax *e, value v);

/* operators.c. The operands are the values of the two parts of `e`. */
value operators_combine(reader *r, const syntax *e, c_operator op, value a, value b);
value operators_on_integers(reader *r, const syntax *e, c_operator op, value a, value b);
/* (unsigned)i < n tests both ends of a range. */
bool operators_test_range(const syntax *e, c_operator op);
value power_of_two(reader *r, const syntax *e, const tw_expr *exponent);

/* reductions.c: marks the accesses from `first` on that belong to a reduction. */
void reductions_mark(reader *r, const syntax *assignment, int first);
/* Whether an `if` keeps a minimum or maximum; if so, it has been run. */
bool reductions_run_extreme(reader *r, const syntax *statement);

/* calls.c */
value evaluate_call(reader *r, const syntax *call);
/* Whether it is of a library function that depends on its arguments alone. */
bool call_is_mathematical(const syntax *call);
/* Whether it is of one that takes no longer than an addition, such as fabs. */
bool call_takes_lanes(const c_file *file, const syntax *call);
/* The name without a prefix such as __builtin_; empty for a call through a pointer. */
const char *call_name(const syntax *call);

/* copies.c: runs a statement that is a call of memcpy or the like as a loop, if it is one. */
bool copies_run(reader *r, const syntax *call);
bool copies_is_call(const syntax *e, void *unused);
/* A loop from 0 to `last` around what is recorded until it is closed. */
void copies_open_loop(reader *r, const syntax *source, const char *name, const tw_expr *last);
void copies_close_loop(reader *r);
/* Records the filling of an array that has just been declared. */
void copies_initialize(reader *r, const syntax *declaration);

/* arguments.c: gives the function's parameters their first values. */
void arguments_receive(reader *r);

/* exits.c: whether a branch of an `if` is an exit on an error, which is not to be run. */
bool exits_pass_over(reader *r, const syntax *branch, value condition, bool outcome);
/* Frees the order of the iterations, unless an early return would show it. */
void exits_settle(draft *d);

/* absorbed.c: loops that become part of a statement. */
bool absorbed_uses_only_scalars(const syntax *loop);
/* Records one iteration, with data in all that the loop changes. */
void absorbed_record(reader *r, const syntax *loop, slot_list changed);
/* Runs each iteration of a short loop inside an expression. */
void absorbed_unroll(reader *r, const syntax *loop);

/* statements.c */
/* Runs the body of a loop as that of do { ... } while (0). */
void execute_once(reader *r, const syntax *body);
void execute(reader *r, const syntax *s);

/* loops.c */
void loops_execute(reader *r, const syntax *loop);
/* Runs a loop, with its start, as all that the reader does. The nest stays open. */
void loops_read_alone(reader *r, const syntax *loop);

/* induction.c: the code has read this value from a slot. */
void induction_note_read(const slot *s, value v);

/* openmp.c */
void openmp_enter(reader *r, const syntax *statement);
void openmp_share_loop(reader *r, const syntax *loop, tw_node *node);
bool openmp_is_private(const reader *r, const address *at);

/* draft.c */
__attribute__((format(printf, 3, 4))) void draft_refuse(reader *r, const syntax *cause,
                                                        const char *format, ...);
void draft_note(reader *r, const char *note);
void draft_demand(reader *r, const syntax *cause, demand wanted);
tw_node *draft_node(reader *r, const syntax *source);
typedef struct opened_statement {
    const tw_expr *guard;
    landings landings;
} opened_statement;
opened_statement draft_open_statement(reader *r, const syntax *source);
void draft_close_statement(reader *r, opened_statement opened);
/* Null where nothing is recorded. The caller says whether it reads or writes. */
access *draft_access(reader *r, const syntax *source, const address *at, const c_type *type);
/* A scalar that the open statement writes its condition to, or null. */
block *draft_decider(reader *r, const syntax *condition);
void draft_flops(reader *r, const c_type *type, double flops);
/* Which of those operations are slow ones. */
void draft_slow_flops(reader *r, int divisions, int calls);
static inline const char *text_of(reader *r, const syntax *e) {
    return syntax_text(r->arena, r->file, e);
}
static inline bool reader_is_recording(const reader *r) {
    return r->nest && !r->trials && !r->nest->refusal;
}

/* assume.c: gives the unknown sizes of all drafts their values. */
void assume_sizes(reader *r);

/* finish.c: false if the draft is refused after all. */
bool finish_nest(reader *r, draft *d, tw_nest *nest);
/* Takes the trips of loops not to be negative, where they are not at the sizes' values. */
const tw_expr *finish_settle(reader *r, const tw_expr *e);
/* One more expression in the sizes of a finished nest, which may gain some. */
const tw_expr *finish_expression(reader *r, draft *d, tw_nest *nest, const tw_expr *e);

#endif
