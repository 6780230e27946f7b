/* A level sees only the requests that miss the levels before it. So a line that stays in L1 ages in
 * L2, and does not push others out of it. That matters only where a set is about full, and only
 * there is it looked into. */
#include "loops/misses/hierarchy.h"

enum { MOST_WAYS = 1024, MOST_WAYS_SIFTED = 32, MOST_HIDDEN = 8, MOST_PARTS = 8, MOST_STEPS = 16 };

typedef struct geometry {
    tw_set set;
    int ways;
} geometry;

/* A set of very many ways is judged by an even sample of its lines. */
static geometry geometry_at(const tw_cache *cache, int64_t address) {
    int64_t sets = cache->bytes / cache->ways / cache->line_bytes;
    int thinning =
        cache->ways <= MOST_WAYS ? 1 : (int)tw_thinning_from(cache->ways / MOST_WAYS + 1);
    sets *= thinning;
    return (geometry){{cache->line_bytes, sets, address / cache->line_bytes % sets},
                      (cache->ways + thinning / 2) / thinning};
}

int tw_ways_left(const tw_trace *trace, const tw_cache *cache, int64_t address,
                 const tw_time *after, const tw_time *before, tw_crowd *crowd) {
    geometry g = geometry_at(cache, address);
    int64_t line = tw_line_at(address, cache->line_bytes).low;
    return g.ways - tw_gather_crowd(trace, g.set, after, before, line, g.ways, crowd);
}

/* 0 if a touch of a line of the first level is a request to `level`. Else the ways left in the
 * cache that serves it, and `previous` is the touch that it reuses. */
static int margin_of(tw_hierarchy *h, int level, tw_bounds line, const tw_touch *touch,
                     tw_touch *previous) {
    int margin = 0;
    if (tw_nearest_touch(h->trace, line, &touch->time, -1, previous))
        for (int l = 0; l < level && !margin; l++)
            margin = tw_ways_left(h->trace, &h->caches[l], line.low, &previous->time, &touch->time,
                                  &h->crowd);
    return margin;
}

/* Moves a touch back to the latest request for its line, and says if that came after `since`. Where
 * a reuse within a run of a loop hits with room to spare, or several do, all are taken to. */
static bool find_request(tw_hierarchy *h, int level, tw_bounds line, const tw_time *since,
                         tw_touch *touch) {
    tw_touch previous;
    int outermost = TW_MAX_TIME + 1, steps = 0;
    while (tw_is_earlier(h->trace, since, &touch->time)) {
        int margin = margin_of(h, level, line, touch, &previous);
        if (margin == 0)
            return true;
        int loop = tw_times_part_at(h->trace, &previous.time, &touch->time);
        steps = loop < outermost ? 0 : steps;
        outermost = tw_min(outermost, loop);
        if (margin <= 2 && loop == outermost && steps++ < MOST_STEPS) {
            *touch = previous;
            continue;
        }
        tw_time run_start = touch->time;
        run_start.at[loop] = -TW_FAR;
        if (!tw_nearest_touch(h->trace, line, &run_start, 1, touch) ||
            tw_is_earlier(h->trace, &previous.time, &touch->time))
            return true;
    }
    return false;
}

/* Moves `latest` on to the last request before `now` for any part of a level's line. */
static bool advance_to_request(tw_hierarchy *h, int level, int64_t address, const tw_time *now,
                               tw_time *latest) {
    tw_bounds whole = tw_line_at(address, h->caches[level].line_bytes);
    bool found = false;
    for (int64_t part = whole.low; part < whole.high; part += h->trace->line_bytes) {
        tw_bounds line = tw_line_at(part, h->trace->line_bytes);
        tw_touch touch;
        if (tw_nearest_touch(h->trace, line, now, -1, &touch) &&
            find_request(h, level, line, latest, &touch)) {
            *latest = touch.time;
            found = true;
        }
    }
    return found;
}

/* The first touch decides for most lines, and meets what has just pushed its neighbour out. */
static bool is_requested_between(tw_hierarchy *h, int level, int64_t address, tw_time after,
                                 const tw_time *before) {
    tw_bounds line = tw_line_at(address, h->trace->line_bytes);
    tw_touch touch, previous;
    return (tw_nearest_touch(h->trace, line, &after, 1, &touch) &&
            tw_is_earlier(h->trace, &touch.time, before) &&
            margin_of(h, level, line, &touch, &previous) == 0) ||
           advance_to_request(h, level, address, before, &after);
}

/* The crowd since the line's last request, but for those that the levels before have served. */
static bool is_evicted_by_requests(tw_hierarchy *h, int level, int64_t address,
                                   const tw_time *now) {
    geometry g = geometry_at(&h->caches[level], address);
    tw_time since = {{-TW_FAR}};
    advance_to_request(h, level, address, now, &since);
    int enough = g.ways + MOST_HIDDEN;
    int spare = tw_gather_crowd(h->trace, g.set, &since, now,
                                tw_line_at(address, g.set.line_bytes).low, enough, &h->crowd);
    if (spare == enough)
        return true;
    int64_t others[MOST_WAYS_SIFTED + MOST_HIDDEN];
    memcpy(others, h->crowd.lines, spare * sizeof *others);
    int requested = 0;
    for (; requested < g.ways && requested + spare >= g.ways; spare--)
        requested += is_requested_between(h, level, others[spare - 1], since, now);
    return requested >= g.ways;
}

static bool misses_level(tw_hierarchy *h, int level, int64_t address, const tw_touch *previous,
                         const tw_time *now, bool *nearly) {
    geometry g = geometry_at(&h->caches[level], address);
    bool sifted = level > 0 && g.ways <= MOST_WAYS_SIFTED &&
                  g.set.line_bytes <= MOST_PARTS * h->trace->line_bytes;
    int enough = g.ways + (sifted ? MOST_HIDDEN : 0);
    int64_t line = tw_line_at(address, g.set.line_bytes).low;
    int others = tw_gather_crowd(h->trace, g.set, &previous->time, now, line, enough, &h->crowd);
    *nearly = others >= g.ways - 1;
    if (sifted && others < enough && others >= g.ways - 2)
        return is_evicted_by_requests(h, level, address, now);
    return others >= g.ways;
}

tw_fate tw_fate_of(tw_hierarchy *h, const tw_touch *touch, int64_t address) {
    const tw_time *time = &touch->time;
    tw_fate fate = {0};
    tw_touch previous;
    bool seen = false;
    for (int level = 0; level < h->levels; level++, fate.missed++) {
        int line_bytes = h->caches[level].line_bytes;
        if (touch->address < address && address % line_bytes)
            break; /* an earlier part of this access has just fetched this longer line */
        if (level == 0 || line_bytes != h->caches[level - 1].line_bytes)
            seen = tw_nearest_touch(h->trace, tw_line_at(address, line_bytes), time, -1, &previous);
        fate.cold += !seen;
        bool nearly;
        if (seen && !misses_level(h, level, address, &previous, time, &nearly)) {
            fate.nearly = nearly;
            break;
        }
    }
    return fate;
}
