#include "loops/caches.h"

#include "base/arithmetic.h"
#include "base/status.h"

#include <inttypes.h>

enum { USUAL_WAYS = 8, SHORTEST_LINE = 4, LONGEST_LINE = 4096 };
#define LARGEST_WAY (INT64_C(1) << 31)
#define LARGEST_CACHE (INT64_C(1) << 36)

static tw_status check_cache(const tw_cache *cache, int level, const tw_cache *before) {
    int line = cache->line_bytes;
    if (line < SHORTEST_LINE || line > LONGEST_LINE || line & (line - 1))
        return tw_fail(TW_BAD_INPUT,
                       "L%d cache: a line is a power of two from %d to %d bytes, not %d", level,
                       SHORTEST_LINE, LONGEST_LINE, line);
    if (before && line < before->line_bytes)
        return tw_fail(TW_BAD_INPUT, "L%d cache: its lines are shorter than those of L%d", level,
                       level - 1);
    if (cache->ways < 1 || cache->cores < 0)
        return tw_fail(TW_BAD_INPUT, "L%d cache: it cannot have %d %s", level,
                       cache->ways < 1 ? cache->ways : cache->cores,
                       cache->ways < 1 ? "ways" : "cores");
    if (cache->bytes < 1 || cache->bytes % ((int64_t)cache->ways * line))
        return tw_fail(TW_BAD_INPUT,
                       "L%d cache: %" PRId64 " bytes are no whole number of sets of %d lines of %d "
                       "bytes",
                       level, cache->bytes, cache->ways, line);
    if (cache->bytes > LARGEST_CACHE || cache->bytes / cache->ways > LARGEST_WAY)
        return tw_fail(TW_BAD_INPUT, "L%d cache: the limits are 64 GiB, and 2 GiB a way", level);
    return TW_OK;
}

/* The system may not know the ways, and a sliced cache need not have whole sets. */
static tw_cache complete(tw_cache cache) {
    cache.ways = cache.ways ? cache.ways : USUAL_WAYS;
    cache.bytes = tw_round_up(cache.bytes, (int64_t)cache.ways * cache.line_bytes);
    cache.cores = (int)tw_max(cache.cores, 1);
    return cache;
}

tw_status tw_choose_caches(const tw_analysis_options *options, const tw_machine *machine,
                           int threads, tw_analysis *analysis) {
    if (options->cache_levels < 0 || options->cache_levels > TW_MAX_CACHE_LEVELS)
        return tw_fail(TW_BAD_INPUT, "there are %d levels of cache, but the limit is %d",
                       options->cache_levels, TW_MAX_CACHE_LEVELS);
    int levels = options->cache_levels ? options->cache_levels : machine->cache_levels;
    analysis->cache_levels = levels;
    for (int level = 0; level < levels; level++) {
        tw_cache *cache = &analysis->caches[level];
        *cache = options->cache_levels ? options->caches[level] : complete(machine->caches[level]);
        if (cache->cores == 0)
            cache->cores = level > 0 && level == levels - 1 ? threads : 1;
        tw_status status = check_cache(cache, level + 1, level ? cache - 1 : NULL);
        if (status == TW_OK && options->cache_levels && level && cache->bytes < cache[-1].bytes)
            return tw_fail(
                TW_BAD_INPUT,
                "L%d cache: it is smaller than L%d; give the caches from the first level on",
                level + 1, level);
        if (status != TW_OK)
            return status;
    }
    return TW_OK;
}
