#include "report/spy.h"

#include "base/arithmetic.h"
#include "base/memory.h"
#include "report/picture.h"

#include <math.h>

/* The matrix shrunk to a grid: each cell counts the entries that fall in it. */
typedef struct grid {
    int64_t height, width;
    int64_t *counts; /* row by row */
    int64_t fullest;
} grid;

/* A side keeps its proportion, but a very flat matrix is stretched until it can be seen. */
static int64_t cells_along(int64_t side, int64_t longer_side, int64_t most_cells) {
    int64_t in_proportion = side * most_cells / tw_max(longer_side, 1);
    return tw_max(tw_min(side, tw_max(in_proportion, most_cells / 8)), 1);
}

static tw_status count_entries(const tw_csr *matrix, int64_t most_cells, grid *g) {
    int64_t longer_side = tw_max(matrix->rows, matrix->cols);
    *g = (grid){.height = cells_along(matrix->rows, longer_side, most_cells),
                .width = cells_along(matrix->cols, longer_side, most_cells)};
    g->counts = tw_allocate_zeroed(g->height * g->width, sizeof *g->counts);
    if (!g->counts)
        return tw_fail_memory("the spy plot");
    for (int64_t row = 0; row < matrix->rows; row++) {
        int64_t *line = g->counts + row * g->height / matrix->rows * g->width;
        for (int64_t at = matrix->starts[row]; at < matrix->starts[row + 1]; at++)
            g->fullest = tw_max(g->fullest, ++line[matrix->columns[at] * g->width / matrix->cols]);
    }
    return TW_OK;
}

enum { TERMINAL_DOTS = 64, DOTS_ACROSS = 2, DOTS_DOWN = 4 };

/* The character U+2800 + n raises the dots whose bits are set in n. */
static void print_braille(const grid *g, int64_t top, int64_t left, FILE *stream) {
    static const int bit_of_dot[DOTS_DOWN][DOTS_ACROSS] = {{0, 3}, {1, 4}, {2, 5}, {6, 7}};
    int dots = 0;
    for (int64_t y = top; y < tw_min(top + DOTS_DOWN, g->height); y++)
        for (int64_t x = left; x < tw_min(left + DOTS_ACROSS, g->width); x++)
            dots |= (g->counts[y * g->width + x] > 0) << bit_of_dot[y - top][x - left];
    if (dots)
        fprintf(stream, "\xe2%c%c", 0xa0 + dots / 64, 0x80 + dots % 64);
    else
        fputc(' ', stream);
}

static void print_border(const grid *g, const char *left, const char *right, FILE *stream) {
    fputs(left, stream);
    for (int64_t x = 0; x < g->width; x += DOTS_ACROSS)
        fputs("─", stream);
    fprintf(stream, "%s\n", right);
}

tw_status tw_spy_print(const tw_csr *matrix, FILE *stream) {
    grid g;
    tw_status status = count_entries(matrix, TERMINAL_DOTS, &g);
    if (status != TW_OK)
        return status;
    print_border(&g, "┌", "┐", stream);
    for (int64_t top = 0; top < g.height; top += DOTS_DOWN) {
        fputs("│", stream);
        for (int64_t left = 0; left < g.width; left += DOTS_ACROSS)
            print_braille(&g, top, left, stream);
        fputs("│\n", stream);
    }
    print_border(&g, "└", "┘", stream);
    tw_free(g.counts);
    return TW_OK;
}

enum { PICTURE_PIXELS = 1024, EMPTY = 0, FRAME, LIGHTEST, DARKEST = 255, COLOURS };

static void fill_palette(tw_colour palette[COLOURS]) {
    static const tw_colour ramp[] = {{96, 160, 225}, {6, 22, 70}};
    palette[EMPTY] = (tw_colour){255, 255, 255};
    palette[FRAME] = (tw_colour){160, 160, 160};
    for (int shade = LIGHTEST; shade <= DARKEST; shade++)
        palette[shade] =
            tw_colour_along(ramp, 2, (double)(shade - LIGHTEST) / (DARKEST - LIGHTEST));
}

/* On a logarithmic scale, so that a lone entry shows beside a dense band. */
static uint8_t shade_of(int64_t count, int64_t fullest) {
    if (count == 0)
        return EMPTY;
    double depth = fullest > 1 ? log((double)count) / log((double)fullest) : 1;
    return (uint8_t)(LIGHTEST + depth * (DARKEST - LIGHTEST));
}

static int64_t zoom_of(const grid *g) { return PICTURE_PIXELS / tw_max(g->height, g->width); }

/* Each cell becomes a square of `zoom` pixels a side, inside a frame one pixel wide. */
static uint8_t paint(const void *context, int64_t x, int64_t y) {
    const grid *g = context;
    int64_t zoom = zoom_of(g);
    if (x == 0 || y == 0 || x > g->width * zoom || y > g->height * zoom)
        return FRAME;
    return shade_of(g->counts[(y - 1) / zoom * g->width + (x - 1) / zoom], g->fullest);
}

tw_status tw_spy_encode_png(const tw_csr *matrix, void **png, size_t *bytes) {
    grid g;
    tw_status status = count_entries(matrix, PICTURE_PIXELS, &g);
    if (status != TW_OK)
        return status;
    tw_colour palette[COLOURS];
    fill_palette(palette);
    tw_picture picture = {.width = g.width * zoom_of(&g) + 2,
                          .height = g.height * zoom_of(&g) + 2,
                          .palette = palette,
                          .colours = COLOURS,
                          .paint = paint,
                          .context = &g};
    status = tw_picture_encode(&picture, png, bytes);
    tw_free(g.counts);
    return status;
}
