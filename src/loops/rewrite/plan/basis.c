/* Gauss-Jordan elimination on columns, one row at a time. The numbers are small and whole. */
#include "loops/rewrite/plan/basis.h"

#include <math.h>

static const double TINY = 1e-9;

void tw_basis_start(tw_basis *basis, int depth) {
    basis->depth = depth;
    basis->count = 0;
    basis->determinant = 1;
    for (int k = 0; k < depth; k++) {
        basis->steps[k] = (tw_row){0};
        basis->steps[k].of[k] = 1;
    }
}

static int find_pivot(const tw_basis *basis, const tw_row *row) {
    int k = basis->count;
    while (k < basis->depth && fabs(tw_dot(row, &basis->steps[k], basis->depth)) < TINY)
        k++;
    return k;
}

bool tw_basis_spans(const tw_basis *basis, const tw_row *row) {
    return find_pivot(basis, row) == basis->depth;
}

bool tw_basis_add(tw_basis *basis, const tw_row *row) {
    int pivot = find_pivot(basis, row), depth = basis->depth;
    if (pivot == depth)
        return false;
    tw_row own = basis->steps[pivot];
    basis->steps[pivot] = basis->steps[basis->count];
    double gain = tw_dot(row, &own, depth);
    for (int c = 0; c < depth; c++)
        own.of[c] /= gain;
    for (int k = 0; k < depth; k++) {
        double stray = tw_dot(row, &basis->steps[k], depth);
        for (int c = 0; c < depth && stray != 0; c++)
            basis->steps[k].of[c] -= stray * own.of[c];
    }
    basis->steps[basis->count++] = own;
    basis->determinant *= fabs(gain);
    return true;
}
