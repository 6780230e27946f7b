/* The built-in problems. Their winds lie on the cells' sides, and have no divergence. */
#include "tilewright/transport_cases.h"

#include "base/memory.h"
#include "transport/grid/geometry.h"

enum { LEAST_SIZE = 4, MOST_SIZE = 4096 };

typedef struct problem problem;

typedef struct kind {
    const char *name, *title;
    int64_t usual_size;
    void (*describe)(problem *p);
    /* At the side before a cell, along x or y. */
    double (*wind)(const problem *p, int axis, int64_t x, int64_t y, int64_t level);
    double (*field)(const problem *p, int64_t x, int64_t y, int64_t level);
    bool is_published; /* so its error is measured as it was there */
} kind;

struct problem {
    tw_transport_case given;
    const kind *kind;
    int64_t size;
    tw_winds winds;
    tw_tracer tracer;
    double spacing, *x, *y, *a, *top_omega;
};

/* The sphere of Jaruga et al. (2015), in metres and seconds. Its air weighs 1 kg/m^3. */
static const double CUBE = 100, SPHERE_RADIUS = 15, SPHERE_VALUE = 4, SPIN = 0.1;
static const double PUBLISHED_DT = 0.036 * M_PI;
enum { PUBLISHED_SIZE = 59, PUBLISHED_STEPS = 556 };

static double from_middle(const problem *p, int64_t index) {
    return (double)index * p->spacing - CUBE / 2;
}

static double sphere_wind(const problem *p, int axis, int64_t x, int64_t y, int64_t level) {
    const double place[] = {from_middle(p, x), from_middle(p, y), from_middle(p, level)};
    return SPIN / sqrt(3) * (place[(axis + 2) % 3] - place[(axis + 1) % 3]);
}

static double sphere_field(const problem *p, int64_t x, int64_t y, int64_t level) {
    const double offset = 25 / sqrt(3);
    const double dx = from_middle(p, x) + offset, dy = from_middle(p, y) - offset,
                 dz = from_middle(p, level) - offset;
    return dx * dx + dy * dy + dz * dz <= SPHERE_RADIUS * SPHERE_RADIUS ? SPHERE_VALUE : 0;
}

static void describe_sphere(problem *p) {
    const int64_t n = p->size;
    p->spacing = CUBE / (double)(n - 1);
    for (int64_t at = 0; at <= n; at++) {
        p->x[at] = p->y[at] = (double)at * p->spacing;
        p->a[at] = (double)at * p->spacing * TW_GRAVITY;
    }
    for (int64_t cell = 0; cell < n * n; cell++)
        p->top_omega[cell] = sphere_wind(p, 2, cell % n, cell / n, 0) * TW_GRAVITY;
    p->winds.grid = (tw_wind_grid){TW_GRID_PLANE, n, n, n, .open_top = true, .open_bottom = true};
    p->winds.top_omega = p->top_omega, p->tracer.zero_gradient = true;
    p->given.setup.duration = PUBLISHED_STEPS * PUBLISHED_DT;
    p->given.setup.dt = PUBLISHED_DT * ((PUBLISHED_SIZE - 1) / (double)(n - 1));
}

/* Test 1 of Williamson et al. (1992), with the axis in the equator, and a bell of height 1. */
static const double TURN_SECONDS = 12 * 86400, BELL_RADIUS = 1.0 / 3;

/* The stream function at the corner before a cell, over the earth's radius. */
static double stream_at(const problem *p, int64_t x, int64_t y) {
    const double latitude = fmin(fmax(((double)y - 0.5) * (p->y[1] - p->y[0]) - 90, -90), 90);
    return 2 * M_PI * TW_EARTH_RADIUS / TURN_SECONDS *
           cos(((double)x - 0.5) * p->spacing * TW_DEGREE) * cos(latitude * TW_DEGREE);
}

static double pole_wind(const problem *p, int axis, int64_t x, int64_t y, int64_t level) {
    (void)level;
    const double height = (p->y[1] - p->y[0]) * TW_DEGREE;
    const int64_t ny = p->winds.grid.ny;
    if (axis == 0)
        return (stream_at(p, x, y) - stream_at(p, x, y + 1)) /
               (y == 0 || y == ny - 1 ? height / 2 : height);
    const double width = p->spacing * TW_DEGREE * sin(((double)y - 0.5) * height);
    return y == 0 || y == ny ? 0 : (stream_at(p, x + 1, y) - stream_at(p, x, y)) / width;
}

static double pole_field(const problem *p, int64_t x, int64_t y, int64_t level) {
    (void)level;
    const double angle = acos(cos(p->y[y] * TW_DEGREE) * cos((p->x[x] - 270) * TW_DEGREE));
    return angle < BELL_RADIUS ? (1 + cos(M_PI * angle / BELL_RADIUS)) / 2 : 0;
}

static void describe_pole(problem *p) {
    const int64_t nx = p->size, ny = nx / 2 + 1;
    p->spacing = 360 / (double)nx;
    for (int64_t at = 0; at < nx; at++)
        p->x[at] = (double)at * p->spacing, p->y[at] = 180 * (double)at / (double)(ny - 1) - 90;
    p->a[0] = 0, p->a[1] = 1e5;
    p->winds.grid = (tw_wind_grid){TW_GRID_LON_LAT, nx, ny, .levels = 1};
    p->given.setup.duration = TURN_SECONDS;
}

