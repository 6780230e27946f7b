#include "harness/statistics.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static int compare_numbers(const void *a, const void *b) {
    double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

/* Each sample falls below the true median with chance 1/2. So the interval that leaves out k
 * samples at each end misses it with twice the chance of at most k heads in `count` tosses. */
tw_summary tw_summarise(const double *samples, int count) {
    double sorted[TW_MAX_SAMPLES];
    memcpy(sorted, samples, count * sizeof *samples);
    qsort(sorted, count, sizeof *sorted, compare_numbers);
    int left_out = 0;
    double exactly = ldexp(1, -count), at_most = exactly;
    for (;; left_out++) {
        exactly *= (double)(count - left_out) / (left_out + 1);
        if (2 * (at_most + exactly) > 0.05)
            break;
        at_most += exactly;
    }
    return (tw_summary){.samples = count,
                        .median = (sorted[(count - 1) / 2] + sorted[count / 2]) / 2,
                        .low = sorted[left_out],
                        .high = sorted[count - 1 - left_out],
                        .confidence = 1 - 2 * at_most};
}
