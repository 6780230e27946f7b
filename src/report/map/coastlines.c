#include "report/map/coastlines.h"

#include "report/text.h"

bool tw_coastlines_suit(const tw_map_view *view) {
    if (view->grid->kind == TW_GRID_PLANE)
        return false;
    tw_map_bounds bounds = tw_map_bounds_of(view);
    return bounds.most.y - bounds.least.y >= 1;
}

/* Each character has five bits of the number, lowest first, and a sixth if more follow. The
 * number's lowest bit is its sign. */
static int read_number(const char **text) {
    int bits = 0;
    for (int shift = 0, more = 1; more; shift += 5) {
        int digit = *(*text)++ - '?';
        bits |= (digit & 31) << shift;
        more = digit & 32;
    }
    return bits & 1 ? ~(bits >> 1) : bits >> 1;
}

/* A dark line over a wider pale one, so that it shows on any colour. */
void tw_coastlines_draw(FILE *page, const tw_map_view *view, const char *id) {
    fputs("<g class=\"shore\">", page);
    tw_pen pen = tw_map_pen(page, view, tw_text_of("id=\"%s\"", id).text);
    for (const char *text = tw_coastline_table; *text; text++) {
        for (tw_place at = {0, 0}; *text != ' ';) {
            at.x += (double)read_number(&text) / TW_COASTLINE_UNITS;
            at.y += (double)read_number(&text) / TW_COASTLINE_UNITS;
            tw_pen_to(&pen, tw_map_project(view, at));
        }
        tw_pen_lift(&pen);
    }
    tw_pen_end(&pen);
    fprintf(page, "</g><use class=\"coast\" href=\"#%s\"/>\n", id);
}
