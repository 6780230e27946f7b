/* Repeated passes over three vectors, which just overflow a cache, and a sum of the changes. */
// sizes: n=1450 passes=3000
// sizes: n=23000 passes=200
// large: n=4000000 passes=60
// reuse: depth
// call: n, passes, ARRAY(double, n), ARRAY(double, n), ARRAY(double, n)

#include <math.h>

double relaxation(unsigned n, unsigned passes, const double *rate, const double *goal, double *x) {
    double moved = 0;
    for (unsigned pass = 0; pass < passes; pass++) {
#pragma omp parallel for reduction(+ : moved)
        for (unsigned i = 0; i < n; i++) {
            const double change = rate[i] * (goal[i] - x[i]);
            x[i] += change;
            moved += fabs(change);
        }
    }
    return moved;
}
