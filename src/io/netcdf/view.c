#include "io/netcdf/view.h"

#include "base/memory.h"
#include "io/netcdf/members.h"
#include "io/netcdf/units.h"

#include <math.h>
#include <string.h>

static const char *const things[TW_SPACE_ROLES] = {"columns", "rows", "levels"};

static const char *remedy(tw_role role) {
    return role == TW_LEVEL ? "every file needs all the levels, and 'cdo merge' joins them"
                            : "'cdo remapbil' puts one on the grid of the other";
}

static tw_status refuse_count(tw_variable variable, const tw_frame *frame, tw_role role,
                              int64_t count) {
    return tw_refuse(variable, "has %ld %s, but the winds in %s have %ld; %s", (long)count,
                     things[role], frame->path, (long)frame->orders[role].count, remedy(role));
}

static tw_status match_keys(tw_variable variable, const tw_axes *axes, const tw_view_rules *rules,
                            tw_role role, tw_order *own, int64_t *source) {
    const tw_order *wanted = &rules->frame->orders[role];
    tw_status status =
        tw_order_by_keys(own, tw_beside(variable, axes->of[role].coordinate), wanted->cyclic);
    if (status != TW_OK)
        return status;
    if (own->count < wanted->count || (rules->exact && own->count > wanted->count))
        return refuse_count(variable, rules->frame, role, own->count);
    int64_t lacking = tw_order_match(wanted, own, source);
    if (lacking >= 0)
        return tw_refuse(variable, "has other %s than the winds in %s: it has none at %.8g; %s",
                         things[role], rules->frame->path, wanted->keys[lacking], remedy(role));
    return TW_OK;
}

/* `flipped` is what the maps say, or null. With nothing to go by, the order is the frame's. */
static tw_status match_axis(tw_variable variable, const tw_axes *axes, const tw_view_rules *rules,
                            tw_role role, const bool *flipped, int64_t *source) {
    const tw_order *wanted = &rules->frame->orders[role];
    tw_order own;
    tw_status status = tw_read_axis(variable, axes, role, rules->staggered == role, &own);
    if (status == TW_OK && own.keys && wanted->keys) {
        status = match_keys(variable, axes, rules, role, &own, source);
    } else if (status == TW_OK && own.length != wanted->length) {
        status = refuse_count(variable, rules->frame, role, own.length);
    } else if (status == TW_OK) {
        bool by_maps = flipped && !wanted->keys;
        if (by_maps && flipped[role])
            tw_order_reverse(&own);
        memcpy(source, by_maps ? own.source : wanted->source, wanted->count * sizeof *source);
    }
    tw_order_free(&own);
    return status;
}

/* Old ERA5 files keep the surface pressure on model level 1, beside the winds on all the others. */
static tw_status find_surface_level(tw_variable variable, const tw_axes *axes, int64_t *source) {
    *source = 0;
    if (axes->of[TW_LEVEL].length == 1)
        return TW_OK;
    tw_order own, first = {.count = 1, .keys = (double[]){1}};
    tw_status status = tw_read_axis(variable, axes, TW_LEVEL, false, &own);
    if (status == TW_OK && (!own.keys || tw_order_match(&first, &own, source) >= 0))
        status = tw_refuse(variable, "has %ld levels, where one is expected", (long)own.length);
    tw_order_free(&own);
    return status;
}

static bool corners_agree(const tw_frame *frame, const tw_maps *maps, const tw_slab *slab) {
    int64_t nx = frame->orders[TW_X].count, ny = frame->orders[TW_Y].count;
    double cell = nx * ny > 1 ? tw_chord(frame->x[0], frame->y[0], frame->x[1], frame->y[1]) : 0;
    for (int corner = 0; corner < 4; corner++) {
        int64_t i = corner % 2 * (nx - 1), j = corner / 2 * (ny - 1);
        int64_t at = slab->sides[TW_Y].source[j] * maps->nx + slab->sides[TW_X].source[i];
        double apart =
            tw_chord(frame->x[j * nx + i], frame->y[j * nx + i], maps->lon[at], maps->lat[at]);
        if (apart > cell / 10 + 1e-6)
            return false;
    }
    return true;
}

static tw_status check_position(tw_variable variable, const tw_frame *frame, tw_maps *maps,
                                const tw_view *view) {
    bool agrees = corners_agree(frame, maps, &view->slab);
    int64_t last = view->axes.of[TW_TIME].length - 1;
    if (agrees && maps->has_times && last > 0) {
        tw_status status = tw_read_maps(maps, last);
        if (status != TW_OK)
            return status;
        agrees = corners_agree(frame, maps, &view->slab);
    }
    if (agrees)
        return TW_OK;
    return tw_refuse(variable,
                     "is on a grid that moves: '%s' and '%s' differ from those at the first time "
                     "in %s. For a moving nest, --freeze-grid holds it at its first position",
                     tw_name_of(maps->of[TW_X]).text, tw_name_of(maps->of[TW_Y]).text, frame->path);
}

