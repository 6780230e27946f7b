/* The roofline, and misses against the size of the cache. */
#include "report/loops/page_parts.h"

#include "report/html/chart.h"
#include "report/html/page.h"
#include "report/html/scale.h"
#include "report/loops/figures.h"

#include <math.h>

enum { STYLES = 6, WIDEST_KEY = 15, MOST_LABELS = 12 };

static const int precision_styles[] = {[TW_DOUBLE] = 0, [TW_SINGLE] = 2};

static void begin_figure(FILE *page, const tw_chart *chart, const char *description) {
    fputs("<figure><div class=\"chart\">", page);
    tw_chart_begin(page, description);
    tw_chart_axes(page, chart);
}

static void end_figure(FILE *page, const char *caption) {
    fputs("</svg></div>", page);
    tw_html_element(page, "figcaption", caption);
    fputs("</figure>\n", page);
}

typedef struct curve {
    double sizes[TW_CURVE_POINTS], misses[TW_CURVE_POINTS];
} curve;

static void add_to_curve(curve *c, const tw_nest_report *nest) {
    for (int i = 0; i < TW_CURVE_POINTS; i++) {
        c->sizes[i] = nest->curve[i].cache_bytes;
        c->misses[i] += nest->curve[i].misses;
    }
}

/* A logarithmic axis has no place for 0. */
static void add_positive(tw_spread *spread, const double *values, int count) {
    for (int i = 0; i < count; i++)
        if (values[i] > 0)
            tw_spread_add(spread, values[i]);
}

static tw_text misses_label(double misses) {
    return misses < 1e4 || misses >= 1e18 ? tw_figure_count(misses) : tw_html_number(misses, 3);
}

static tw_chart begin_curves(FILE *page, const tw_analysis *analysis, const curve *any,
                             const tw_spread *misses) {
    tw_chart chart = {tw_logarithmic_axis(any->sizes[0], any->sizes[TW_CURVE_POINTS - 1], 4,
                                          TW_BELOW, tw_text_of("size of the cache")),
                      tw_logarithmic_axis(fmax(misses->least / 1.2, 1), 1.5 * misses->most, 10,
                                          TW_LEFT, tw_text_of("misses"))};
    chart.x.label = tw_figure_cache;
    chart.y.label = misses_label;
    begin_figure(page, &chart, "Misses against the size of the cache");
    for (int level = 0; level < analysis->cache_levels; level++)
        tw_chart_threshold(page, &chart, analysis->caches[level].bytes,
                           tw_text_of("L%d", level + 1).text);
    return chart;
}

/* With a dot for what each real cache misses. */
static void draw_curve(FILE *page, const tw_chart *chart, const tw_analysis *analysis,
                       const curve *c, const double *level_misses, tw_series series) {
    series.count = TW_CURVE_POINTS;
    series.x = c->sizes;
    series.y = c->misses;
    tw_chart_line(page, chart, &series);
    for (int level = 0; level < analysis->cache_levels; level++) {
        double bytes = analysis->caches[level].bytes;
        tw_text detail =
            tw_text_of("L%d: %s misses", level + 1, tw_figure_count(level_misses[level]).text);
        if (bytes >= chart->x.from && bytes <= chart->x.to)
            tw_chart_dot(
                page, chart,
                &(tw_dot){bytes, level_misses[level], series.style, .detail = detail.text});
    }
}

static const char curve_caption[] =
    "A line gives the misses of a fully associative cache of any size, and falls where more of the "
    "data fit. The dots are the real caches: one above its line suffers conflicts.";

void tw_draw_nest_curve(FILE *page, const tw_analysis *analysis, const tw_nest_report *nest) {
    curve c = {0};
    add_to_curve(&c, nest);
    double level_misses[TW_MAX_CACHE_LEVELS] = {0};
    for (int level = 0; level < analysis->cache_levels; level++)
        level_misses[level] = nest->misses[level].total;
    tw_spread misses = tw_spread_empty();
    add_positive(&misses, c.misses, TW_CURVE_POINTS);
    add_positive(&misses, level_misses, analysis->cache_levels);
    if (!(misses.most > 0))
        return;
    tw_chart chart = begin_curves(page, analysis, &c, &misses);
    draw_curve(page, &chart, analysis, &c, level_misses, (tw_series){.name = "no conflicts"});
    end_figure(page, curve_caption);
}