static const kind kinds[] = {
    [TW_REVOLVING_SPHERE] = {"sphere", "A sphere revolves once about the diagonal of a cube",
                             PUBLISHED_SIZE, describe_sphere, sphere_wind, sphere_field, true},
    [TW_OVER_THE_POLE] = {"pole", "A cosine bell goes once round the earth, over both poles", 144,
                          describe_pole, pole_wind, pole_field, false}};

const char *tw_case_name(int number) {
    return (size_t)number < sizeof kinds / sizeof *kinds ? kinds[number].name : NULL;
}

static tw_status read_winds(void *context, int64_t time, int64_t first_row, int64_t rows, double *u,
                            double *v) {
    (void)time;
    const problem *p = context;
    const tw_wind_grid *grid = &p->winds.grid;
    for (int axis = 0; axis < 2; axis++) {
        double *wind = axis ? v : u;
        for (int64_t level = 0; level < grid->levels; level++)
            for (int64_t y = first_row; y < first_row + rows + axis; y++)
                for (int64_t x = 0; x < grid->nx + !axis; x++)
                    *wind++ = p->kind->wind(p, axis, x, y, level);
    }
    return TW_OK;
}

tw_status tw_case_create(tw_case_kind number, int64_t size, tw_transport_case **created) {
    if (!created || !tw_case_name(number))
        return tw_fail(TW_BAD_INPUT, "there is no case %d, or no place for it", number);
    *created = NULL, size = size ? size : kinds[number].usual_size;
    if (size < LEAST_SIZE || size > MOST_SIZE)
        return tw_fail(TW_BAD_INPUT, "a case's size must be from %d to %d, not %lld", LEAST_SIZE,
                       MOST_SIZE, (long long)size);
    problem *p = tw_allocate(1, sizeof *p + (size + 3) * (size + 1) * sizeof(double));
    if (!p)
        return tw_fail_memory("the case");
    double *arrays = (double *)(p + 1);
    *p = (problem){.given = {kinds[number].title,
                             {.winds = &p->winds, .tracer_count = 1, .tracers = &p->tracer}},
                   .kind = &kinds[number],
                   .size = size,
                   .winds = {.time_count = 1,
                             .staggered = true,
                             .context = p,
                             .read = read_winds,
                             .name = kinds[number].name},
                   .x = arrays,
                   .y = arrays + size + 1,
                   .a = arrays + 2 * (size + 1),
                   .top_omega = arrays + 3 * (size + 1)};
    p->kind->describe(p);
    p->winds.grid.x = p->x, p->winds.grid.y = p->y, p->winds.grid.a = p->a;
    *created = &p->given;
    return TW_OK;
}

void tw_case_free(tw_transport_case *given) { tw_free(given); }

void tw_case_field(const tw_transport_case *given, int64_t level, double *plane) {
    const problem *p = (const problem *)given;
    for (int64_t y = 0; y < p->winds.grid.ny; y++)
        for (int64_t x = 0; x < p->winds.grid.nx; x++)
            *plane++ = p->kind->field(p, x, y, level);
}

tw_status tw_case_start(const tw_transport_case *given, tw_transport *run) {
    const tw_wind_grid *grid = &((const problem *)given)->winds.grid;
    double *plane = tw_allocate(grid->nx * grid->ny, sizeof *plane);
    tw_status status = plane ? TW_OK : tw_fail_memory("the case");
    for (int64_t level = 0; level < grid->levels && status == TW_OK; level++) {
        tw_case_field(given, level, plane);
        status = tw_transport_set(run, 0, level, plane);
    }
    tw_free(plane);
    return status;
}

tw_status tw_case_compare(const tw_transport_case *given, tw_transport *run,
                          tw_case_errors *errors) {
    const problem *p = (const problem *)given;
    const int64_t cells = p->winds.grid.nx * p->winds.grid.ny;
    double *areas = tw_allocate(3 * cells, sizeof *areas);
    if (!areas)
        return tw_fail_memory("the case");
    double *exact = areas + cells, *found = exact + cells, squares = 0, exact_squares = 0, area = 0;
    *errors = (tw_case_errors){.least = INFINITY, .most = -INFINITY};
    tw_status status = tw_transport_get(run, TW_CELL_AREA, 0, 0, areas);
    for (int64_t level = 0; level < p->winds.grid.levels && status == TW_OK; level++) {
        tw_case_field(given, level, exact);
        status = tw_transport_get(run, TW_MIXING_RATIO, 0, level, found);
        for (int64_t cell = 0; cell < cells && status == TW_OK; cell++) {
            errors->least = fmin(errors->least, found[cell]),
            errors->most = fmax(errors->most, found[cell]);
            squares += areas[cell] * (found[cell] - exact[cell]) * (found[cell] - exact[cell]);
            exact_squares += areas[cell] * exact[cell] * exact[cell], area += areas[cell];
        }
    }
    errors->l2 = p->kind->is_published ? sqrt(squares / area) / (PUBLISHED_STEPS * PUBLISHED_DT)
                                       : sqrt(squares / exact_squares);
    tw_free(areas);
    return status;
}
