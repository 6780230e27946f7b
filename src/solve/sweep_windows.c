#include "solve/sweep_windows.h"

#include "base/arithmetic.h"
#include "base/memory.h"

#include <math.h>

enum {
    LEAST_ENTRIES_FOR_FRONTS = 500000,
    LEAST_WINDOW_ROWS = 512,
    WINDOWS_PER_FRONT = 4,
    /* A front's first window needs none of this many rows before it. */
    GAP_ROWS = 2 * LEAST_WINDOW_ROWS,
};

static const double LEAST_SPEEDUP = 1.2;

/* The highest position below `limit` that a row needs, or -1. */
static int64_t last_need(const tw_triangle *t, int64_t position, int64_t limit) {
    tw_triangle_row row = tw_triangle_before(t, tw_triangle_row_at(t, position), limit);
    return row.length > 0 ? tw_triangle_need(t, row, row.length - 1) : -1;
}

static int64_t find_front_end(const tw_triangle *t, int64_t begin) {
    if (tw_csr_entries(t->factors->csr) < LEAST_ENTRIES_FOR_FRONTS)
        return t->rows;
    int64_t end = begin + WINDOWS_PER_FRONT * LEAST_WINDOW_ROWS;
    for (int64_t position = end; position < end + LEAST_WINDOW_ROWS; position++) {
        if (end + LEAST_WINDOW_ROWS > t->rows)
            return t->rows;
        if (last_need(t, position, end) >= end - GAP_ROWS)
            end = position + 1;
    }
    return end;
}

static void cut_front(const tw_triangle *t, int64_t begin, int64_t end, int32_t front,
                      tw_sweep *sweep) {
    int64_t count = tw_divide_up(end - begin, TW_WINDOW_ROWS);
    if (end - begin < t->rows)
        count = tw_clamp((end - begin) / LEAST_WINDOW_ROWS, 1, tw_max(count, WINDOWS_PER_FRONT));
    for (int64_t i = 0; i < count; i++)
        sweep->windows[sweep->window_count++] =
            (tw_sweep_window){.begin = begin + (end - begin) * i / count, .front = front};
}

static void find_needs(const tw_triangle *t, tw_sweep *sweep) {
    int64_t own_begin = 0, previous_begin = 0;
    for (tw_sweep_window *w = sweep->windows + 1; w < sweep->windows + sweep->window_count; w++) {
        if (w->front != w[-1].front) {
            previous_begin = own_begin;
            own_begin = w->begin;
        }
        for (int64_t position = w->begin; position < w[1].begin; position++) {
            tw_triangle_row row = tw_triangle_row_at(t, position);
            if (row.length > 0 && tw_triangle_need(t, row, 0) < previous_begin)
                w->needs_of_all =
                    tw_max(w->needs_of_all, last_need(t, position, previous_begin) + 1);
            w->needs_of_previous =
                tw_max(w->needs_of_previous, last_need(t, position, own_begin) + 1);
        }
    }
}

/* When the window that holds the row before `position` is done. */
static int64_t time_of(const tw_sweep *sweep, const int64_t *times, int64_t position) {
    int64_t low = 0, high = sweep->window_count;
    while (low < high) {
        int64_t middle = (low + high) / 2;
        if (sweep->windows[middle].begin < position)
            low = middle + 1;
        else
            high = middle;
    }
    return low > 0 ? times[low - 1] : 0;
}

/* Plays the pipeline through, with a thread for each front and a unit of time for each row. */
static double best_speedup(const tw_sweep *sweep, int64_t *times) {
    const tw_sweep_window *w = sweep->windows;
    int64_t all_done = 0;
    for (int64_t i = 0; i < sweep->window_count; i++) {
        int64_t start = tw_max(time_of(sweep, times, w[i].needs_of_previous),
                               time_of(sweep, times, w[i].needs_of_all));
        if (i > 0 && w[i].front == w[i - 1].front)
            start = tw_max(start, times[i - 1]);
        times[i] = start + w[i + 1].begin - w[i].begin;
        all_done = tw_max(all_done, times[i]);
    }
    return (double)w[sweep->window_count].begin / (double)all_done;
}

bool tw_sweep_cut(const tw_triangle *triangle, int threads, tw_sweep *sweep) {
    int64_t most = triangle->rows / LEAST_WINDOW_ROWS + 2;
    sweep->windows = tw_allocate(most, sizeof *sweep->windows);
    if (!sweep->windows)
        return false;
    int32_t fronts = 0;
    for (int64_t begin = 0, end; begin < triangle->rows; begin = end) {
        end = find_front_end(triangle, begin);
        cut_front(triangle, begin, end, fronts++, sweep);
    }
    sweep->windows[sweep->window_count] = (tw_sweep_window){.begin = triangle->rows};
    sweep->threads = 1;
    if (fronts == 1 || threads == 1)
        return true;
    int64_t *times = tw_allocate(sweep->window_count, sizeof *times);
    if (!times)
        return false;
    find_needs(triangle, sweep);
    double speedup = best_speedup(sweep, times);
    if (speedup >= LEAST_SPEEDUP)
        sweep->threads = (int)fmin(threads, ceil(speedup));
    tw_free(times);
    return true;
}
