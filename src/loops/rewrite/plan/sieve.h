/* Widening a set by leaving out some of its constraints. */
#ifndef TW_LOOPS_SIEVE_H
#define TW_LOOPS_SIEVE_H

#include <isl/constraint.h>
#include <isl/set.h>
#include <stdbool.h>

typedef bool tw_sieve(isl_constraint *inequality, const void *context);

/* Takes the set. What is left has no divisions, and only the inequalities that the sieve keeps. */
isl_set *tw_sift(isl_set *set, tw_sieve *keeps, const void *context);

#endif
