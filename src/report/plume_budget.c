/* Where the mass went: a table for the end, and a chart over time. */
#include "report/plume_record.h"

#include "report/html/page.h"

enum { START, RELEASED, INFLOW, OUTFLOW, DECAYED, NOW, TERMS };

static const char *const term_names[TERMS] = {"at the start", "released", "flowed in",
                                              "flowed out",   "decayed",  "in the air"};

static double term_of(const tw_budget *b, int term) {
    return (double[TERMS]){b->start, b->released, b->inflow, b->outflow, b->decayed, b->now}[term];
}

/* As a share of all the mass that has been in the air. */
static double imbalance_of(const tw_budget *b) {
    double missing = b->now - (b->start + b->released + b->inflow - b->outflow - b->decayed);
    return missing == 0 ? 0 : missing / (fabs(b->start) + fabs(b->released) + fabs(b->inflow));
}

static void write_budget(const char *name, const tw_budget *budget, FILE *page) {
    fputs("<tr>", page);
    tw_html_element(page, "th", name);
    for (int term = 0; term < TERMS; term++)
        tw_html_element(page, "td", tw_html_number(term_of(budget, term), 6).text);
    tw_html_element(page, "td", tw_html_number(imbalance_of(budget), 2).text);
    fputs("</tr>\n", page);
}

void tw_plume_write_budgets(const tw_plume *plume, FILE *page) {
    const tw_plume_frame *last = tw_plume_latest(plume);
    tw_plume_clock clock = tw_plume_clock_of(plume);
    tw_html_element(page, "h2", "Mass budget");
    fprintf(page,
            "<p><small>In kg, after %s. The imbalance is what the other columns leave unexplained, "
            "as a share of all the mass that has been in the air.</small></p>\n",
            tw_plume_time(&clock, last->seconds).text);
    fputs("<div class=\"numbers\"><table>\n<thead><tr><th>tracer</th>", page);
    for (int term = 0; term < TERMS; term++)
        tw_html_element(page, "th", term_names[term]);
    fputs("<th>imbalance</th></tr></thead>\n", page);
    for (int tracer = 0; tracer < plume->tracer_count; tracer++)
        write_budget(tw_plume_name(plume, tracer), &last->budgets[tracer], page);
    fputs("</table></div>\n", page);
}

/* The mass in the air comes from the fields, which even a frame without a budget has. */
static tw_spread gather(const tw_plume *plume, int tracer, int term, double *masses) {
    tw_spread spread = tw_spread_empty();
    for (int i = 0; i < plume->frame_count; i++) {
        const tw_plume_frame *frame = &plume->frames[i];
        masses[i] = term == NOW ? tw_plume_mass(plume, &frame->fields[tracer])
                                : term_of(&frame->budgets[tracer], term);
        tw_spread_add(&spread, masses[i]);
    }
    return spread;
}

static tw_axis mass_axis(double least, double most) {
    double step = tw_round_step(most - least > 1e-290 ? (most - least) / 6 : 1);
    /* Rounding errors below zero do not get a part of the chart. */
    double bottom = floor(least / step + 1e-3), top = floor(most / step + 0.1) + 1;
    return (tw_axis){bottom * step, top * step, step, .title = tw_text_of("mass (kg)")};
}

void tw_plume_write_mass_chart(const tw_plume *plume, int tracer, FILE *page) {
    double masses[TERMS][TW_PLUME_FRAMES], peaks[TERMS], least = 0, most = 0;
    for (int term = RELEASED; term < TERMS; term++) {
        tw_spread spread = gather(plume, tracer, term, masses[term]);
        peaks[term] = spread.peak;
        least = fmin(least, spread.least);
        most = fmax(most, spread.most);
    }
    tw_plume_clock clock = tw_plume_clock_of(plume);
    tw_chart chart = {clock.axis, mass_axis(least, most)};
    tw_html_element(page, "h3", "Mass over time");
    tw_chart_begin(page, "The tracer's mass budget over time");
    tw_chart_axes(page, &chart);
    /* A line that never leaves the axis is left to the table. */
    for (int term = NOW, row = 0; term >= RELEASED; term--)
        if (term == NOW || peaks[term] > 1e-3 * (most - least))
            tw_chart_line(page, &chart,
                          &(tw_series){.name = term_names[term],
                                       .style = term % NOW,
                                       .row = row++,
                                       .count = plume->frame_count,
                                       .x = clock.times,
                                       .y = masses[term]});
    fputs("</svg>\n", page);
}
