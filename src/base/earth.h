#ifndef TW_BASE_EARTH_H
#define TW_BASE_EARTH_H

#define TW_EARTH_RADIUS 6371229.0 /* m, as most weather models have it */
#define TW_GRAVITY 9.80665        /* m/s^2 */

#endif
