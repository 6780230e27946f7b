/* The assignment step of k-means: a search for a minimum, under a condition on the data. */
// sizes: points=900 centres=170 features=55
// sizes: points=1000 centres=64 features=128
// large: points=80000 centres=60 features=100
// reuse: depth
// call: points, centres, features, ARRAY(float, points * features),
// call: ARRAY(float, centres * features), ARRAY(int, points)

#include <float.h>

void nearest_centre(int points, int centres, int features, const float *point, const float *centre,
                    int *label) {
    for (int p = 0; p < points; p++) {
        const float *here = point + p * features;
        float nearest = FLT_MAX;
        int best = 0;
        for (int c = 0; c < centres; c++) {
            float distance = 0;
            for (int f = 0; f < features; f++) {
                const float gap = here[f] - centre[c * features + f];
                distance += gap * gap;
            }
            if (distance < nearest) {
                nearest = distance;
                best = c;
            }
        }
        label[p] = best;
    }
}
