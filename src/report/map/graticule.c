#include "report/map/graticule.h"

#include "report/html/chart.h"
#include "report/html/page.h"

enum { POINTS = 180, LABEL_WIDTH = 56, LABEL_HEIGHT = 16, MOST_LABELS = 64 };

static tw_text text_of_metres(double metres, bool in_kilometres) {
    return in_kilometres ? tw_text_of("%s km", tw_html_number(metres / 1000, 6).text)
                         : tw_text_of("%s m", tw_html_number(metres, 6).text);
}

static tw_text text_of_degrees(double degrees, bool is_longitude) {
    double angle = round(remainder(degrees, 360) * 1e6) / 1e6;
    const char *hemisphere = angle > 0 ? (is_longitude ? "E" : "N") : (is_longitude ? "W" : "S");
    return tw_text_of("%g°%s", fabs(angle), fmod(angle, 180) == 0 ? "" : hemisphere);
}

tw_text tw_text_place(tw_grid_kind kind, tw_place place) {
    if (kind != TW_GRID_PLANE)
        return tw_text_of("%s, %s", text_of_degrees(place.x, true).text,
                          text_of_degrees(place.y, false).text);
    bool far = fmax(fabs(place.x), fabs(place.y)) >= 1e4;
    return tw_text_of("%s, %s", text_of_metres(place.x, far).text,
                      text_of_metres(place.y, far).text);
}

/* The lines of one coordinate: `count` values of it, each drawn along a range of the other. */
typedef struct family {
    bool is_x;
    double first, step;
    int count;
    double from, to;
} family;

typedef struct graticule {
    const tw_map_view *view;
    bool holds_pole;
    family families[2];
} graticule;

static double step_for(const tw_map_view *view, double range, double lines) {
    static const double degrees[] = {10, 15, 30, 60, 90, 0};
    double step = (range > 0 ? range : 1) / lines;
    return view->grid->kind == TW_GRID_PLANE ? tw_round_step(step)
                                             : tw_round_step_among(step, degrees);
}

/* The bounds are those of the cells' centres, so a line more is taken on each side. */
static family family_over(double least, double most, double step, bool is_x) {
    double first = floor(least / step), last = ceil(most / step);
    return (family){.is_x = is_x, .first = first * step, .step = step, .count = last - first + 1};
}

static void draw_along(family *lines, const family *others, double limit) {
    lines->from = fmax(others->first - others->step, -limit);
    lines->to = fmin(others->first + others->count * others->step, limit);
}

static graticule graticule_of(const tw_map_view *view) {
    tw_map_bounds b = tw_map_bounds_of(view);
    double step_x = b.holds_pole ? 30 : step_for(view, b.most.x - b.least.x, view->size.x / 85);
    double step_y = step_for(view, b.most.y - b.least.y, b.holds_pole ? 5 : view->size.y / 55);
    family x = family_over(b.least.x, b.most.x, step_x, true);
    family y = family_over(b.least.y, b.most.y, step_y, false);
    bool on_plane = view->grid->kind == TW_GRID_PLANE;
    if (!on_plane)
        x.count = (int)fmin(x.count, round(360 / x.step));
    draw_along(&x, &y, on_plane ? INFINITY : 90);
    draw_along(&y, &x, INFINITY);
    if (b.holds_pole)
        y.from = -180, y.to = 180;
    return (graticule){view, b.holds_pole, {x, y}};
}

static tw_point point_on(const tw_map_view *view, const family *lines, int line, double share) {
    double value = lines->first + line * lines->step;
    double along = lines->from + share * (lines->to - lines->from);
    if (!lines->is_x && view->grid->kind != TW_GRID_PLANE && fabs(value) > 90)
        return (tw_point){NAN, NAN};
    return tw_map_project(view, lines->is_x ? (tw_place){value, along} : (tw_place){along, value});
}

static bool is_straight(const tw_map_view *view) {
    return !view->pole && view->grid->kind != TW_GRID_CURVED;
}

/* Point `index` of a line, from 0 to POINTS. A straight one runs just past the frame. */
static tw_point trace(const tw_map_view *view, const family *lines, int line, int index) {
    tw_point at = point_on(view, lines, line, (double)index / POINTS);
    if (!is_straight(view))
        return at;
    return lines->is_x ? (tw_point){at.x, index ? view->size.y + 1 : -1}
                       : (tw_point){index ? view->size.x + 1 : -1, at.y};
}

