/* Maps of a tracer's column burden: one to play, and small ones side by side. */
#include "report/plume_record.h"

#include "base/arithmetic.h"
#include "base/memory.h"
#include "report/html/page.h"
#include "report/html/player.h"
#include "report/map/coastlines.h"
#include "report/map/graticule.h"

enum { MULTIPLES = 12 };

typedef struct atlas {
    const tw_plume *plume;
    int tracer;
    FILE *page;
    tw_plume_clock clock;
    tw_scale scale;
    tw_map_view view;
    double peaks[TW_PLUME_FRAMES];
    int widest; /* the last of the frames with the largest coloured area */
} atlas;

static const float *burden_at(const atlas *a, int frame) {
    return a->plume->frames[frame].fields[a->tracer].burden;
}

static void choose_scale(atlas *a) {
    int64_t cells = a->plume->map.nx * a->plume->map.ny;
    tw_spread spread = tw_spread_empty();
    for (int frame = 0; frame < a->plume->frame_count; frame++) {
        const float *burden = burden_at(a, frame);
        for (int64_t cell = 0; cell < cells; cell++)
            tw_spread_add(&spread, burden[cell]);
        a->peaks[frame] = spread.peak;
        tw_spread_end_picture(&spread);
    }
    a->scale = tw_scale_for(&spread);
}

/* Returns the area that has a colour. */
static double want_coloured(const atlas *a, const float *burden, bool *columns, bool *rows) {
    double coloured = 0;
    for (int64_t row = 0; row < a->plume->map.ny; row++)
        for (int64_t column = 0; column < a->plume->map.nx; column++)
            if (tw_scale_shade(&a->scale, *burden++) != TW_SCALE_BLANK) {
                columns[column] = rows[row] = true;
                coloured += a->plume->map.areas[row * a->plume->map.nx + column];
            }
    return coloured;
}

static tw_status choose_view(atlas *a) {
    const tw_map_grid *map = &a->plume->map;
    bool *columns = tw_allocate_zeroed(map->nx + map->ny, sizeof *columns);
    if (!columns)
        return tw_fail_memory("the report");
    bool *rows = columns + map->nx;
    double most = 0;
    for (int frame = 0; frame < a->plume->frame_count; frame++) {
        double coloured = want_coloured(a, burden_at(a, frame), columns, rows);
        a->widest = coloured >= most ? frame : a->widest;
        most = fmax(most, coloured);
    }
    a->view = tw_map_view_of(map, columns, rows);
    tw_free(columns);
    return TW_OK;
}

typedef struct sheet {
    const atlas *atlas;
    const float *burden;
} sheet;

static uint8_t paint(const void *context, int64_t x, int64_t y) {
    const sheet *s = context;
    return tw_scale_shade(&s->atlas->scale, tw_map_pixel(&s->atlas->view, s->burden, x, y));
}

static tw_text moment_of(const atlas *a, int frame) {
    const tw_plume_frame *f = &a->plume->frames[frame];
    return tw_text_of("%s%s%s", tw_plume_time(&a->clock, f->seconds).text,
                      *f->date.text ? " · " : "", f->date.text);
}

static tw_text caption_of(const atlas *a, int frame) {
    return tw_text_of("%s · peak %s kg/m²", moment_of(a, frame).text,
                      tw_html_number(a->peaks[frame], 3).text);
}

static tw_status define_frame(const atlas *a, int frame) {
    tw_picture picture = {.width = a->view.pixels_across,
                          .height = a->view.pixels_down,
                          .palette = a->scale.palette,
                          .colours = a->scale.colours,
                          .paint = paint,
                          .context = &(sheet){a, burden_at(a, frame)}};
    fprintf(a->page, "<g id=\"frame-%d-%d\" data-caption=\"", a->tracer, frame);
    tw_html_text(a->page, caption_of(a, frame).text);
    fputs("\">", a->page);
    tw_status status = tw_svg_picture(a->page, &picture, a->view.size);
    fputs("</g>\n", a->page);
    return status;
}

