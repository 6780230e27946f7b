/* What the macros of stencil.h expand to. Nothing here is for direct use.
 *
 * A stage's block becomes an inline function, which is compiled into loops for each instruction
 * set. Each use of an accessor also leaves a record, its site, in a section of the program. So the
 * engine knows of a constant offset even under a branch that is never taken. Other offsets are
 * found by calling the stage on sample points, and are checked in every run. */
#ifndef TILEWRIGHT_STENCIL_STAGE_H
#define TILEWRIGHT_STENCIL_STAGE_H

#include "base.h"

enum { TW_MAX_FIELDS = 24 };

/* The ways to a field, of which only the last writes. */
enum { TW_LEVEL_NOW_, TW_LEVEL_PREVIOUS_, TW_LEVEL_NEXT_, TW_LEVEL_OUT_, TW_LEVEL_COUNT_ };
/* As the level of a site at which a helper is called. */
enum { TW_CALL_ = -1 };

typedef struct tw_site {
    const char *unit; /* an address that stands for the source file */
    const char *function;
    int line, level;
    bool in_stage; /* and not in a helper */
    bool known[4]; /* whether each of these is a constant: */
    int values[4]; /* the offsets along x, y and z, and the field */
} tw_site;

/* The offsets at which a stage uses one level of a field. */
typedef struct tw_reach {
    int64_t used, low[3], high[3];
} tw_reach;

/* An index below `first` or above `last` loses the bits in `drop`, and gains `below` or `above`. */
typedef struct tw_fold {
    int64_t first, last, drop, below, above;
} tw_fold;

typedef struct tw_frame tw_frame;
typedef void *tw_probe_function(const tw_frame *frame, const tw_site *site, const int64_t at[3],
                                const int64_t use[4]);

/* A box of points, and all that a stage needs there. It is passed by value, because a compiler will
 * move a load out of a branch and a loop only if it cannot fault. */
struct tw_frame {
    int64_t first[3], end[3];
    int64_t grouped[2], row_bytes; /* the rows that can be one group, and their distance */
    int64_t step, point_number;
    const void *data;
    void *records;
    tw_fold folds[3];
    const tw_reach (*reaches)[TW_LEVEL_COUNT_]; /* of each field */
    tw_probe_function *probe;
    int64_t field_count;
    struct {
        char *levels[TW_LEVEL_OUT_];
        int64_t strides[3];
    } fields[TW_MAX_FIELDS];
    /* The fields that the stage writes. */
    int64_t written_count;
    uint8_t written[TW_MAX_FIELDS];
};

/* Returns whether an offset strayed beyond its reach. */
typedef bool tw_sweep_function(tw_frame frame);

enum { TW_SWEEP_ROWS_, TW_SWEEP_EDGES_, TW_SWEEP_PROBE_ };

typedef struct tw_update {
    const char *name, *unit, *function;
    const tw_site *const *first_site, *const *end_site; /* of the whole program */
    int real_bytes;
    bool at_points;
    /* For each instruction set, narrowest first: where x has stride 1 and needs no folding, and
     * anywhere. */
    tw_sweep_function *sweeps[3][2];
    tw_sweep_function *probe;
} tw_update;

typedef struct tw_point {
    const tw_frame *frame;
    int64_t at[3];
    int sweep, strayed;
    /* Rows are taken in groups, for which each site's address is worked out once. From the start of
     * the group's first row, this row and this point are as far on in every field. */
    int64_t first_y, row_bytes_on, bytes_on;
} tw_point;

typedef struct tw_point_double {
    tw_point point;
    double *type;
} tw_point_double;

typedef struct tw_point_float {
    tw_point point;
    float *type;
} tw_point_float;

#define TW_INLINE_ static inline __attribute__((always_inline))

/* These have no branches, which compilers would not move out of the loop. */
TW_INLINE_ int64_t tw_folded_(const tw_fold *fold, int64_t at, int64_t offset) {
    const int64_t index = at + offset, dropped = index & fold->drop;
    const int64_t below = -(int64_t)((offset < 0) & (index < fold->first));
    const int64_t above = -(int64_t)((offset > 0) & (index > fold->last));
    return index + (below & (fold->below - dropped)) + (above & (fold->above - dropped));
}

