/* PPM's parabolas on uneven layers: equations 1.6 and 1.7 of Colella and Woodward (1984). */
#include "transport/parts.h"

#include "base/arithmetic.h"

/* The rise from the second of four layers to its lower interface: the weights of the jump there,
 * and of the half slopes of the third layer and the second. */
static void weigh_interface(const double h[4], double weights[3]) {
    const double above = (h[0] + h[1]) / (2 * h[1] + h[2]),
                 below = (h[2] + h[3]) / (h[1] + 2 * h[2]);
    const double share = h[1] / (h[1] + h[2]), all = h[0] + h[1] + h[2] + h[3];
    weights[0] = share * (1 + 2 * h[2] * (above - below) / all);
    weights[1] = -2 * h[1] * above / all, weights[2] = 2 * h[2] * below / all;
}

/* For the middle one of five layers. */
static tw_cell_weights weigh_layer(const double h[5]) {
    const double half = h[2] / (h[1] + h[2] + h[3]) / 2;
    tw_cell_weights w = {.slope = {half * (h[2] + 2 * h[3]) / (h[1] + h[2]),
                                   half * (2 * h[1] + h[2]) / (h[2] + h[3])}};
    weigh_interface(h + 1, w.high), weigh_interface((double[]){h[3], h[2], h[1], h[0]}, w.low);
    return w;
}

void tw_weigh_levels(tw_transport *run) {
    double pressure = 0;
    for (int64_t cell = 0; cell < run->nx * run->ny; cell++)
        pressure += run->first_pressures[cell] / (double)(run->nx * run->ny);
    for (int64_t level = 0; level < run->levels; level++) {
        double thicknesses[5];
        for (int at = 0; at < 5; at++) {
            const int64_t near = tw_clamp(level - 2 + at, 0, run->levels - 1);
            const tw_load load = tw_load_between(run, near, near + 1);
            thicknesses[at] = load.a + load.b * pressure;
        }
        run->level_weights[level] = weigh_layer(thicknesses);
    }
}