/* What lies over every frame. An inner <svg> clips its content. */
static void define_overlay(const atlas *a) {
    const tw_plume_tracer *tracer = &a->plume->tracers[a->tracer];
    fprintf(a->page, "<g id=\"overlay-%d\"><svg width=\"%g\" height=\"%g\">\n", a->tracer,
            a->view.size.x, a->view.size.y);
    tw_graticule_lines(a->page, &a->view);
    if (tw_coastlines_suit(&a->view))
        tw_coastlines_draw(a->page, &a->view, tw_text_of("coast-%d", a->tracer).text);
    for (int i = 0; i < tw_plume_releases_kept(tracer); i++) {
        tw_place place = {tracer->releases[i].x, tracer->releases[i].y};
        tw_point at = tw_map_project(&a->view, place);
        if (isfinite(at.x + at.y))
            tw_svg_mark(a->page, at);
    }
    fputs("</svg>\n", a->page);
    tw_svg_frame(a->page, a->view.size);
    fputs("</g>\n", a->page);
}

static void show_frame(const atlas *a, int frame) {
    fprintf(a->page, "<use href=\"#frame-%d-%d\"/><use href=\"#overlay-%d\"/>\n", a->tracer, frame,
            a->tracer);
}

static tw_status write_player(const atlas *a) {
    tw_status status = TW_OK;
    fputs("<figure class=\"player\">\n", a->page);
    tw_html_element(a->page, "figcaption", caption_of(a, a->widest).text);
    tw_svg_begin(a->page, a->view.size, (double[]){64, 56, 22, 24}, "Map of the column burden");
    fputs("<defs>\n", a->page);
    for (int frame = 0; frame < a->plume->frame_count && status == TW_OK; frame++)
        status = define_frame(a, frame);
    define_overlay(a);
    fputs("</defs>\n", a->page);
    show_frame(a, a->widest);
    tw_graticule_labels(a->page, &a->view);
    fputs("</svg>\n", a->page);
    tw_player_controls(a->page, a->plume->frame_count, a->widest);
    fputs("</figure>\n", a->page);
    return status;
}

static void write_multiple(const atlas *a, int frame) {
    tw_text moment = moment_of(a, frame);
    fputs("<figure>", a->page);
    tw_svg_begin(a->page, a->view.size, (double[]){2, 2, 2, 2}, moment.text);
    show_frame(a, frame);
    fputs("</svg>\n", a->page);
    tw_html_element(a->page, "figcaption", moment.text);
    fputs("</figure>\n", a->page);
}

/* Evenly spaced, back from the last frame. */
static void write_multiples(const atlas *a) {
    int last = a->plume->frame_count - 1;
    if (last == 0)
        return;
    int stride = tw_divide_up(last, MULTIPLES);
    int count = tw_min(last / stride + 1, MULTIPLES);
    fputs("<div class=\"multiples\">\n", a->page);
    for (int frame = last - (count - 1) * stride; frame <= last; frame += stride)
        write_multiple(a, frame);
    fputs("</div>\n", a->page);
}

static void write_notes(const atlas *a) {
    const tw_plume *plume = a->plume;
    const tw_map_view *view = &a->view;
    bool whole = view->columns.count == plume->map.nx && view->rows.count == plume->map.ny;
    bool averaged = plume->map.block_x * plume->map.block_y > 1 ||
                    (!view->pole && view->pixels_across * view->pixels_down <
                                        view->columns.count * view->rows.count);
    fputs("<p><small>The tracer's mass above each square metre, ", a->page);
    fputs(view->pole ? "seen from above the pole."
          : whole    ? "on the whole grid."
                     : "on the part of the grid that it reaches.",
          a->page);
    if (averaged)
        fputs(" Neighbouring cells are averaged, which lowers sharp peaks.", a->page);
    if (plume->tracers[a->tracer].release_count > 0)
        fputs(" A green ring marks a release.", a->page);
    if (plume->frame_count < plume->frames_given)
        fprintf(a->page, " The pictures show %d of the %s frames.", plume->frame_count,
                tw_text_count(plume->frames_given).text);
    if (tw_coastlines_suit(view))
        fputs(" Coastlines from Natural Earth.", a->page);
    fputs("</small></p>\n", a->page);
}

tw_status tw_plume_write_maps(const tw_plume *plume, int tracer, FILE *page) {
    atlas a = {.plume = plume, .tracer = tracer, .page = page, .clock = tw_plume_clock_of(plume)};
    choose_scale(&a);
    tw_status status = choose_view(&a);
    if (status != TW_OK)
        return status;
    tw_html_element(page, "h3", "Column burden");
    write_notes(&a);
    status = write_player(&a);
    tw_scale_legend(page, &a.scale, "Column burden (kg/m²)");
    write_multiples(&a);
    return status;
}
