/* The order of the page, and its words. */
#include "report/plume_record.h"

#include "base/status.h"
#include "report/html/page.h"
#include "report/html/player.h"
#include "report/map/graticule.h"

static void write_summary(const tw_plume *plume, FILE *page) {
    tw_plume_clock clock = tw_plume_clock_of(plume);
    fprintf(page, "<p>A run of %s on %s × %s × %s cells.</p>\n",
            tw_plume_time(&clock, tw_plume_latest(plume)->seconds).text,
            tw_text_count(plume->nx).text, tw_text_count(plume->ny).text,
            tw_text_count(plume->levels).text);
}

static tw_text describe_release(const tw_plume *plume, const tw_release *release) {
    tw_plume_clock clock = tw_plume_clock_of(plume);
    tw_text start = tw_plume_time(&clock, release->start);
    tw_text end = tw_plume_time(&clock, release->start + release->duration);
    tw_text when = release->duration > 0 ? tw_text_of("from %s to %s", start.text, end.text)
                                         : tw_text_of("all at %s", start.text);
    tw_text height = release->pressure > 0 ? tw_text_of("%g hPa", release->pressure / 100)
                                           : tw_text_of("in the lowest layer");
    return tw_text_of("%s kg at %s, %s, %s", tw_html_number(release->amount, 6).text,
                      tw_text_place(plume->map.kind, (tw_place){release->x, release->y}).text,
                      height.text, when.text);
}

static tw_text describe_ratios(const tw_spread *ratios) {
    return tw_text_of("%s to %s kg/kg", tw_html_number(ratios->least, 4).text,
                      tw_html_number(ratios->most, 4).text);
}

static void write_tracer_table(const tw_plume *plume, int index, FILE *page) {
    const tw_plume_tracer *tracer = &plume->tracers[index];
    int kept = tw_plume_releases_kept(tracer);
    fputs("<table>\n", page);
    for (int i = 0; i < kept; i++)
        tw_html_row(page, i ? "" : "Release", describe_release(plume, &tracer->releases[i]).text);
    if (tracer->release_count > kept)
        tw_html_row(page, "",
                    tw_text_of("and %s more, which are not marked",
                               tw_text_count(tracer->release_count - kept).text)
                        .text);
    tw_html_row(page, "Mixing ratio, in all frames", describe_ratios(&tracer->ratios).text);
    tw_html_row(page, "Mixing ratio, at the end",
                describe_ratios(&tw_plume_latest(plume)->fields[index].ratios).text);
    fputs("</table>\n", page);
}

static tw_text describe_uniformity(double relative_range) {
    if (relative_range == 0)
        return tw_text_of("to the last bit");
    return tw_text_of("to %s of its value", tw_html_number(relative_range, 2).text);
}

/* What the pictures alone would hide, or suggest wrongly. Sums over a column or a layer can cancel
 * negative values, and a uniform mixing ratio has the pattern of the air's own mass. */
static void write_warnings(const tw_plume *plume, int tracer, FILE *page) {
    const tw_spread *ratios = &plume->tracers[tracer].ratios;
    const tw_plume_field *last = &tw_plume_latest(plume)->fields[tracer];
    double mass = tw_plume_mass(plume, last), range = ratios->most - ratios->least;
    if (!isfinite(mass))
        fputs("<p class=\"warning\">Some values are not finite. They are drawn in grey.</p>\n",
              page);
    else if (ratios->peak == 0)
        fputs("<p class=\"warning\">No frame holds any of this tracer.</p>\n", page);
    else if (range <= 1e-5 * ratios->peak)
        fprintf(page,
                "<p class=\"warning\">The mixing ratio is uniform, %s. "
                "Any pattern below is that of the air's own mass.</p>\n",
                describe_uniformity(range / ratios->peak).text);
    else if (ratios->least < 0)
        fprintf(page,
                "<p class=\"warning\">Some mixing ratios are negative. At the end their cells hold "
                "%s kg, and the others %s kg. The pictures show net sums, in blue where those are "
                "negative.</p>\n",
                tw_html_number(last->negative_mass, 3).text,
                tw_html_number(mass - last->negative_mass, 3).text);
}

static tw_status write_tracer(const tw_plume *plume, int tracer, FILE *page) {
    tw_html_element(page, "h2", tw_plume_name(plume, tracer));
    write_tracer_table(plume, tracer, page);
    write_warnings(plume, tracer, page);
    tw_status status = tw_plume_write_maps(plume, tracer, page);
    if (status != TW_OK || plume->frame_count == 1)
        return status;
    status = tw_plume_write_profile(plume, tracer, page);
    tw_plume_write_mass_chart(plume, tracer, page);
    return status;
}

static void write_facts(const tw_plume *plume, FILE *page) {
    const char *heading;
    json_t *cells;
    json_object_foreach(plume->facts, heading, cells) {
        tw_html_element(page, "h2", heading);
        fputs("<table>\n", page);
        for (size_t i = 0; i < json_array_size(cells); i += 2)
            tw_html_row(page, json_string_value(json_array_get(cells, i)),
                        json_string_value(json_array_get(cells, i + 1)));
        fputs("</table>\n", page);
    }
}

tw_status tw_plume_write(const tw_plume *plume, const char *title, FILE *stream) {
    if (plume->frame_count == 0)
        return tw_fail(TW_BAD_INPUT, "a report needs at least one frame");
    tw_html_begin(stream, title);
    write_summary(plume, stream);
    if (plume->drawn < plume->tracer_count)
        fprintf(stream, "<p>The first %d of the %d tracers are drawn. The budget has all.</p>\n",
                plume->drawn, plume->tracer_count);
    for (int tracer = 0; tracer < plume->drawn; tracer++) {
        tw_status status = write_tracer(plume, tracer, stream);
        if (status != TW_OK)
            return status;
    }
    tw_plume_write_budgets(plume, stream);
    write_facts(plume, stream);
    tw_player_script(stream);
    tw_html_end(stream);
    return ferror(stream) ? tw_fail(TW_IO_ERROR, "cannot write the report") : TW_OK;
}

typedef struct titled_plume {
    const tw_plume *plume;
    const char *title;
} titled_plume;

static tw_status write_titled(const void *content, FILE *page) {
    const titled_plume *titled = content;
    return tw_plume_write(titled->plume, titled->title, page);
}

tw_status tw_plume_save(const tw_plume *plume, const char *title, const char *path) {
    return tw_html_save(path, write_titled, &(titled_plume){plume, title});
}
