#include "report/html/scale.h"

#include "base/arithmetic.h"
#include "report/html/chart.h"
#include "report/html/page.h"

#include <math.h>

enum { FIRST_SHADE = 2, STEPS_A_DECADE = 3, LINEAR_CLASSES = 16 };

tw_spread tw_spread_empty(void) { return (tw_spread){INFINITY, -INFINITY, 0, INFINITY}; }

void tw_spread_add(tw_spread *spread, double value) {
    if (!isfinite(value))
        return;
    spread->least = value < spread->least ? value : spread->least;
    spread->most = value > spread->most ? value : spread->most;
    spread->peak = fabs(value) > spread->peak ? fabs(value) : spread->peak;
}

void tw_spread_end_picture(tw_spread *spread) {
    if (spread->peak > 0)
        spread->weakest_peak = fmin(spread->weakest_peak, spread->peak);
    spread->peak = 0;
}

static tw_scale uniform_scale(double value) {
    return (tw_scale){.kind = TW_SCALE_UNIFORM, .classes = 1, .edges = {value, value}};
}

static tw_scale linear_scale(double least, double most) {
    tw_scale scale = {.kind = TW_SCALE_LINEAR};
    double step = tw_round_step((most - least) / LINEAR_CLASSES), first = floor(least / step);
    scale.classes = (int)(ceil(most / step) - first);
    for (int edge = 0; edge <= scale.classes; edge++)
        scale.edges[edge] = (first + edge) * step;
    return scale;
}

static tw_scale logarithmic_scale(double faintest, double peak, double least) {
    static const double steps[STEPS_A_DECADE] = {1, 2, 5};
    tw_scale scale = {.kind = TW_SCALE_LOGARITHMIC};
    int first_decade = (int)floor(log10(faintest));
    for (int edge = 0; edge <= TW_SCALE_CLASSES; edge++) {
        int decade = first_decade + edge / STEPS_A_DECADE;
        scale.edges[edge] = steps[edge % STEPS_A_DECADE] * pow(10, decade);
        scale.classes += scale.edges[edge] < peak;
        scale.negative_classes += scale.edges[edge] < -least;
    }
    return scale;
}

static tw_scale choose_classes(const tw_spread *spread) {
    double least = spread->least, most = spread->most, peak = fmax(-least, most);
    if (!(peak > 1e-290))
        return uniform_scale(0);
    /* Pictures are summed in single precision. */
    if (most - least <= 1e-5 * peak)
        return uniform_scale(least / 2 + most / 2);
    if (most - least <= 0.9 * peak)
        return linear_scale(least, most);
    double faintest = fmax(fmax(1e-3 * fmin(spread->weakest_peak, peak), 1e-6 * peak), least);
    return logarithmic_scale(faintest, peak, least);
}

static void add_shades(tw_scale *scale, const tw_colour *ramp, int stops, int count) {
    for (int shade = 0; shade < count; shade++)
        scale->palette[scale->colours++] =
            tw_colour_along(ramp, stops, scale->classes > 1 ? shade / (scale->classes - 1.0) : 0.2);
}

tw_scale tw_scale_for(const tw_spread *spread) {
    /* Each grows darker all the way, so that it reads in grey too. */
    static const tw_colour warm[] = {{255, 247, 200}, {254, 208, 118}, {249, 144, 72},
                                     {222, 73, 84},   {150, 36, 116},  {58, 16, 92}};
    static const tw_colour cold[] = {{214, 236, 250}, {96, 174, 224}, {24, 104, 180}, {6, 48, 104}};
    tw_scale scale = choose_classes(spread);
    scale.palette[TW_SCALE_BLANK] = (tw_colour){255, 255, 255};
    scale.palette[TW_SCALE_MISSING] = (tw_colour){205, 209, 214};
    scale.colours = FIRST_SHADE;
    add_shades(&scale, warm, sizeof warm / sizeof *warm, scale.classes);
    add_shades(&scale, cold, sizeof cold / sizeof *cold, scale.negative_classes);
    return scale;
}

