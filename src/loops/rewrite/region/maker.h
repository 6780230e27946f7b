/* The stages that make a region of a script, and what they pass on.
 *
 * They work on a plain nest: a copy of the script's in which every expression is piecewise affine
 * in sizes and counters, every loop rises, and short inner loops are unrolled. A stage may go on
 * after isl has failed, as isl passes nulls on; its results are then thrown away. */
#ifndef TW_LOOPS_REGION_MAKER_H
#define TW_LOOPS_REGION_MAKER_H

#include "loops/dependences/polyhedra.h"
#include "loops/rewrite/region/region.h"

/* Unrolling a short loop lets the one around it be vectorised, and keeps its sums in variables. */
enum { MOST_COPIES = 9 };

typedef struct plain_node {
    tw_node node;
    const tw_node *source;
    const tw_expr *counters[TW_MAX_LOOP_DEPTH]; /* the source's, in terms of the plain nest's */
    const tw_script_statement *script;
} plain_node;

/* The plain nest is exact only if this is true in every iteration around the node. */
typedef struct demand {
    const plain_node *node;
    const tw_expr *condition;
} demand;

/* The accesses to one field or one element of a variable, of which a loop's iterations each have a
 * copy. It becomes an expanded array, or, if it lives within one block, a variable of that. */
typedef struct temporary {
    const tw_node *owner;
    tw_access *first, *last;
    const tw_access *whole; /* null, or one to all of a structure, where others are to its fields */
    bool is_local;
    int array;        /* unless it is local */
    const char *name; /* if it is */
} temporary;

typedef struct access_facts {
    temporary *temporary;   /* null if it uses the variable's own storage */
    isl_pw_multi_aff *cell; /* its subscripts, on all points of its statement's space */
    isl_set *last_values;   /* null, or the instances after which its copy must be stored */
    char reduces;           /* as in a use */
} access_facts;

typedef struct variable_facts {
    /* The cells of each dimension that fit between two of the one before; after the last, bytes. */
    const tw_expr *lengths[TW_MAX_RANK + 1];
    bool cells_overlap; /* so that only addresses tell */
    int array;          /* of its own storage; -1 until a block uses that */
} variable_facts;

/* From the instances of a run to places, in the sense of tw_touched, after any copy's coordinates.
 */
typedef struct touch {
    int block; /* the first piece of the run */
    int array;
    const tw_access *access; /* the first of those that it stands for */
    isl_map *places;
    bool writes;
    char reduces;
} touch;

typedef struct maker {
    tw_region *region;
    tw_arena *arena;
    const tw_script *script;
    bool reassociate;
    const char *refusal;
    const char **size_names;
    bool *is_fixed; /* by size: it is taken to have its likely value */
    tw_nest nest;   /* its sizes are the script's, and then terms such as nx ny */
    tw_polyhedra polyhedra;
    int demand_count, touch_count;
    demand *demands;
    touch *touches;
    access_facts *accesses;    /* by reference of the plain nest */
    variable_facts *variables; /* by variable */
} maker;

/* Statements that follow each other in a body. */
typedef struct run {
    int count;
    tw_node *const *statements;
} run;

static inline const plain_node *as_plain(const tw_node *node) { return (const plain_node *)node; }

/* The number in the script of the reference of which an access is a copy. */
static inline int source_number(const tw_access *a) {
    const tw_statement *source = &as_plain(a->statement)->source->statement;
    return source->references[a->reference - a->statement->statement.references].number;
}

static inline const tw_script_reference *script_reference(const maker *m, const tw_access *a) {
    return &m->script->references[source_number(a)];
}

static inline tw_access *access_at(const maker *m, const tw_node *statement, int k) {
    return &m->polyhedra.accesses[statement->statement.references[k].number];
}

static inline access_facts *facts_of(const maker *m, const tw_access *a) {
    return &m->accesses[a->reference->number];
}

static inline bool is_same_field(const tw_reference *a, const tw_reference *b) {
    return a->offset == b->offset && a->bytes == b->bytes;
}

static inline bool fields_overlap(const tw_reference *a, const tw_reference *b) {
    return a->offset < b->offset + b->bytes && b->offset < a->offset + a->bytes;
}

/* region.c. The first refusal stands. */
__attribute__((format(printf, 2, 3))) void maker_refuse(maker *m, const char *format, ...);
bool maker_has_failed(const maker *m);

/* sizes.c */
void sizes_fix(maker *m);
void sizes_assume(maker *m, const tw_expr *assumption);
/* With the fixed sizes and the node's counters put in. `node` may be null if there are none. */
const tw_expr *sizes_substitute(maker *m, const plain_node *node, const tw_expr *e);
/* Of an expression that has been through that. */
bool sizes_leave_affine(const tw_expr *e);
/* The same value, piecewise affine. It may add sizes and demands. */
const tw_expr *sizes_make_affine(maker *m, const plain_node *node, const tw_expr *e);

/* plain.c */
void plain_copy_nest(maker *m);

/* context.c */
void context_open(maker *m);
/* Narrows the context to leave out the sizes at which `points` has any, unless the likely ones are
 * among them. Takes the set. */
bool context_exclude(maker *m, isl_set *points);

/* cells.c */
void cells_measure_rows(maker *m);
void cells_find(maker *m);
/* The one formula that gives an access's cell at all these instances, or null. */
isl_multi_aff *cells_formula(const maker *m, const tw_access *a, isl_set *instances);
/* The formula of any piece. */
isl_multi_aff *cells_any_formula(const maker *m, const tw_access *a);

/* temporaries.c */
void temporaries_find(maker *m);
int temporaries_own_array(maker *m, int variable);
/* What follows a temporary to name the field that an access has of it: ".x", or mostly "". */
const char *temporaries_field(const maker *m, const tw_access *a);
/* An access with the type of a whole temporary. */
static inline const tw_access *temporaries_model(const temporary *t) {
    return t->whole ? t->whole : t->first;
}

/* last_values.c */
void last_values_find(maker *m, const temporary *t);

/* reductions.c */
void reductions_find(maker *m);

/* pieces.c: disjoint parts of the instances of a run, the largest first. */
isl_set_list *pieces_of(maker *m, run r);

/* blocks.c */
void blocks_make(maker *m);

/* code.c. Both fill in a block that has its domain, as yet without a name. */
void code_of_run(maker *m, tw_block *block, run r);
void code_of_last_value(maker *m, tw_block *block, tw_access *a);

/* uses.c: gives the number of the use. `t` is the access's temporary, or null for the variable's
 * own storage, `live` has the instances that may make the access, and `use` says what it does. */
int uses_add(maker *m, tw_block *block, tw_access *a, const temporary *t, isl_set *live,
             tw_use use);

/* touches.c */
void touches_of_run(maker *m, int block, run r);
void touches_of_last_value(maker *m, const tw_block *block, tw_access *a);

/* dependences.c */
void dependences_find(maker *m);

#endif
