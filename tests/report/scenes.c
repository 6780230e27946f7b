#include "scenes.h"

#include "testing.h"

#include "report/text.h"

#include <png.h>
#include <stdlib.h>

static double *filled(int64_t count, double value) {
    double *values = malloc(count * sizeof *values);
    for (int64_t i = 0; i < count; i++)
        values[i] = value;
    return values;
}

static scene blank_scene(tw_grid_kind kind, int64_t nx, int64_t ny) {
    static const double pressures[SCENE_LEVELS + 1] = {200e2, 400e2, 600e2, 800e2, 1000e2};
    scene s = {.x = filled(nx * ny, 0),
               .y = filled(nx * ny, 0),
               .areas = filled(nx * ny, scene_cell_area),
               .air = filled(nx * ny, scene_air_mass),
               .ratios = filled(nx * ny, 0)};
    s.grid = (tw_wind_grid){.kind = kind,
                            .nx = nx,
                            .ny = ny,
                            .levels = SCENE_LEVELS,
                            .x = s.x,
                            .y = s.y,
                            .a = pressures};
    return s;
}

scene scene_on_axes(tw_grid_kind kind, int64_t nx, int64_t ny, tw_place first, tw_place step) {
    scene s = blank_scene(kind, nx, ny);
    for (int64_t column = 0; column < nx; column++)
        s.x[column] = first.x + column * step.x;
    for (int64_t row = 0; row < ny; row++)
        s.y[row] = first.y + row * step.y;
    return s;
}

scene scene_projected(int64_t nx, int64_t ny, tw_place centre, double step, double turn) {
    scene s = blank_scene(TW_GRID_CURVED, nx, ny);
    double tilt = centre.y * tw_degree, angle = turn * tw_degree;
    for (int64_t row = 0; row < ny; row++)
        for (int64_t column = 0; column < nx; column++) {
            double across = (column - nx / 2.0) * step * tw_degree;
            double up = (row - ny / 2.0) * step * tw_degree;
            double east = across * cos(angle) - up * sin(angle);
            double north = across * sin(angle) + up * cos(angle);
            double outward = cos(tilt) - north * sin(tilt), axial = sin(tilt) + north * cos(tilt);
            s.x[row * nx + column] = remainder(centre.x + atan2(east, outward) / tw_degree, 360);
            s.y[row * nx + column] = atan2(axial, hypot(east, outward)) / tw_degree;
        }
    return s;
}

void scene_free(scene *s) {
    tw_plume_free(s->plume);
    free(s->x);
    free(s->y);
    free(s->areas);
    free(s->air);
    free(s->ratios);
}

tw_place scene_place(const scene *s, int64_t column, int64_t row) {
    int64_t cell = row * s->grid.nx + column;
    return s->grid.kind == TW_GRID_CURVED ? (tw_place){s->x[cell], s->y[cell]}
                                          : (tw_place){s->x[column], s->y[row]};
}

void scene_start(scene *s, int tracers, const char *name) {
    const char *names[TW_MAX_TRACERS];
    for (int tracer = 0; tracer < tracers; tracer++)
        names[tracer] = name;
    assert_ok(tw_plume_create(&s->grid, s->areas, tracers, names, &s->plume));
}

void scene_frame(const scene *s, double seconds) {
    assert_ok(tw_plume_begin_frame(s->plume, seconds, NULL));
    for (int64_t level = 0; level < s->grid.levels; level++)
        tw_plume_add_level(s->plume, 0, level, s->ratios, s->air);
}

char *scene_page(const scene *s, const char *title) {
    char *page;
    size_t bytes;
    FILE *stream = open_memstream(&page, &bytes);
    assert_ok(tw_plume_write(s->plume, title, stream));
    fclose(stream);
    return page;
}

static const char *after(const char *text, const char *key) {
    const char *found = strstr(text, key);
    if (!found)
        fail_msg("the page lacks %s", key);
    return found + strlen(key);
}

double number_after(const char *page, const char *start, const char *key) {
    return strtod(after(after(page, start), key), NULL);
}

static size_t decode_base64(const char *text, uint8_t *data) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    size_t bytes = 0, length = strspn(text, digits);
    for (uint32_t at = 0, bits = 0, held = 0; at < length; at++) {
        bits = bits << 6 | (strchr(digits, text[at]) - digits);
        held += 6;
        if (held >= 8)
            data[bytes++] = bits >> (held -= 8);
    }
    assert_int_equal(strcspn(text, "\"") % 4, 0);
    return bytes;
}

drawn_map map_in(const char *page, int frame) {
    const char *group = after(page, tw_text_of("<g id=\"frame-0-%d\"", frame).text);
    uint8_t *png = malloc(strlen(group));
    size_t bytes = decode_base64(after(group, "base64,"), png);
    png_image image = {.version = PNG_IMAGE_VERSION};
    assert_true(png_image_begin_read_from_memory(&image, png, bytes));
    image.format = PNG_FORMAT_RGB;
    drawn_map map = {.across = image.width,
                     .down = image.height,
                     .width = number_after(group, "<image", "width=\""),
                     .height = number_after(group, "<image", "height=\""),
                     .pixels = calloc((size_t)image.width * image.height, sizeof *map.pixels)};
    assert_true(png_image_finish_read(&image, NULL, map.pixels, 0, NULL));
    free(png);
    return map;
}
