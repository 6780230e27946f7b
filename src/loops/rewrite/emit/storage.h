/* Buffers in the scratch memory, for expanded temporaries and for packed copies, and how the code
 * spells the cells of any array. */
#ifndef TW_LOOPS_STORAGE_H
#define TW_LOOPS_STORAGE_H

#include "loops/rewrite/emit/scope.h"

#include <isl/ast_build.h>

/* It holds one element for each value of some functions of an instance. */
typedef struct tw_storage {
    const char *name;
    int rank;
    int sources[TW_MAX_CELL_RANK]; /* the function for each dimension; constant ones have none */
    isl_pw_aff *origins[TW_MAX_CELL_RANK];
} tw_storage;

/* Declares it. `values` are those of each function, and `last` is the one to be contiguous. */
const tw_storage *tw_declare_storage(tw_scope *scope, const tw_use *use, const char *suffix,
                                     int count, isl_set *const *values, int last);

/* Declares the expanded arrays that some blocks use, but for those that may wait. */
void tw_house_scratch(tw_scope *scope, tw_bits blocks, tw_bits may_wait);

/* A copy of what a use reads in a tile, by the axes along which it moves. */
typedef struct tw_pack {
    const tw_storage *storage; /* null if the use has none */
    tw_axes axes;
} tw_pack;

/* One instance of a block, as a function of the counters. `build` is null outside isl's own loops.
 */
typedef struct tw_instance {
    const tw_scope *scope;
    int block;
    isl_pw_multi_aff *at;
    isl_ast_build *build;
    const tw_pack *packs; /* by use; may be null */
} tw_instance;

const char *tw_place_text(const tw_instance *instance, int use);

/* The block's code. Where `places` or one of them is null, the cell stands for itself. */
const char *tw_statement_text(const tw_instance *instance, const char *const *places);

#endif