TW_INLINE_ int64_t tw_held_(tw_point *point, int64_t value, int64_t low, int64_t high) {
    const int64_t raised = value < low ? low : value, held = raised > high ? high : raised;
    point->strayed |= held != value;
    return held;
}

TW_INLINE_ void *tw_cell_(tw_point *point, const tw_site *site, bool trusted, int level,
                          size_t bytes, int64_t field, int64_t dx, int64_t dy, int64_t dz) {
    const tw_frame *frame = point->frame;
    if (point->sweep == TW_SWEEP_PROBE_) {
        /* Copies, because the point must not leave its registers. */
        const int64_t at[3] = {point->at[0], point->at[1], point->at[2]},
                      use[4] = {dx, dy, dz, field};
        return frame->probe(frame, site, at, use);
    }
    if (!trusted) {
        field = tw_held_(point, field, 0, frame->field_count - 1);
        const tw_reach *reach = &frame->reaches[field][level];
        point->strayed |= !reach->used;
        /* A field that was not planned for may have other strides. */
        field = reach->used ? field : frame->written[0];
        dx = tw_held_(point, dx, reach->low[0], reach->high[0]);
        dy = tw_held_(point, dy, reach->low[1], reach->high[1]);
        dz = tw_held_(point, dz, reach->low[2], reach->high[2]);
    }
    const int64_t *strides = frame->fields[field].strides;
    const int64_t row = tw_folded_(&frame->folds[1], point->first_y, dy) * strides[1] +
                        tw_folded_(&frame->folds[2], point->at[2], dz) * strides[2];
    char *start = frame->fields[field].levels[level == TW_LEVEL_OUT_ ? TW_LEVEL_NEXT_ : level] +
                  row * (int64_t)bytes;
    if (point->sweep == TW_SWEEP_ROWS_)
        return start + point->bytes_on + dx * (int64_t)bytes;
    return start + point->row_bytes_on +
           tw_folded_(&frame->folds[0], point->at[0], dx) * strides[0] * (int64_t)bytes;
}

TW_INLINE_ void tw_note_call_(const tw_point *point, const tw_site *site) {
    if (point->sweep == TW_SWEEP_PROBE_)
        point->frame->probe(point->frame, site, NULL, NULL);
}

TW_INLINE_ void tw_record_(const tw_point *point, size_t bytes, int64_t index, const void *value) {
    if (point->sweep != TW_SWEEP_PROBE_)
        __builtin_memcpy((char *)point->frame->records + index * (int64_t)bytes, value, bytes);
}

static const int32_t tw_mask_[32]
    __attribute__((unused)) = {-1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1};
static const char tw_unit_ __attribute__((unused)) = 0;
extern const tw_site *const __start_tw_stencil_sites[] __attribute__((weak, visibility("hidden")));
extern const tw_site *const __stop_tw_stencil_sites[] __attribute__((weak, visibility("hidden")));

#define TW_KNOWN_(value) __builtin_constant_p(value)
#define TW_IF_KNOWN_(value) (__builtin_constant_p(value) ? (value) : 0)
/* Only a stage's own pointer is const. */
#define TW_IN_STAGE_                                                                               \
    __builtin_types_compatible_p(__typeof__(&tw_here), __typeof__(*tw_here) *const *)

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments include names and types.
#define TW_AT_SITE_(use, level, field, dx, dy, dz, ...)                                            \
    TW_AT_COUNTED_SITE_(__COUNTER__, use, level, field, dx, dy, dz)
#define TW_AT_COUNTED_SITE_(number, ...) TW_AT_NUMBERED_SITE_(number, __VA_ARGS__)
#define TW_AT_NUMBERED_SITE_(number, use, level, field, dx, dy, dz)                                \
    __extension__({                                                                                \
        static const tw_site tw_site_##number = {                                                  \
            &tw_unit_,                                                                             \
            __func__,                                                                              \
            __LINE__,                                                                              \
            level,                                                                                 \
            TW_IN_STAGE_,                                                                          \
            {TW_KNOWN_(dx), TW_KNOWN_(dy), TW_KNOWN_(dz), TW_KNOWN_(field)},                       \
            {TW_IF_KNOWN_(dx), TW_IF_KNOWN_(dy), TW_IF_KNOWN_(dz), TW_IF_KNOWN_(field)}};          \
        static const tw_site *const tw_listed_##number                                             \
            __attribute__((used, retain, section("tw_stencil_sites"))) = &tw_site_##number;        \
        use(&tw_site_##number, level, field, dx, dy, dz);                                          \
    })
