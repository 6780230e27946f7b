#ifndef TW_BENCH_HARNESS_STATISTICS_H
#define TW_BENCH_HARNESS_STATISTICS_H

enum { TW_MAX_SAMPLES = 32 };

/* A median, with an interval that assumes nothing about the distribution. */
typedef struct tw_summary {
    int samples;
    double median, low, high;
    double confidence; /* that the true median is inside: 95% or more, given six samples */
} tw_summary;

/* Of 1 to TW_MAX_SAMPLES samples. */
tw_summary tw_summarise(const double *samples, int count);

#endif
