#include "loops/rewrite/plan/leaders.h"

#include "loops/rewrite/plan/cycles.h"
#include "loops/rewrite/plan/traits.h"

#include <math.h>

/* A loop that enters more pages than this at a stride must look each up again. */
static const double MAPPED_PAGES = 512, PAGE_WALK = 4;
/* The recurrences of shorter runs than this overlap with each other. */
static const double OVERLAPPING_TRIPS = 64;
static const double PACKING = 1.5, LARGEST_PACK_BYTES = 1 << 20;

/* The share of a leader's instances that the jam leaves over. */
static double left_over(const tw_planner *planner, const tw_plan *kernel, int block,
                        const tw_box *tile) {
    double whole = 1;
    for (int a = 0; a < kernel->axes.count; a++) {
        int jam = kernel->settings.steps[a];
        if (jam == 1)
            continue;
        double extent = round(tw_extent_along(planner, tw_bit(block), tile, kernel->axes.items[a]));
        bool is_exact = extent < 32 || exp2(round(log2(extent))) == extent;
        whole *= 1 - (is_exact ? fmod(extent, jam) : (jam - 1) / 2.0) / extent;
    }
    return 1 - whole;
}

/* The share of tiles that write what they would pack, and so do without. */
static double unpackable(const tw_planner *planner, const tw_plan *kernel, int block, int use,
                         double reuse) {
    const tw_block *blocks = planner->region->blocks;
    TW_EACH (b, kernel->blocks)
        for (int u = 0; u < blocks[b].use_count; u++)
            if (blocks[b].uses[u].writes &&
                tw_share_bytes(&blocks[b].uses[u], &blocks[block].uses[use]))
                return fmin(1,
                            1.5 * reuse /
                                pow(planner->traits[block].instances, 1.0 / blocks[block].depth));
    return 0;
}

static double packing_cycles(const tw_planner *planner, const tw_plan *kernel, int block,
                             tw_bits packed, const tw_box *tile) {
    double cycles = 0;
    TW_EACH (u, packed) {
        tw_box once = *tile;
        for (int a = 0; a < kernel->axes.count; a++)
            if (!(kernel->motions[block][u].moves >> a & 1))
                tw_box_limit(&once, kernel->axes.items[a], 1);
        double cells = tw_instances_in(planner, block, &once);
        double reuse = tw_instances_in(planner, block, tile) / cells;
        double bytes = cells * (double)planner->region->blocks[block].uses[u].bytes;
        cycles += PACKING / reuse + (bytes > LARGEST_PACK_BYTES ? 100 : 0) +
                  unpackable(planner, kernel, block, (int)u, reuse) *
                      tw_scalar_cycles(&planner->region->blocks[block]);
    }
    return cycles;
}

static double instance_cycles(const tw_planner *planner, tw_plan *kernel,
                              const tw_settings *settings, int block, double length) {
    const tw_loop_cycles *loop = tw_cycles_of(planner, kernel, settings, block);
    double copies = 1;
    for (int a = 0; a < kernel->axes.count; a++)
        copies *= settings->steps[a];
    double fringes = tw_is_single(kernel->blocks) || kernel->is_source ? 0 : 10;
    double waiting = (loop->iteration - loop->busy) * fmin(1, length / OVERLAPPING_TRIPS);
    return (loop->busy + waiting + (length > MAPPED_PAGES ? PAGE_WALK * loop->pages : 0) +
            (loop->start + fringes) / length) /
           copies;
}

double tw_leader_cycles(const tw_planner *planner, tw_plan *kernel, int block, const tw_box *tile,
                        const tw_box *row) {
    const tw_axis *inner = tw_axis_at(kernel, kernel->axes.count - 1);
    double length = tw_extent_along(planner, tw_bit(block), row, inner);
    double cycles = instance_cycles(planner, kernel, &kernel->settings, block, length);
    tw_settings single = kernel->settings;
    double slant = 0;
    for (int a = 0; a < kernel->axes.count; a++) {
        slant += inner->is_skewed ? 2 * (single.steps[a] - 1) / length : 0;
        single.steps[a] = 1;
    }
    double rest = fmin(1, left_over(planner, kernel, block, tile) + slant);
    if (rest > 0)
        cycles += rest * (instance_cycles(planner, kernel, &single, block, length) - cycles);
    tw_bits packed = tw_cycles_of(planner, kernel, &kernel->settings, block)->packed;
    return cycles + packing_cycles(planner, kernel, block, packed, tile);
}
