/* The cache misses of C loops, predicted from their source. Link with -ltilewright_loops.
 *
 *     tw_analysis_options options = {.parameters = &(tw_parameter){"n", 2000},
 *                                    .parameter_count = 1};
 *     tw_analysis *analysis;
 *     if (tw_analyze("solver.c", &options, &analysis) != TW_OK)
 *         puts(tw_last_error());
 *     ... analysis->nests[0].misses[0].total ...
 *     tw_analysis_free(analysis);
 *
 * Misses count reads and writes. Each nest starts from cold LRU caches, a level sees only the
 * misses of the one before it, and each array starts on a page boundary. Counts are doubles, as
 * they may pass 2^63. The same input always gives the same figures. */
#ifndef TILEWRIGHT_LOOPS_H
#define TILEWRIGHT_LOOPS_H

#include "machine.h"

enum { TW_MAX_LOOP_DEPTH = 12, TW_CURVE_POINTS = 41 };

typedef struct tw_parameter {
    const char *name; /* as the source spells it: "n", "g->nx"; "pitch(a)" is the bytes between the
                         rows of a double **a */
    int64_t value;
} tw_parameter;

/* Zero is the default of every field. */
typedef struct tw_analysis_options {
    const char *const *functions; /* none: every function that the file itself defines */
    int function_count;
    const tw_parameter *parameters; /* a name that nothing in those functions has is an error */
    int parameter_count;
    const char *const *flags; /* the compiler's; they follow those of compile_commands.json */
    int flag_count;
    /* That file, or its folder. By default it is looked for in the source's folder, in those above
     * it, and in the `build` of each. */
    const char *compile_commands;
    /* None: this machine's. `cores` of 0 makes the last of several levels shared by all threads,
     * and any other level private. */
    int cache_levels;
    tw_cache caches[TW_MAX_CACHE_LEVELS];
    int threads; /* that run an OpenMP loop; by default tw_threads() */
    /* Measured on one thread. By default, figures typical of this machine's vector width. */
    const tw_ceilings *ceilings;
    bool without_advice; /* saves up to half of the time */
    /* Called on the caller's thread once the file is read, and then between nests. Returning false
     * ends the analysis with TW_CANCELLED. */
    bool (*progress)(void *context, int nests_done, int nest_count);
    void *context;
} tw_analysis_options;

typedef struct tw_misses {
    double total;      /* the sum of these three: */
    double compulsory; /* first touches of a line */
    double capacity;   /* those that a fully associative cache of this size would have too */
    double conflict;   /* the others */
} tw_misses;

/* Wolfe's factors of one reference in one loop around it. */
typedef struct tw_reuse {
    int loop; /* among the nest's loops */
    double temporal, spatial;
    double self;       /* the temporal factor if it is above 1, else the spatial one */
    double group;      /* how many references in this loop share these lines, and count once */
    double cumulative; /* the product of `self` over this loop and those inside it */
    double footprint_lines;
} tw_reuse;

typedef struct tw_reference_report {
    const char *text;  /* "a[i][j + 1]" */
    const char *array; /* "a" */
    int line, column;
    bool reads, writes;
    double accesses;
    tw_misses misses[TW_MAX_CACHE_LEVELS];
    double false_sharing; /* its part of the nest's parallel.false_sharing */
    int depth;
    tw_reuse reuse[TW_MAX_LOOP_DEPTH]; /* the outermost loop first */
} tw_reference_report;

typedef struct tw_loop_report {
    const char *iterator;
    int line;
    int depth;    /* 0 for the outermost */
    double trips; /* with the counters around it in the middle of their ranges */
    bool parallel;
    /* Wolfe's footprint of one whole run of the loop, in lines of the first cache. */
    double footprint_lines, footprint_bytes;
    double cache_share[TW_MAX_CACHE_LEVELS];
    double misses[TW_MAX_CACHE_LEVELS]; /* of the references inside it */
} tw_loop_report;

typedef struct tw_roofline {
    double flops;
    tw_precision precision;
    double memory_bytes;     /* fetched by the misses of the last level */
    double intensity;        /* flops for each of those bytes */
    double flops_per_second; /* the most that the limit allows one thread */
    const char *limit; /* "FMA peak", "loads and stores", "L2 bandwidth", "memory bandwidth", ... */
    double
        seconds; /* an estimate from the times of all those resources; it ranks nests and advice */
} tw_roofline;

/* The nest with its OpenMP loops shared among threads, which advance in step. */
typedef struct tw_parallel_report {
    int threads; /* 0 if the nest has no such loop */
    bool shared[TW_MAX_CACHE_LEVELS];
    double misses[TW_MAX_CACHE_LEVELS]; /* of all threads together, without the two below */
    /* How often a written line passes between threads that use the same bytes, or other bytes. */
    double true_sharing, false_sharing;
} tw_parallel_report;