#define TW_USE_CELL_(site, level, ...)                                                             \
    (__typeof__(tw_here->type))tw_cell_(&tw_here->point, site, tw_is_trusted_(site), level,        \
                                        sizeof *tw_here->type, __VA_ARGS__)
#define TW_USE_HELPER_(site, ...) (tw_note_call_(&tw_here->point, site), tw_here)
#define TW_CELL_(...) TW_AT_SITE_(TW_USE_CELL_, __VA_ARGS__)
#define TW_READ_(...) (+*TW_CELL_(__VA_ARGS__))

/* Whether the engine knows all about a site without running it. */
TW_INLINE_ bool tw_is_trusted_(const tw_site *site) {
    return site->in_stage & site->known[0] & site->known[1] & site->known[2] & site->known[3];
}

/* Compilers are kept from fusing a * b + c, so that the bits are the same for each instruction set.
 * Clang's pragmas last to the end of the file. */
#ifdef __clang__
#define TW_UNFUSED_ _Pragma("clang fp contract(off)")
#define TW_LOOPS_ __attribute__((flatten))
#define TW_SCALAR_LOOPS_ TW_LOOPS_
/* A loop that Clang cannot vectorise is no fault. */
#define TW_QUIET_ _Pragma("clang diagnostic ignored \"-Wpass-failed\"")

/* Not assume_safety, under which Clang lets the points of a vector share a stage's local arrays. */
#define TW_INDEPENDENT_ _Pragma("clang loop vectorize(enable) interleave(disable) unroll(disable)")
#define TW_WIDE_                                                                                   \
    __attribute__((target("avx512f,avx512vl,avx512dq,avx512bw"), min_vector_width(512)))
#else
#define TW_LOOPS_ __attribute__((flatten, optimize("O3", "fp-contract=off", "no-trapping-math")))
#define TW_SCALAR_LOOPS_                                                                           \
    __attribute__((flatten,                                                                        \
                   optimize("O2", "fp-contract=off", "no-trapping-math", "no-tree-vectorize")))
#define TW_UNFUSED_
#define TW_QUIET_
#define TW_INDEPENDENT_ _Pragma("GCC unroll 1") _Pragma("GCC ivdep")
#define TW_WIDE_                                                                                   \
    __attribute__((target("avx512f,avx512vl,avx512dq,avx512bw,prefer-vector-width=512")))
#endif

/* The start of a group's first row, in one of the fields that the stage writes. */
TW_INLINE_ char *tw_written_row_(const tw_point *point, int64_t number, int64_t bytes) {
    const tw_frame *frame = point->frame;
    const int field = frame->written[number];
    const int64_t *strides = frame->fields[field].strides;
    return frame->fields[field].levels[TW_LEVEL_NEXT_] +
           (point->first_y * strides[1] + point->at[2] * strides[2]) * bytes;
}

/* A group ends after `most` rows, or where rows need addresses of their own. */
TW_INLINE_ int64_t tw_end_of_group_(const tw_frame *frame, int64_t y, int64_t most) {
    if (y < frame->grouped[0] || y >= frame->grouped[1])
        return y + 1;
    return frame->grouped[1] - y > most ? y + most : frame->grouped[1];
}

// clang-format off
#define TW_SWEEP_(function, type, kind, most_rows, each_group)                                     \
    static bool function(tw_frame frame) {                                                         \
        tw_point_##type here = {{&frame, {0, 0, 0}, kind, 0, 0, 0, 0}, 0};                         \
        for (int64_t tw_z = frame.first[2]; tw_z < frame.end[2]; tw_z++) {                         \
            for (int64_t tw_y = frame.first[1], tw_end; tw_y < frame.end[1]; tw_y = tw_end) {      \
                tw_end = tw_end_of_group_(&frame, tw_y, most_rows);                                \
                here.point.at[2] = tw_z, here.point.first_y = tw_y;                                \
                each_group                                                                         \
            }                                                                                      \
        }                                                                                          \
        return here.point.strayed;                                                                 \
    }

