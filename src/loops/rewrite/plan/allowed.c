#include "loops/rewrite/plan/allowed.h"

#include "loops/rewrite/plan/body.h"

enum { MOST_JAMMED_USES = 260, THINNEST_WAVE = 16 };

/* Whether a dependence has been ordered before it could run backward. A loop that takes several
 * values at once orders nothing for sure. */
static bool order_holds(const tw_plan *kernel, int link, bool in_fringe) {
    int count = kernel->axes.count;
    for (int pass = 0; pass < 2; pass++) {
        for (int place = 0; place < count; place++) {
            unsigned signs = tw_axis_at(kernel, place)->signs[link];
            bool is_inner = place == count - 1;
            bool is_strip = !pass && (is_inner ? in_fringe : tw_step_at(kernel, place) > 1);
            if (signs & TW_ANY_ORDER)
                return true;
            if (signs & TW_BACKWARD)
                return false;
            if (!is_strip && !(signs & TW_LEVEL))
                return true;
        }
    }
    return true;
}

static bool is_as_written(const tw_plan *kernel) {
    for (int k = 0; k < kernel->axes.count; k++)
        if (kernel->settings.order[k] != k || kernel->settings.steps[k] != 1)
            return false;
    return true;
}

/* A thin, slanted tile takes most of its data from its neighbour, which another core has run. */
static bool suits_a_wave(const tw_plan *tiles, int place) {
    return tw_step_at(tiles, place) >= (tw_axis_at(tiles, place)->is_skewed ? THINNEST_WAVE : 1);
}

bool tw_is_allowed(const tw_planner *planner, const tw_plan *node) {
    int wave = node->settings.wave, copies = 1;
    if (node->kind == TW_TILES)
        return !wave || (suits_a_wave(node, wave - 1) && suits_a_wave(node, wave));
    for (int a = 0; a < node->axes.count; a++)
        copies *= node->settings.steps[a];
    if (copies > TW_MAX_COPIES || tw_step_at(node, node->axes.count - 1) > 1)
        return false;
    TW_EACH (b, node->leaders)
        if (copies > 1 && copies * planner->region->blocks[b].use_count > MOST_JAMMED_USES)
            return false;
    for (int link = 0; link < node->axes.items[0]->sign_count; link++)
        if (!order_holds(node, link, false) || (copies > 1 && !order_holds(node, link, true)))
            return is_as_written(node);
    return true;
}
