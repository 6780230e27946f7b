/* The benchmark's own winds. */
#ifndef TW_BENCH_TRANSPORT_WINDS_H
#define TW_BENCH_TRANSPORT_WINDS_H

#include "transport/input.h"

/* Each is one block with all that its winds point to. Release it with tw_free. Null if memory is
 * short. */

/* Steady gyres with overturning, on a plane with uneven levels. Nothing crosses an edge that does
 * not wrap round, so the peers need no boundary conditions. */
tw_winds *tw_gyres_create(const tw_transport_input *input);

/* One level that turns as a solid body, once in tw_shapes_period seconds. */
tw_winds *tw_shapes_create(const tw_transport_input *input);
static const double tw_shapes_period = 62.83185307179586;
/* A slotted cylinder, a cone and a smooth hump, each 1 high. */
void tw_shapes_field(const tw_wind_grid *grid, double *plane);

/* A day of hourly jets and travelling waves on sigma levels, with a surface pressure that changes.
 * Like archived winds, they do not satisfy continuity. */
tw_winds *tw_weather_create(const tw_transport_input *input);

/* The share of the column above an interface. The layers are thinnest at the top and the ground. */
double tw_uneven_sigma(int64_t interface, int64_t levels);

#endif
