#ifndef TILED_HAS_FLOOR
#define TILED_HAS_FLOOR
/* a / b rounded down, for a positive b. */
TILED_HELPER long long tiled_floor(long long a, long long b) { return (a < 0 ? a - b + 1 : a) / b; }
#endif
