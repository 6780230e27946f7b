#include "report/html/svg.h"

#include "base/memory.h"
#include "report/html/page.h"

#include <math.h>

void tw_svg_begin(FILE *page, tw_point size, const double margins[TW_SIDES],
                  const char *description) {
    double width = margins[TW_LEFT] + size.x + margins[TW_RIGHT];
    double height = margins[TW_ABOVE] + size.y + margins[TW_BELOW];
    fprintf(page, "<svg width=\"%g\" height=\"%g\" viewBox=\"%g %g %g %g\" role=\"img\" ", width,
            height, -margins[TW_LEFT], -margins[TW_ABOVE], width, height);
    fputs("aria-label=\"", page);
    tw_html_text(page, description);
    fputs("\">\n", page);
}

void tw_svg_frame(FILE *page, tw_point size) {
    fprintf(page, "<rect class=\"frame\" width=\"%g\" height=\"%g\"/>\n", size.x, size.y);
}

void tw_svg_label(FILE *page, tw_point at, tw_side side, const char *text) {
    static const struct {
        tw_point offset;
        const char *anchor;
    } places[TW_SIDES] = {[TW_LEFT] = {{-6, 4.5}, "end"},
                          [TW_RIGHT] = {{6, 4.5}, "start"},
                          [TW_ABOVE] = {{0, -6}, "middle"},
                          [TW_BELOW] = {{0, 17}, "middle"}};
    fprintf(page, "<text x=\"%.1f\" y=\"%.1f\" text-anchor=\"%s\">", at.x + places[side].offset.x,
            at.y + places[side].offset.y, places[side].anchor);
    tw_html_text(page, text);
    fputs("</text>\n", page);
}

void tw_svg_rule(FILE *page, tw_point from, tw_point to) {
    fprintf(page, "<path class=\"rule\" d=\"M%.1f %.1f %.1f %.1f\"/>\n", from.x, from.y, to.x,
            to.y);
}

void tw_svg_mark(FILE *page, tw_point at) {
    static const char *const layers[] = {"halo", "mark"};
    for (int layer = 0; layer < 2; layer++)
        fprintf(page, "<circle class=\"%s\" cx=\"%.1f\" cy=\"%.1f\" r=\"7\"/>\n", layers[layer],
                at.x, at.y);
}

static void write_base64(FILE *page, const uint8_t *data, size_t bytes) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (size_t at = 0; at < bytes; at += 3) {
        uint32_t group = 0;
        for (size_t byte = at; byte < at + 3; byte++)
            group = group << 8 | (byte < bytes ? data[byte] : 0);
        for (size_t digit = 0; digit < 4; digit++)
            fputc(digit <= bytes - at ? digits[group >> (18 - 6 * digit) & 63] : '=', page);
    }
}

tw_status tw_svg_picture(FILE *page, const tw_picture *picture, tw_point size) {
    void *png;
    size_t bytes;
    tw_status status = tw_picture_encode(picture, &png, &bytes);
    if (status != TW_OK)
        return status;
    fprintf(page, "<image width=\"%g\" height=\"%g\" preserveAspectRatio=\"none\" ", size.x,
            size.y);
    fputs("href=\"data:image/png;base64,", page);
    write_base64(page, png, bytes);
    fputs("\"/>\n", page);
    tw_free(png);
    return TW_OK;
}

tw_pen tw_pen_begin(FILE *page, tw_point size, const char *attributes) {
    fprintf(page, "<path %s d=\"", attributes);
    return (tw_pen){.page = page, .size = size, .longest = INFINITY, .last = {NAN, NAN}};
}

static bool overlaps(double from, double to, double length) {
    return isfinite(from + to) && fmax(from, to) >= -1 && fmin(from, to) <= length + 1;
}

void tw_pen_to(tw_pen *pen, tw_point to) {
    tw_point from = pen->last;
    if (hypot(to.x - from.x, to.y - from.y) < 1)
        return;
    bool shows = overlaps(from.x, to.x, pen->size.x) && overlaps(from.y, to.y, pen->size.y) &&
                 fabs(to.x - from.x) < pen->longest;
    if (shows && !pen->is_down)
        fprintf(pen->page, "M%.1f %.1f", from.x, from.y);
    if (shows)
        fprintf(pen->page, " %.1f %.1f", to.x, to.y);
    pen->is_down = shows;
    pen->last = to;
}

void tw_pen_lift(tw_pen *pen) { tw_pen_to(pen, (tw_point){NAN, NAN}); }

void tw_pen_end(const tw_pen *pen) { fputs("\"/>\n", pen->page); }