/* A group is never empty, and so its addresses can be worked out before the loop. */
#define TW_EACH_ROW_(body)                                                                         \
    here.point.at[1] = tw_y, here.point.row_bytes_on = 0;                                          \
    do {                                                                                           \
        body                                                                                       \
        here.point.row_bytes_on += frame.row_bytes;                                                \
    } while (++here.point.at[1] < tw_end);

/* Down the rows first, so that x is folded once for them all. */
#define TW_COLUMNS_(update)                                                                        \
    for (here.point.at[0] = frame.first[0]; here.point.at[0] < frame.end[0]; here.point.at[0]++) { \
        TW_EACH_ROW_(update(&here);)                                                               \
    }

#define TW_POINTS_(update, first, count)                                                           \
    TW_INDEPENDENT_                                                                                \
    for (int64_t tw_x = 0; tw_x < (count); tw_x++) {                                               \
        here.point.at[0] = (first) + tw_x;                                                         \
        here.point.bytes_on =                                                                      \
            here.point.row_bytes_on + here.point.at[0] * (int64_t)sizeof *here.type;               \
        update(&here);                                                                             \
    }

#define TW_WRITTEN_(type, row, x) (*(tw_words *)((type *)((row) + here.point.row_bytes_on) + (x)))
#define TW_LOW_LANES_(type, count) (*(const tw_words *)(tw_mask_ + 16 - (count) * sizeof(type) / 4))

/* One vector at an end of a row. What it writes outside `lanes` is undone, because another vector
 * covers those, and a stage may add to its result. */
#define TW_END_OF_ROW_(update, type, x, lanes)                                                     \
    tw_words tw_before[TW_MAX_FIELDS];                                                             \
    const tw_words tw_first = TW_WRITTEN_(type, tw_row, x), tw_kept = lanes;                       \
    for (int64_t tw_n = 1; tw_n < tw_written; tw_n++)                                              \
        tw_before[tw_n] = TW_WRITTEN_(type, tw_rows[tw_n], x);                                     \
    TW_POINTS_(update, x, TW_LANES_)                                                               \
    TW_WRITTEN_(type, tw_row, x) =                                                                 \
        (TW_WRITTEN_(type, tw_row, x) & tw_kept) | (tw_first & ~tw_kept);                          \
    for (int64_t tw_n = 1; tw_n < tw_written; tw_n++)                                              \
        TW_WRITTEN_(type, tw_rows[tw_n], x) =                                                      \
            (TW_WRITTEN_(type, tw_rows[tw_n], x) & tw_kept) | (tw_before[tw_n] & ~tw_kept);

/* A row of at least one vector. All but its ends is aligned to the result, so that few loads span
 * two cache lines. It is taken from left to right, or the processor's prefetcher loses track. But
 * each end comes before the vector that it overlaps, so no point ever sees its own result. */
#define TW_VECTOR_ROW_(update, type)                                                               \
    const uint64_t tw_all = frame.end[0] - frame.first[0];                                         \
    const uint64_t tw_head = tw_all < 2 * (uint64_t)TW_LANES_ ? 0 :                                \
        -((uintptr_t)&TW_WRITTEN_(type, tw_row, frame.first[0]) / sizeof(type)) % TW_LANES_;       \
    const uint64_t tw_tail = (tw_all - tw_head) % TW_LANES_;                                       \
    const int64_t tw_last = frame.end[0] - (int64_t)tw_tail - TW_LANES_;                           \
    if (tw_head) {                                                                                 \
        TW_END_OF_ROW_(update, type, frame.first[0], TW_LOW_LANES_(type, tw_head))                 \
    }                                                                                              \
    TW_POINTS_(update, frame.first[0] + (int64_t)tw_head,                                          \
               (int64_t)(((tw_all - tw_head) / TW_LANES_ - 1) * TW_LANES_))                        \
    if (tw_tail) {                                                                                 \
        TW_END_OF_ROW_(update, type, frame.end[0] - TW_LANES_,                                     \
                       ~TW_LOW_LANES_(type, TW_LANES_ - tw_tail))                                  \
    }                                                                                              \
    TW_POINTS_(update, tw_last, TW_LANES_)

