/* The tiles suite as plots. */
#include "harness/record.h"
#include "loops/suites.h"
#include "report/html/chart.h"
#include "report/html/page.h"

#include <string.h>

enum { MOST_POINTS = 16, MEASURED = 2, PREDICTED = 3 };

typedef struct plot {
    int count;
    const json_t *tiles[MOST_POINTS];
    double bytes[MOST_POINTS], measured[MOST_POINTS], predicted[MOST_POINTS]; /* times in ms */
} plot;

static plot plot_of(const json_t *tiles) {
    plot p = {0};
    size_t i;
    const json_t *tile;
    json_array_foreach(tiles, i, tile) {
        if (p.count == MOST_POINTS || !(tw_number_at(tile, "footprint_bytes") > 0))
            continue;
        p.tiles[p.count] = tile;
        p.bytes[p.count] = tw_number_at(tile, "footprint_bytes");
        p.measured[p.count] = 1e3 * tw_number_at(tile, "seconds");
        p.predicted[p.count++] = 1e3 * tw_number_at(tile, "predicted_seconds");
    }
    return p;
}

static tw_text bytes_label(double bytes) { return tw_text_bytes(llround(bytes)); }

static tw_chart chart_of(const plot *p) {
    double least = INFINITY, most = 0, longest = 0;
    for (int i = 0; i < p->count; i++) {
        least = fmin(least, p->bytes[i]);
        most = fmax(most, p->bytes[i]);
        longest = fmax(longest, fmax(p->measured[i], p->predicted[i]));
    }
    const double step = tw_round_step(longest / 5);
    tw_chart chart = {
        tw_logarithmic_axis(least / 1.5, most * 1.5, 4, TW_BELOW,
                            tw_text_of("Wolfe's footprint of a tile")),
        {0, step * ceil(1.15 * longest / step), step, .title = tw_text_of("time, ms")}};
    chart.x.label = bytes_label;
    return chart;
}

static void ring_if(FILE *page, const tw_chart *chart, bool is_best, double x, double y) {
    if (is_best)
        tw_svg_mark(page, tw_chart_place(chart, x, y));
}

static void write_tile(FILE *page, const tw_chart *chart, const plot *p, int i) {
    const tw_text side = tw_text_of("%.0f", tw_number_at(p->tiles[i], "tile"));
    const bool is_crowded = i > 0 && p->bytes[i] < 2 * p->bytes[i - 1];
    const tw_text detail =
        tw_text_of("%s x %s %s", side.text, side.text, tw_best_tile_mark(p->tiles[i]));
    tw_chart_dot(page, chart,
                 &(tw_dot){.x = p->bytes[i],
                           .y = p->measured[i],
                           .style = MEASURED,
                           .name = is_crowded ? NULL : side.text,
                           .detail = detail.text});
    ring_if(page, chart, json_object_get(p->tiles[i], "measured_best"), p->bytes[i],
            p->measured[i]);
    ring_if(page, chart, json_object_get(p->tiles[i], "predicted_best"), p->bytes[i],
            p->predicted[i]);
}

static void write_plot(FILE *page, const plot *p) {
    const tw_chart chart = chart_of(p);
    tw_chart_begin(page, "Measured and predicted time against the footprint of a tile");
    tw_chart_axes(page, &chart);
    tw_chart_threshold(page, &chart, p->bytes[0] / tw_number_at(p->tiles[0], "cache_share"), "L1");
    tw_chart_line(page, &chart,
                  &(tw_series){"measured", MEASURED, 0, p->count, .x = p->bytes, .y = p->measured});
    tw_chart_line(
        page, &chart,
        &(tw_series){"predicted", PREDICTED, 1, p->count, .x = p->bytes, .y = p->predicted});
    for (int i = 0; i < p->count; i++)
        write_tile(page, &chart, p, i);
    fputs("</svg>\n", page);
}

static void write_case(FILE *page, const json_t *item) {
    const plot p = plot_of(json_object_get(item, "tiles"));
    tw_html_element(page, "h2", tw_text_at(item, "name"));
    if (p.count > 0)
        write_plot(page, &p);
    fputs("<table>\n", page);
    for (int i = 0; i < p.count; i++)
        if (*tw_best_tile_mark(p.tiles[i]))
            tw_html_row(page, tw_best_tile_mark(p.tiles[i]),
                        tw_text_of("side %.0f, which takes %s", tw_number_at(p.tiles[i], "tile"),
                                   tw_text_seconds(p.measured[i] / 1e3).text)
                            .text);
    if (json_object_get(item, "note"))
        tw_html_row(page, "not modelled", tw_text_at(item, "note"));
    fputs("</table>\n", page);
}

static const json_t *tile_cases(const json_t *result) {
    size_t i;
    const json_t *suite;
    json_array_foreach(json_object_get(result, "suites"), i, suite) {
        if (strcmp(tw_text_at(suite, "name"), tw_tiles_suite.name) == 0)
            return json_object_get(suite, "cases");
    }
    return NULL;
}

static tw_status write_page(const void *result, FILE *page) {
    tw_html_begin(page, tw_tiles_suite.title);
    tw_html_element(
        page, "p",
        tw_text_of("On %s. Each dot is a tile of the side shown, and the last is the whole array. "
                   "A ring marks the least time on each line.",
                   tw_text_at(result, "processor"))
            .text);
    size_t i;
    const json_t *item;
    json_array_foreach(tile_cases(result), i, item) { write_case(page, item); }
    tw_html_end(page);
    return TW_OK;
}

tw_status tw_save_tiles_page(const json_t *result, const char *path) {
    if (json_array_size(tile_cases(result)) == 0)
        return tw_fail(TW_BAD_INPUT, "--report plots the suite tiles, of which nothing was chosen");
    return tw_html_save(path, write_page, result);
}