uint8_t tw_scale_shade(const tw_scale *scale, double value) {
    if (!isfinite(value))
        return TW_SCALE_MISSING;
    bool mirrored = scale->kind == TW_SCALE_LOGARITHMIC && value < 0;
    double size = mirrored ? -value : value;
    if (value == 0 || (scale->kind == TW_SCALE_LOGARITHMIC && size <= scale->edges[0]))
        return TW_SCALE_BLANK;
    int class = 0, classes = mirrored ? scale->negative_classes : scale->classes;
    while (class + 1 < classes && size > scale->edges[class + 1])
        class ++;
    return FIRST_SHADE + class + (mirrored ? scale->classes : 0);
}

enum { LEGEND_WIDTH = 640, LEGEND_HEIGHT = 14, LEGEND_ROW = 40 };

static void draw_swatch(FILE *page, double x, double y, double width, tw_colour colour) {
    fprintf(page,
            "<rect x=\"%.1f\" y=\"%g\" width=\"%.1f\" height=\"%d\" fill=\"#%02x%02x%02x\" "
            "stroke=\"#566070\" stroke-width=\".4\"/>\n",
            x, y, width, LEGEND_HEIGHT, colour.red, colour.green, colour.blue);
}

static int edges_to_a_label(const tw_scale *scale) {
    if (scale->kind == TW_SCALE_LOGARITHMIC)
        return scale->classes > 7 ? STEPS_A_DECADE : 1;
    return (int)tw_divide_up(scale->classes, 6);
}

static void draw_bar(FILE *page, const tw_scale *scale, bool mirrored) {
    int classes = mirrored ? scale->negative_classes : scale->classes;
    const tw_colour *colours = scale->palette + FIRST_SHADE + (mirrored ? scale->classes : 0);
    double width = (double)LEGEND_WIDTH / scale->classes, top = mirrored ? LEGEND_ROW : 0;
    for (int class = 0; class < classes; class ++)
        draw_swatch(page, class * width, top, width, colours[class]);
    for (int edge = 0; edge <= classes; edge += edges_to_a_label(scale))
        tw_svg_label(page, (tw_point){edge * width, top + LEGEND_HEIGHT}, TW_BELOW,
                     tw_html_number(mirrored ? -scale->edges[edge] : scale->edges[edge], 8).text);
}

static void draw_single_value(FILE *page, const tw_scale *scale) {
    double value = scale->edges[0], middle = LEGEND_WIDTH / 2.0;
    draw_swatch(page, middle - 30, 0, 60, scale->palette[tw_scale_shade(scale, value)]);
    tw_svg_label(page, (tw_point){middle, LEGEND_HEIGHT}, TW_BELOW,
                 tw_text_of("%s everywhere", tw_html_number(value, 5).text).text);
}

void tw_scale_legend(FILE *page, const tw_scale *scale, const char *quantity) {
    static const char *const remarks[] = {[TW_SCALE_UNIFORM] = "",
                                          [TW_SCALE_LINEAR] = ", on a linear scale",
                                          [TW_SCALE_LOGARITHMIC] =
                                              ", on a logarithmic scale; white is nearer to zero"};
    tw_text title = tw_text_of("%s%s", quantity, remarks[scale->kind]);
    tw_point size = {LEGEND_WIDTH, scale->negative_classes ? 2 * LEGEND_ROW : LEGEND_ROW};
    tw_svg_begin(page, size, (double[]){50, 50, 28, 0}, title.text);
    tw_svg_label(page, (tw_point){size.x / 2, 0}, TW_ABOVE, title.text);
    if (scale->kind == TW_SCALE_UNIFORM)
        draw_single_value(page, scale);
    else
        draw_bar(page, scale, false);
    if (scale->negative_classes)
        draw_bar(page, scale, true);
    fputs("</svg>\n", page);
}