#define TW_VECTOR_ROWS_(update, type, bytes)                                                       \
    enum { TW_LANES_ = (bytes) / sizeof(type) };                                                   \
    typedef int32_t tw_words __attribute__((vector_size(bytes), aligned(4), may_alias));           \
    const int64_t tw_written = frame.written_count;                                                \
    char *tw_rows[TW_MAX_FIELDS], *const tw_row = tw_written_row_(&here.point, 0, sizeof(type));   \
    for (int64_t tw_n = 1; tw_n < tw_written; tw_n++)                                              \
        tw_rows[tw_n] = tw_written_row_(&here.point, tw_n, sizeof(type));                          \
    TW_EACH_ROW_(TW_VECTOR_ROW_(update, type))

#define TW_SWEEPS_(name, type, isa, bytes, target)                                                 \
    target TW_LOOPS_                                                                               \
    TW_SWEEP_(name##_rows_##isa, type, TW_SWEEP_ROWS_, INT64_MAX,                                  \
              TW_VECTOR_ROWS_(name##_at_, type, bytes))                                            \
    target TW_SCALAR_LOOPS_                                                                        \
    TW_SWEEP_(name##_edges_##isa, type, TW_SWEEP_EDGES_, 16, TW_COLUMNS_(name##_at_))

#define TW_NAMES_(name, isa) {name##_rows_##isa, name##_edges_##isa}

/* A static analyser learns nothing from further copies of a stage. */
#if defined(__x86_64__) && !defined(__clang_analyzer__)
#ifdef TW_WITHOUT_AVX512
#define TW_WIDE_SWEEPS_(name, type)
#define TW_WIDE_NAMES_(name) TW_NAMES_(name, 1)
#else
#define TW_WIDE_SWEEPS_(name, type) TW_SWEEPS_(name, type, 2, 64, TW_WIDE_)
#define TW_WIDE_NAMES_(name) TW_NAMES_(name, 2)
#endif
#define TW_ALL_SWEEPS_(name, type)                                                                 \
    TW_SWEEPS_(name, type, 0, 16, )                                                                \
    TW_SWEEPS_(name, type, 1, 32, __attribute__((target("avx2,fma"))))                             \
    TW_WIDE_SWEEPS_(name, type)
#define TW_ALL_NAMES_(name) {TW_NAMES_(name, 0), TW_NAMES_(name, 1), TW_WIDE_NAMES_(name)}
#else
#define TW_ALL_SWEEPS_(name, type) TW_SWEEPS_(name, type, 0, 16, )
#define TW_ALL_NAMES_(name) {TW_NAMES_(name, 0), TW_NAMES_(name, 0)}
#endif

#define TW_UPDATE_(name, type, update, at_points, ...)                                             \
    TW_SWEEP_(name##_probe_, type, TW_SWEEP_PROBE_, 1, TW_COLUMNS_(update))                        \
    static const tw_update name[1] = {{#name, &tw_unit_, #name "_at_", __start_tw_stencil_sites,   \
        __stop_tw_stencil_sites, sizeof(type), at_points, __VA_ARGS__, name##_probe_}};

#define TW_DEFINE_STAGE_(name, type)                                                               \
    TW_INLINE_ void name##_at_(tw_point_##type *tw_here);                                          \
    TW_UNFUSED_ TW_QUIET_ TW_ALL_SWEEPS_(name, type)                                               \
    TW_UPDATE_(name, type, name##_at_, false, TW_ALL_NAMES_(name))                                 \
    TW_INLINE_ void name##_at_(tw_point_##type *const tw_here)

#define TW_DEFINE_POINT_STAGE_(name, type)                                                         \
    TW_INLINE_ void name##_at_(tw_point_##type *tw_here, int64_t tw_number);                       \
    TW_INLINE_ void name##_one_(tw_point_##type *here) {                                           \
        name##_at_(here, here->point.frame->point_number);                                         \
    }                                                                                              \
    TW_UNFUSED_ TW_SCALAR_LOOPS_                                                                   \
    TW_SWEEP_(name##_points_, type, TW_SWEEP_EDGES_, 1, TW_COLUMNS_(name##_one_))                  \
    TW_UPDATE_(name, type, name##_one_, true,                                                      \
               {{0, name##_points_}, {0, name##_points_}, {0, name##_points_}})                    \
    TW_INLINE_ void name##_at_(tw_point_##type *const tw_here,                                     \
                               const int64_t tw_number __attribute__((unused)))
// clang-format on
// NOLINTEND(bugprone-macro-parentheses)

#endif