/* A version's style is the same in every chart. Only so many can be told apart: the slowest
 * version has the first, and the fastest ones have the others. -1 for the rest. */
static int style_of(const tw_study *study, const tw_version *version) {
    int faster = 0, slower = 0;
    for (int i = 0; i < study->version_count; i++) {
        const tw_version *other = &study->versions[i];
        if (other == version || other->nest_count == 0)
            continue;
        bool is_faster = other->seconds < version->seconds ||
                         (other->seconds == version->seconds && other < version);
        faster += is_faster;
        slower += !is_faster;
    }
    if (version->nest_count == 0)
        return -1;
    return slower == 0 ? 0 : faster + 1 < STYLES ? faster + 1 : -1;
}

void tw_draw_version_curves(FILE *page, const tw_study *study) {
    curve curves[STYLES] = {0};
    tw_spread misses = tw_spread_empty();
    for (int i = 0; i < study->version_count; i++) {
        const tw_version *version = &study->versions[i];
        int style = style_of(study, version);
        if (style < 0)
            continue;
        for (int k = 0; k < version->nest_count; k++)
            add_to_curve(&curves[style], version->ranking[k]);
        add_positive(&misses, curves[style].misses, TW_CURVE_POINTS);
        add_positive(&misses, version->misses, version->analysis->cache_levels);
    }
    if (!(misses.most > 0))
        return;
    tw_chart chart = begin_curves(page, study->versions[0].analysis, &curves[0], &misses);
    for (int i = 0, row = 0; i < study->version_count; i++) {
        const tw_version *version = &study->versions[i];
        int style = style_of(study, version);
        if (style >= 0)
            draw_curve(page, &chart, version->analysis, &curves[style], version->misses,
                       (tw_series){.name = tw_shortened(version->name.text, WIDEST_KEY).text,
                                   .style = style,
                                   .row = row++});
    }
    end_figure(page, tw_text_of("%s%s", curve_caption,
                                study->version_count > STYLES
                                    ? " The fastest versions and the slowest are drawn."
                                    : "")
                         .text);
}

static bool is_on_roofline(const tw_roofline *roofline) {
    return roofline->intensity > 0 && roofline->flops_per_second > 0 &&
           isfinite(roofline->intensity + roofline->flops_per_second);
}

typedef struct roofs {
    tw_spread intensities, speeds;
    bool has_precision[2];
    bool leaves_some_out;
} roofs;

static roofs survey_roofs(const tw_study *study) {
    const tw_ceilings *ceilings = &study->versions[0].analysis->ceilings;
    roofs r = {.intensities = tw_spread_empty(), .speeds = tw_spread_empty()};
    for (int i = 0; i < study->version_count; i++)
        for (int k = 0; k < study->versions[i].nest_count; k++) {
            const tw_roofline *roofline = &study->versions[i].ranking[k]->roofline;
            if (!is_on_roofline(roofline)) {
                r.leaves_some_out = true;
                continue;
            }
            double peak = ceilings->flops[roofline->precision];
            r.has_precision[roofline->precision] = true;
            tw_spread_add(&r.intensities, roofline->intensity);
            tw_spread_add(&r.intensities, peak / ceilings->memory_bytes_per_second);
            tw_spread_add(&r.speeds, roofline->flops_per_second);
            tw_spread_add(&r.speeds, peak);
        }
    return r;
}

