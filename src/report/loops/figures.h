/* The analyser's numbers as people read them. They are estimates, and may pass 2^63. */
#ifndef TW_REPORT_LOOPS_FIGURES_H
#define TW_REPORT_LOOPS_FIGURES_H

#include "report/text.h"

tw_text tw_figure_count(double count);     /* 1,234; 12.3k; 1.23G; 1.23e+25 */
tw_text tw_figure_factor(double factor);   /* the same with fractions: 2.67; 506.25 */
tw_text tw_figure_bytes(double bytes);     /* 1.18 MiB */
tw_text tw_figure_cache(double bytes);     /* 32 KiB; 1.25 MiB */
tw_text tw_figure_seconds(double seconds); /* 12.3 ms; 5.2 hours */
tw_text tw_figure_ratio(double ratio);     /* 1.25x; 470x */
/* 62.5%; <0.1%; and as a ratio from ten times the whole. A dash if the whole is 0. */
tw_text tw_figure_share(double part, double whole);

/* Text from the source, cut to that many characters with "..." in its middle. */
tw_text tw_shortened(const char *text, int most);

#endif
