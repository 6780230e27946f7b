/* The cheapest order for a chain of matrix products, filled in diagonal by diagonal. */
// sizes: n=400
// sizes: n=256
// large: n=1100
// reuse: depth
// call: n, ARRAY(double, n + 1), ARRAY(double, n * n)

#include <math.h>

void matrix_chain(int n, const double *side, double cost[n][n]) {
    for (int span = 1; span < n; span++)
        for (int first = 0; first < n - span; first++) {
            const int last = first + span;
            double least = INFINITY;
            for (int cut = first; cut < last; cut++) {
                const double total = cost[first][cut] + cost[cut + 1][last] +
                                     side[first] * side[cut + 1] * side[last + 1];
                least = total < least ? total : least;
            }
            cost[first][last] = least;
        }
}
