#include "report/html/chart.h"

#include "report/html/page.h"

#include <math.h>

enum { LEFT_MARGIN = 92, KEY_ROW = 22 };

double tw_round_step(double step) {
    double power = pow(10, floor(log10(step))), mantissa = step / power * (1 - 1e-9);
    return power * (mantissa <= 1 ? 1 : mantissa <= 2 ? 2 : mantissa <= 5 ? 5 : 10);
}

double tw_round_step_among(double step, const double *rising_steps) {
    for (const double *at = rising_steps; at[1] > 0; at++)
        if (at[0] < step && step <= at[1])
            return at[1];
    return tw_round_step(step);
}

void tw_chart_begin(FILE *page, const char *description) {
    tw_svg_begin(page, tw_chart_size, (double[]){LEFT_MARGIN, 148, 10, 44}, description);
}

tw_axis tw_logarithmic_axis(double least, double most, double base, tw_side side, tw_text title) {
    double first = floor(log(least) / log(base) + 1e-9);
    double last = fmax(ceil(log(most) / log(base) - 1e-9), first + 1);
    double powers_to_a_label = ceil((last - first) / (side == TW_BELOW ? 10 : 8));
    return (tw_axis){pow(base, first), pow(base, last), pow(base, powers_to_a_label), title,
                     .logarithmic = true};
}

/* How many steps a value lies from 0, or on a logarithmic axis from 1. */
static double steps_to(const tw_axis *axis, double value) {
    return axis->logarithmic ? log(value) / log(axis->step) : value / axis->step;
}

static double share_of(const tw_axis *axis, double value) {
    if (axis->logarithmic)
        return log(value / axis->from) / log(axis->to / axis->from);
    return (value - axis->from) / (axis->to - axis->from);
}

tw_point tw_chart_place(const tw_chart *chart, double x, double y) {
    return (tw_point){tw_chart_size.x * share_of(&chart->x, x),
                      tw_chart_size.y * (1 - share_of(&chart->y, y))};
}

static void draw_ticks(FILE *page, const tw_chart *chart, tw_side side) {
    const tw_axis *axis = side == TW_BELOW ? &chart->x : &chart->y;
    double first = ceil(steps_to(axis, fmin(axis->from, axis->to)) - 1e-9);
    double last = floor(steps_to(axis, fmax(axis->from, axis->to)) + 1e-9);
    for (int tick = 0; tick <= last - first; tick++) {
        double value =
            axis->logarithmic ? pow(axis->step, first + tick) : (first + tick) * axis->step;
        tw_point at = tw_chart_place(chart, value, value);
        tw_point from = side == TW_BELOW ? (tw_point){at.x, tw_chart_size.y} : (tw_point){0, at.y};
        tw_point to = side == TW_BELOW ? (tw_point){at.x, 0} : (tw_point){tw_chart_size.x, at.y};
        tw_svg_rule(page, from, to);
        tw_svg_label(page, from, side,
                     (axis->label ? axis->label(value) : tw_html_number(value, 9)).text);
    }
}

void tw_chart_axes(FILE *page, const tw_chart *chart) {
    tw_point size = tw_chart_size;
    draw_ticks(page, chart, TW_BELOW);
    draw_ticks(page, chart, TW_LEFT);
    tw_svg_frame(page, size);
    tw_svg_label(page, (tw_point){size.x / 2, size.y + 20}, TW_BELOW, chart->x.title.text);
    fputs("<g transform=\"rotate(-90)\">", page);
    tw_svg_label(page, (tw_point){-size.y / 2, -LEFT_MARGIN}, TW_BELOW, chart->y.title.text);
    fputs("</g>\n", page);
}

/* The colours stay apart for the colour-blind, and the dashes show a line that lies on another. */
static const char *const colours[] = {"currentColor", "#009e73", "#0072b2",
                                      "#d55e00",      "#cc79a7", "#e69f00"};

static tw_text attributes_of(int style) {
    static const char *const dashes[] = {"none", "9 5", "3 4", "12 3", "5 3", "2 2"};
    return tw_text_of("class=\"line\" stroke=\"%s\" stroke-dasharray=\"%s\"", colours[style],
                      dashes[style]);
}

static void stroke(FILE *page, const tw_chart *chart, const tw_series *series,
                   const char *attributes) {
    tw_pen pen = tw_pen_begin(page, tw_chart_size, attributes);
    for (int i = 0; i < series->count; i++)
        if (isfinite(series->x[i] + series->y[i]))
            tw_pen_to(&pen, tw_chart_place(chart, series->x[i], series->y[i]));
    tw_pen_end(&pen);
}

void tw_chart_line(FILE *page, const tw_chart *chart, const tw_series *series) {
    tw_text attributes = attributes_of(series->style);
    if (series->has_halo)
        stroke(page, chart, series, "class=\"halo\"");
    stroke(page, chart, series, attributes.text);
    tw_point key = {tw_chart_size.x + 36, KEY_ROW * (series->row + 0.5)};
    fprintf(page, "<path %s d=\"M%g %gh-24\"/>\n", attributes.text, key.x, key.y);
    tw_svg_label(page, key, TW_RIGHT, series->name);
}

void tw_chart_threshold(FILE *page, const tw_chart *chart, double x, const char *name) {
    double across = tw_chart_size.x * share_of(&chart->x, x);
    if (!(across >= 0 && across <= tw_chart_size.x))
        return;
    fprintf(page, "<path class=\"threshold\" d=\"M%.1f 0v%g\"/>\n", across, tw_chart_size.y);
    tw_svg_label(page, (tw_point){across - 2, 11}, TW_RIGHT, name);
}

void tw_chart_dot(FILE *page, const tw_chart *chart, const tw_dot *dot) {
    tw_point at = tw_chart_place(chart, dot->x, dot->y);
    if (!isfinite(at.x + at.y))
        return;
    fprintf(page, "<circle class=\"dot\" cx=\"%.1f\" cy=\"%.1f\" r=\"5\" style=\"fill:%s\">", at.x,
            at.y, colours[dot->style]);
    if (dot->detail)
        tw_html_element(page, "title", dot->detail);
    fputs("</circle>\n", page);
    if (dot->name && dot->name_beside) {
        bool is_near_key = at.x > 0.8 * tw_chart_size.x;
        tw_svg_label(page, (tw_point){at.x + (is_near_key ? -3 : 3), at.y},
                     is_near_key ? TW_LEFT : TW_RIGHT, dot->name);
    } else if (dot->name) {
        tw_svg_label(page, (tw_point){at.x, at.y - 4}, TW_ABOVE, dot->name);
    }
}