typedef enum tw_advice_kind {
    TW_ADVICE_ORDER,
    TW_ADVICE_TILES,
    TW_ADVICE_PADDING,
    TW_ADVICE_SHARING
} tw_advice_kind;

typedef struct tw_advice {
    tw_advice_kind kind;
    int line;
    const char *text; /* "order the loops i, k, j" */
    double gain;      /* roofline.seconds, with any false sharing that it ends, over that after */
    double misses[TW_MAX_CACHE_LEVELS];
    /* Of an order or tiles: the loops concerned, in their new order. A size of 0 is no tiling. */
    int loop_count;
    int loops[TW_MAX_LOOP_DEPTH];
    int64_t tile_sizes[TW_MAX_LOOP_DEPTH];
    int64_t padding_bytes; /* of padding: what each row gains */
} tw_advice;

/* The misses of a fully associative cache; the sizes rise from 1 KiB by factors of sqrt(2). */
typedef struct tw_curve_point {
    double cache_bytes, misses;
} tw_curve_point;

typedef enum tw_size_origin { TW_SIZE_GIVEN, TW_SIZE_FROM_SOURCE, TW_SIZE_ASSUMED } tw_size_origin;

typedef struct tw_size {
    const char *name;
    int64_t value;
    tw_size_origin origin;
} tw_size;

/* An outermost loop, or a loop whose surrounding loops are all skipped. */
typedef struct tw_nest_report {
    const char *function;
    int line, column, last_line;
    double accesses;
    tw_misses misses[TW_MAX_CACHE_LEVELS];
    double sampling_error[TW_MAX_CACHE_LEVELS]; /* a standard error, as a share of the total */
    /* Hits that one more line in their set would turn into misses. Where they are many, the stack,
     * the compiler's order of loads and the arrays' places decide what really happens. */
    double narrow_hits[TW_MAX_CACHE_LEVELS];
    tw_roofline roofline;
    tw_parallel_report parallel;
    tw_curve_point curve[TW_CURVE_POINTS];
    int loop_count, reference_count, advice_count, size_count, note_count;
    const tw_loop_report *loops;           /* in the source's order */
    const tw_reference_report *references; /* in the order in which they run */
    const tw_advice *advice;               /* the greatest gain first */
    const tw_size *sizes;                  /* the variables that the figures depend on */
    const char *const *notes;              /* what else was assumed, as sentences */
} tw_nest_report;

/* A loop that cannot be modelled. */
typedef struct tw_skipped_nest {
    const char *function;
    int line, column;
    int cause_line;
    const char *reason; /* "the subscript of x[col[k]] is read from an array" */
} tw_skipped_nest;

typedef struct tw_analysis {
    const char *path;
    const char *source; /* the file's text */
    int cache_levels;
    tw_cache caches[TW_MAX_CACHE_LEVELS];
    tw_ceilings ceilings;
    bool ceilings_measured;
    int nest_count, skipped_count;
    const tw_nest_report *nests; /* both in the source's order */
    const tw_skipped_nest *skipped;
} tw_analysis;

/* Analyses a C file. `options` may be null. A syntax error is TW_BAD_INPUT, with the compiler's
 * message. Everything in the result lives until it is freed. */
TW_API tw_status tw_analyze(const char *path, const tw_analysis_options *options,
                            tw_analysis **analysis);

TW_API void tw_analysis_free(tw_analysis *analysis);

/* Zero is the default of every field. */
typedef struct tw_tiling_options {
    /* Sizes, caches and threads only tune the code, which is right for all others too. */
    tw_analysis_options analysis;
    bool reassociate; /* lets sums and products be reordered, which changes their rounding */
} tw_tiling_options;

typedef struct tw_tiled_nest {
    const char *function;
    int line, column, last_line; /* in the input */
    bool changed;
    const char *reason; /* what was done, or why nothing was */
    double gain;        /* predicted, on one thread; 0 where there is no prediction */
    bool parallel;      /* the new loops use OpenMP where the compiler has it on */
} tw_tiled_nest;

/* The source's bytes from source_start up to source_end became those of the output. */
typedef struct tw_edit {
    size_t source_start, source_end;
    size_t output_start, output_end;
} tw_edit;

typedef struct tw_tiling {
    const char *path;
    const char *source, *output; /* the file's text, before and after */
    size_t source_bytes, output_bytes;
    int nest_count;
    const tw_tiled_nest *nests; /* in the source's order, with the loops that cannot be modelled */
    int edit_count;
    const tw_edit *edits; /* in order and disjoint; all text outside them is unchanged */
    int header_count;
    const char *const *headers; /* the paths of the files that the source includes */
} tw_tiling;

/* Rewrites the loops of a C file so that they give the same bits sooner. It writes no file.
 * `options` may be null. Errors are those of tw_analyze. */
TW_API tw_status tw_tile(const char *path, const tw_tiling_options *options, tw_tiling **tiling);

TW_API void tw_tiling_free(tw_tiling *tiling);

#endif
