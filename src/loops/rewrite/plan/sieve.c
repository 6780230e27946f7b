#include "loops/rewrite/plan/sieve.h"

/* Takes the piece. */
static isl_basic_set *sift_piece(isl_basic_set *piece, tw_sieve *keeps, const void *context) {
    isl_constraint_list *all = isl_basic_set_get_constraint_list(piece);
    int count = isl_constraint_list_size(all);
    isl_basic_set *left = all ? isl_basic_set_universe(isl_basic_set_get_space(piece)) : NULL;
    for (int k = 0; k < count; k++) {
        isl_constraint *constraint = isl_constraint_list_get_at(all, k);
        if (isl_constraint_is_equality(constraint) != isl_bool_false || keeps(constraint, context))
            left = isl_basic_set_add_constraint(left, constraint);
        else
            isl_constraint_free(constraint);
    }
    isl_constraint_list_free(all);
    isl_basic_set_free(piece);
    return left;
}

isl_set *tw_sift(isl_set *set, tw_sieve *keeps, const void *context) {
    set = isl_set_remove_divs(set);
    isl_basic_set_list *pieces = isl_set_get_basic_set_list(set);
    isl_set *left = pieces ? isl_set_empty(isl_set_get_space(set)) : NULL;
    for (int k = 0; k < isl_basic_set_list_size(pieces); k++) {
        isl_basic_set *piece = sift_piece(isl_basic_set_list_get_at(pieces, k), keeps, context);
        left = isl_set_union(left, isl_set_from_basic_set(piece));
    }
    isl_basic_set_list_free(pieces);
    isl_set_free(set);
    return left;
}
