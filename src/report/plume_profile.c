/* A tracer's mass by pressure and time. */
#include "report/plume_record.h"

#include "base/earth.h"

#include "base/arithmetic.h"
#include "report/html/page.h"

static const double hectopascal = 100;

typedef struct profile {
    const tw_plume *plume;
    int tracer;
    double surface_pressure;
    tw_plume_clock clock;
    tw_scale scale;
    tw_chart chart;
} profile;

/* The mean at the start, from the weight of the air in the layers. */
static double mean_surface_pressure(const tw_plume *plume) {
    double area = 0, share = plume->b[plume->levels] - plume->b[0];
    for (int64_t cell = 0; cell < plume->map.nx * plume->map.ny; cell++)
        area += plume->map.areas[cell];
    double depth = plume->frames[0].air_mass * TW_GRAVITY / area;
    return share > 0 ? (depth - (plume->a[plume->levels] - plume->a[0])) / share : 1e5;
}

/* In hPa. */
static double pressure_above(const profile *p, int64_t level) {
    return (p->plume->a[level] + p->plume->b[level] * p->surface_pressure) / hectopascal;
}

static const tw_plume_field *field_at(const profile *p, int frame) {
    return &p->plume->frames[frame].fields[p->tracer];
}

/* In kg/hPa, so that a layer's thickness does not show. */
static double density(const profile *p, int frame, int64_t level) {
    return field_at(p, frame)->layer_masses[level] /
           (pressure_above(p, level + 1) - pressure_above(p, level));
}

static tw_scale choose_scale(const profile *p) {
    tw_spread spread = tw_spread_empty();
    for (int frame = 0; frame < p->plume->frame_count; frame++) {
        for (int64_t level = 0; level < p->plume->levels; level++)
            tw_spread_add(&spread, density(p, frame, level));
        tw_spread_end_picture(&spread);
    }
    return tw_scale_for(&spread);
}

/* The layers that have a colour at some time, and one more on each side. */
static tw_axis choose_pressures(const profile *p) {
    int64_t levels = p->plume->levels, highest = levels, lowest = -1;
    for (int frame = 0; frame < p->plume->frame_count; frame++)
        for (int64_t level = 0; level < levels; level++)
            if (tw_scale_shade(&p->scale, density(p, frame, level)) != TW_SCALE_BLANK) {
                highest = tw_min(highest, level);
                lowest = tw_max(lowest, level);
            }
    double top = pressure_above(p, lowest < 0 ? 0 : tw_max(highest - 1, 0));
    double bottom = pressure_above(p, lowest < 0 ? levels : tw_min(lowest + 2, levels));
    return (tw_axis){bottom, top, tw_round_step((bottom - top) / 8),
                     .title = tw_text_of("pressure (hPa)")};
}

static double value_at(const tw_axis *axis, double share) {
    return axis->from + share * (axis->to - axis->from);
}

/* A pixel takes the layer that it lies in, from the nearest frame. */
static uint8_t paint(const void *context, int64_t x, int64_t y) {
    const profile *p = context;
    double time = value_at(&p->chart.x, ((double)x + 0.5) / tw_chart_size.x);
    double pressure = value_at(&p->chart.y, 1 - ((double)y + 0.5) / tw_chart_size.y);
    int frame = 0;
    while (frame + 1 < p->plume->frame_count &&
           2 * time > p->clock.times[frame] + p->clock.times[frame + 1])
        frame++;
    int64_t level = 0;
    while (level + 1 < p->plume->levels && pressure > pressure_above(p, level + 1))
        level++;
    return tw_scale_shade(&p->scale, density(p, frame, level));
}

/* NaN without mass, or where negative values pull it off the chart. */
static double centre_of_mass(const profile *p, int frame) {
    const tw_plume_field *field = field_at(p, frame);
    double moment = 0;
    for (int64_t level = 0; level < p->plume->levels; level++)
        moment += field->layer_masses[level] *
                  (pressure_above(p, level) + pressure_above(p, level + 1)) / 2;
    double centre = moment / tw_plume_mass(p->plume, field);
    return centre >= p->chart.y.to && centre <= p->chart.y.from ? centre : NAN;
}

static void draw_centre(const profile *p, FILE *page) {
    double centres[TW_PLUME_FRAMES];
    for (int frame = 0; frame < p->plume->frame_count; frame++)
        centres[frame] = centre_of_mass(p, frame);
    tw_series line = {.name = "centre of mass",
                      .count = p->plume->frame_count,
                      .x = p->clock.times,
                      .y = centres,
                      .has_halo = true};
    tw_chart_line(page, &p->chart, &line);
}

static void mark_releases(const profile *p, FILE *page) {
    const tw_plume_tracer *tracer = &p->plume->tracers[p->tracer];
    for (int i = 0; i < tw_plume_releases_kept(tracer); i++) {
        const tw_release *release = &tracer->releases[i];
        tw_point at = tw_chart_place(&p->chart, release->start / p->clock.seconds,
                                     release->pressure / hectopascal);
        if (release->pressure > 0 && at.x <= tw_chart_size.x && at.y >= 0 &&
            at.y <= tw_chart_size.y)
            tw_svg_mark(page, at);
    }
}

tw_status tw_plume_write_profile(const tw_plume *plume, int tracer, FILE *page) {
    if (plume->levels == 1)
        return TW_OK;
    profile p = {.plume = plume,
                 .tracer = tracer,
                 .surface_pressure = mean_surface_pressure(plume),
                 .clock = tw_plume_clock_of(plume)};
    p.scale = choose_scale(&p);
    p.chart = (tw_chart){p.clock.axis, choose_pressures(&p)};
    tw_picture picture = {.width = (int64_t)tw_chart_size.x,
                          .height = (int64_t)tw_chart_size.y,
                          .palette = p.scale.palette,
                          .colours = p.scale.colours,
                          .paint = paint,
                          .context = &p};
    tw_html_element(page, "h3", "Vertical profile");
    fputs("<p><small>The tracer's mass in each layer of the whole grid, over the layer's depth.",
          page);
    if (plume->b[plume->levels] > 0)
        fprintf(page,
                " Layers follow the ground, and are drawn for a surface pressure of %.0f hPa.",
                p.surface_pressure / hectopascal);
    fputs("</small></p>\n", page);
    tw_chart_begin(page, "The tracer's mass by pressure and time");
    tw_status status = tw_svg_picture(page, &picture, tw_chart_size);
    tw_chart_axes(page, &p.chart);
    draw_centre(&p, page);
    mark_releases(&p, page);
    fputs("</svg>\n", page);
    tw_scale_legend(page, &p.scale, "Mass by pressure (kg/hPa)");
    return status;
}