static tw_status match_plane(tw_variable variable, const tw_view_rules *rules, tw_view *view,
                             int64_t *const sources[2]) {
    const tw_frame *frame = rules->frame;
    tw_maps maps = {0};
    if (frame->kind == TW_GRID_CURVED)
        maps = tw_find_maps(variable, &view->axes, rules->staggered);
    bool has_maps = frame->kind == TW_GRID_CURVED && tw_exists(maps.of[TW_X]), flipped[2];
    tw_status status = has_maps ? tw_read_maps(&maps, 0) : TW_OK;
    if (status == TW_OK && has_maps)
        tw_maps_find_flips(&maps, flipped);
    for (tw_role role = TW_X; status == TW_OK && role <= TW_Y; role++)
        status = match_axis(variable, &view->axes, rules, role, has_maps ? flipped : NULL,
                            sources[role]);
    if (status == TW_OK && has_maps && !frame->frozen)
        status = check_position(variable, frame, &maps, view);
    tw_maps_free(&maps);
    return status;
}

/* Turns the cells' positions into those of their sides, of which there is one more. */
static void move_to_sides(struct tw_slab_side *side, int64_t *source) {
    bool flipped = side->count > 1 && source[1] < source[0];
    for (int64_t i = 0; flipped && i < side->count; i++)
        source[i]++;
    source[side->count] = source[side->count - 1] + (flipped ? -1 : 1);
    side->count++;
}

static tw_status find_conversion(tw_variable variable, const tw_view_rules *rules,
                                 tw_decoding *decoding) {
    double factor = 1;
    if (rules->units)
        factor =
            tw_has_units(variable) ? tw_factor_of(variable, rules->units) : rules->assumed_factor;
    if (factor == 0)
        return tw_refuse(variable, "has the units '%s', which cannot be converted to %s",
                         tw_attribute(variable, "units").text, rules->units);
    return tw_find_decoding(variable, factor, decoding);
}

tw_status tw_view_create(tw_variable variable, const tw_axes *axes, const tw_view_rules *rules,
                         tw_view *view) {
    const tw_order *orders = rules->frame->orders;
    int64_t room =
        orders[TW_X].count + orders[TW_Y].count + orders[TW_LEVEL].count + TW_SPACE_ROLES;
    *view = (tw_view){.axes = *axes,
                      .slab = {.variable = variable, .cache = &view->cache},
                      .sources = tw_allocate(room, sizeof(int64_t))};
    if (!view->sources)
        return tw_fail_memory("coordinates");
    int64_t *sources[TW_SPACE_ROLES], *next = view->sources;
    for (tw_role role = TW_X; role <= TW_LEVEL; role++) {
        int64_t count = role == TW_LEVEL && rules->flat ? 1 : orders[role].count;
        view->slab.sides[role] = (struct tw_slab_side){axes->of[role].place, count, next};
        sources[role] = next;
        next += count + 1;
    }
    const tw_axis *members = &axes->of[TW_MEMBER];
    tw_status status = find_conversion(variable, rules, &view->slab.decoding);
    if (status == TW_OK && members->place >= 0)
        status =
            tw_find_member(variable, members, rules->member, &view->slab.start[members->place]);
    if (status == TW_OK)
        status = match_plane(variable, rules, view, sources);
    if (status == TW_OK)
        status = rules->flat ? find_surface_level(variable, axes, sources[TW_LEVEL])
                             : match_axis(variable, axes, rules, TW_LEVEL, NULL, sources[TW_LEVEL]);
    if (status == TW_OK && rules->staggered != TW_NO_ROLE)
        move_to_sides(&view->slab.sides[rules->staggered], sources[rules->staggered]);
    return status;
}

void tw_view_free(tw_view *view) {
    tw_chunk_cache_free(&view->cache);
    tw_free(view->sources);
    view->sources = NULL;
}

tw_slab tw_view_at(const tw_view *view, int64_t position) {
    tw_slab slab = view->slab;
    const tw_axis *time = &view->axes.of[TW_TIME], *step = &view->axes.of[TW_STEP];
    if (time->place >= 0)
        slab.start[time->place] = (size_t)(position / step->length);
    if (step->place >= 0)
        slab.start[step->place] = (size_t)(position % step->length);
    return slab;
}
