/* PPM's value on an interface between uneven layers, from the three nearest jumps of the mixing
 * ratio: equations 1.6 and 1.7 of Colella and Woodward (1984). */
#include "transport/parts.h"

#include "base/arithmetic.h"

/* Across the middle one of three layers. */
static double slope_of(const double h[3], const double jumps[2]) {
    return h[1] / (h[0] + h[1] + h[2]) *
           ((2 * h[0] + h[1]) / (h[1] + h[2]) * jumps[1] +
            (h[1] + 2 * h[2]) / (h[0] + h[1]) * jumps[0]);
}

/* From the second of four layers. */
static double rise_of(const double h[4], const double jumps[3]) {
    const double above = (h[0] + h[1]) / (2 * h[1] + h[2]),
                 below = (h[2] + h[3]) / (h[1] + 2 * h[2]);
    const double share = h[1] / (h[1] + h[2]);
    return share * jumps[1] +
           (2 * h[2] * share * (above - below) * jumps[1] -
            h[1] * above * slope_of(h + 1, jumps + 1) + h[2] * below * slope_of(h, jumps)) /
               (h[0] + h[1] + h[2] + h[3]);
}

void tw_weigh_levels(tw_transport *run) {
    double pressure = 0;
    for (int64_t cell = 0; cell < run->nx * run->ny; cell++)
        pressure += run->first_pressures[cell] / (double)(run->nx * run->ny);
    for (int64_t side = 0; side <= run->levels; side++) {
        double thicknesses[4];
        for (int at = 0; at < 4; at++) {
            const int64_t level = tw_clamp(side - 2 + at, 0, run->levels - 1);
            const tw_load load = tw_load_between(run, level, level + 1);
            thicknesses[at] = load.a + load.b * pressure;
        }
        for (int at = 0; at < 3; at++)
            run->level_weights[side][at] =
                rise_of(thicknesses, (double[]){at == 0, at == 1, at == 2});
    }
}