void tw_graticule_lines(FILE *page, const tw_map_view *view) {
    graticule g = graticule_of(view);
    tw_pen pen = tw_pen_begin(page, view->size, "class=\"rule\"");
    for (const family *lines = g.families; lines < g.families + 2; lines++)
        for (int line = 0; line < lines->count; line++) {
            for (int index = 0; index <= POINTS; index++)
                tw_pen_to(&pen, trace(view, lines, line, index));
            tw_pen_lift(&pen);
        }
    tw_pen_end(&pen);
}

/* Whether the segment crosses that side of the frame, and where. */
static bool crosses(tw_point size, tw_side side, tw_point from, tw_point to, tw_point *at) {
    bool upright = side == TW_LEFT || side == TW_RIGHT;
    double edge = side == TW_RIGHT ? size.x : side == TW_BELOW ? size.y : 0;
    double share = upright ? (edge - from.x) / (to.x - from.x) : (edge - from.y) / (to.y - from.y);
    *at = (tw_point){from.x + share * (to.x - from.x), from.y + share * (to.y - from.y)};
    double along = upright ? at->y : at->x;
    return share >= 0 && share <= 1 && along >= 0 && along <= (upright ? size.y : size.x);
}

typedef struct labels {
    FILE *page;
    int count;
    tw_point places[MOST_LABELS];
    tw_side sides[MOST_LABELS];
} labels;

static void label_if_room(labels *placed, tw_point at, tw_side side, const char *text) {
    for (int i = 0; i < placed->count; i++)
        if (placed->sides[i] == side && fabs(placed->places[i].x - at.x) < LABEL_WIDTH &&
            fabs(placed->places[i].y - at.y) < LABEL_HEIGHT)
            return;
    if (placed->count == MOST_LABELS)
        return;
    placed->places[placed->count] = at;
    placed->sides[placed->count++] = side;
    tw_svg_label(placed->page, at, side, text);
}

static tw_text label_of(const graticule *g, const family *lines, int line) {
    double value = lines->first + line * lines->step;
    if (g->view->grid->kind == TW_GRID_PLANE)
        return text_of_metres(value, lines->step >= 1000);
    return text_of_degrees(value, lines->is_x);
}

static void label_side(labels *placed, const graticule *g, const family *lines, tw_side side) {
    for (int line = 0; line < lines->count; line++) {
        tw_point from = trace(g->view, lines, line, 0), at;
        for (int index = 1; index <= POINTS; index++) {
            tw_point to = trace(g->view, lines, line, index);
            if (crosses(g->view->size, side, from, to, &at))
                label_if_room(placed, at, side, label_of(g, lines, line).text);
            from = to;
        }
    }
}

/* Round a pole the parallels need not reach the frame, so they are labelled inside it, on the
 * first of 45°E, 135°E, 135°W and 45°W that has room. */
static void label_circles(labels *placed, const graticule *g) {
    const family *circles = &g->families[1];
    tw_point size = g->view->size;
    for (int line = 0; line < circles->count; line++) {
        if (fabs(circles->first + line * circles->step) >= 90)
            continue;
        for (int eighth = 5; eighth < 13; eighth += 2) {
            tw_point at = point_on(g->view, circles, line, eighth % 8 / 8.0);
            if (at.x > 25 && at.x < size.x - 25 && at.y > 20 && at.y < size.y) {
                label_if_room(placed, at, TW_ABOVE, label_of(g, circles, line).text);
                break;
            }
        }
    }
}

static bool meridians_are_upright(const graticule *g) {
    const family *meridians = &g->families[0];
    tw_point south = point_on(g->view, meridians, meridians->count / 2, 0.45);
    tw_point north = point_on(g->view, meridians, meridians->count / 2, 0.55);
    return !(fabs(north.x - south.x) > fabs(north.y - south.y));
}

void tw_graticule_labels(FILE *page, const tw_map_view *view) {
    graticule g = graticule_of(view);
    labels placed = {.page = page};
    if (g.holds_pole) {
        for (tw_side side = TW_LEFT; side < TW_SIDES; side++)
            label_side(&placed, &g, &g.families[0], side);
        label_circles(&placed, &g);
        return;
    }
    bool upright = meridians_are_upright(&g);
    label_side(&placed, &g, &g.families[0], upright ? TW_BELOW : TW_LEFT);
    label_side(&placed, &g, &g.families[1], upright ? TW_LEFT : TW_BELOW);
}
