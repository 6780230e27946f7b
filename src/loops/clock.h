/* The clock by which the loop tools turn cycles into seconds, and rates into cycles. */
#ifndef TW_LOOPS_CLOCK_H
#define TW_LOOPS_CLOCK_H

#define TW_TYPICAL_HERTZ 3e9

#endif