static void draw_roof(FILE *page, const tw_chart *chart, const tw_ceilings *ceilings,
                      tw_precision precision, int row) {
    double peak = ceilings->flops[precision] / 1e9, slope = ceilings->memory_bytes_per_second / 1e9;
    double start = fmax(chart->x.from, chart->y.from / slope);
    tw_chart_line(page, chart,
                  &(tw_series){.name = precision == TW_SINGLE ? "single" : "double",
                               .style = precision_styles[precision],
                               .row = row,
                               .count = 3,
                               .x = (double[]){start, peak / slope, chart->x.to},
                               .y = (double[]){start * slope, peak, peak}});
}

/* The names that have been drawn, so that no other covers them. */
typedef struct labels {
    struct {
        tw_point at;
        double width;
    } taken[MOST_LABELS];
    int count;
} labels;

static bool claim_room(labels *l, tw_point at, const char *name) {
    const double letter_width = 7.5, line_height = 14;
    double width = letter_width * tw_printable_width(name);
    for (int i = 0; i < l->count; i++)
        if (fabs(l->taken[i].at.x - at.x) < fmax(l->taken[i].width, width) + 2 * letter_width &&
            fabs(l->taken[i].at.y - at.y) < line_height)
            return false;
    if (l->count == MOST_LABELS)
        return false;
    l->taken[l->count].at = at;
    l->taken[l->count++].width = width;
    return true;
}

static void draw_nests(FILE *page, const tw_chart *chart, const tw_study *study,
                       const tw_version *version, labels *l) {
    int version_style = style_of(study, version);
    for (int i = 0; i < version->nest_count; i++) {
        const tw_nest_report *nest = version->ranking[i];
        const tw_roofline *roofline = &nest->roofline;
        if (!is_on_roofline(roofline))
            continue;
        int style = study->compares ? version_style : precision_styles[roofline->precision];
        tw_text name = study->compares ? tw_shortened(version->name.text, 2 * WIDEST_KEY)
                                       : tw_text_of("line %d", nest->line);
        tw_text detail =
            tw_text_of("%s, in %s: %s, limited by %s", name.text, nest->function,
                       tw_text_rate(roofline->flops_per_second, "FLOP").text, roofline->limit);
        tw_dot dot = {roofline->intensity, roofline->flops_per_second / 1e9, style < 0 ? 0 : style,
                      .detail = detail.text, .name_beside = true};
        if (claim_room(l, tw_chart_place(chart, dot.x, dot.y), name.text))
            dot.name = name.text;
        fprintf(page, "<a href=\"#%s\">", tw_nest_anchor(study, version, nest).text);
        tw_chart_dot(page, chart, &dot);
        fputs("</a>\n", page);
    }
}

void tw_draw_roofline(FILE *page, const tw_study *study) {
    roofs r = survey_roofs(study);
    if (!(r.speeds.most > 0))
        return;
    tw_chart chart = {tw_logarithmic_axis(r.intensities.least / 1.5, 1.5 * r.intensities.most, 10,
                                          TW_BELOW, tw_text_of("flops for each byte from memory")),
                      tw_logarithmic_axis(r.speeds.least / 2e9, 1.5 * r.speeds.most / 1e9, 10,
                                          TW_LEFT, tw_text_of("GFLOP/s on one thread"))};
    tw_html_element(page, "h2", "Roofline");
    begin_figure(page, &chart, "Each nest's greatest speed against its arithmetic intensity");
    for (int precision = TW_SINGLE, row = 0; precision >= TW_DOUBLE; precision--)
        if (r.has_precision[precision])
            draw_roof(page, &chart, &study->versions[0].analysis->ceilings, precision, row++);
    labels l = {0};
    for (int i = 0; i < study->version_count; i++)
        draw_nests(page, &chart, study, &study->versions[i], &l);
    end_figure(page, tw_text_of("Memory sets the roof's slope, and the multiply-add peak its top. "
                                "A dot is the most that a nest's limit allows: below the roof, "
                                "that limit is latency, a cache, loads and stores, a recurrence, "
                                "or divisions and calls.%s",
                                r.leaves_some_out ? " Nests without arithmetic are left out." : "")
                         .text);
}
