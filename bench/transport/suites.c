/* Tracer transport: the inputs and the goals. */
#include "transport/suites.h"

#include "base/memory.h"
#include "base/random.h"
#include "stencil/rivals.h"
#include "transport/cases.h"
#include "transport/winds.h"

typedef struct family {
    const char *const *listed; /* ends with a null pointer */
    double drawn_cells;        /* of one more grid of gyres, roughly; 0 for none */
    bool (*takes)(const tw_transport_input *input);
    tw_status (*run)(tw_board *board, const tw_transport_input *input, const char *const *groups);
} family;

/* clang-format off */
static const char *const large_inputs[] = {
    "gyres/256x256x32", "gyres/512x512x32", "gyres/1024x1024x32", "gyres/601x389x37",
    "gyres/720x361x26/periodic", NULL};

static const char *const cached_inputs[] = {
    "gyres/64x64x32", "gyres/101x46x26", "gyres/144x73x17/periodic", NULL};

static const char *const turning_inputs[] = {
    "sphere/59", "sphere/59/published", "sphere/91", "shapes/100", "shapes/401", NULL};

static const char *const day_inputs[] = {
    "global/360x181x37", "global/360x181x37/leapfrog", "regional/241x161x37",
    "regional/241x161x37/leapfrog", NULL};
/* clang-format on */

static tw_status visit(tw_board *board, const family *f, const char *name, const char *origin,
                       int position) {
    tw_transport_input input;
    const tw_status status = tw_transport_input_parse(name, &input);
    if (status != TW_OK)
        return status;
    const char *groups[] = {origin, tw_half_of(position), NULL}, *only = board->settings->only;
    const bool selected = tw_is_selected(only, name) ||
                          tw_is_selected(only, tw_flow_kind_name(input.kind)) ||
                          tw_is_selected(only, groups[0]) || tw_is_selected(only, groups[1]);
    return selected ? f->run(board, &input, groups) : TW_OK;
}

/* With 17 to 60 levels, and sides that differ by up to a factor of 2. */
static tw_text draw_gyres(uint64_t seed, double cells) {
    uint64_t state = tw_mix(seed) + (uint64_t)cells;
    const int levels = 17 + (int)tw_random_below(&state, 44);
    const double shape = 1 + tw_random_unit(&state), ny = sqrt(cells / levels / shape);
    return tw_text_of("gyres/%.0fx%.0fx%d", ny * shape, ny, levels);
}

static tw_status visit_own(tw_board *board, const family *f) {
    tw_status status = TW_OK;
    int position = 0;
    for (; f->listed[position] && status == TW_OK; position++)
        status = visit(board, f, f->listed[position], "listed", position);
    if (status != TW_OK || f->drawn_cells == 0)
        return status;
    const tw_text drawn = draw_gyres(board->settings->seed, f->drawn_cells);
    return visit(board, f, drawn.text, "drawn", position);
}

/* A misspelt input is refused before any time is spent on those ahead of it. */
static tw_status visit_given(tw_board *board, const family *f) {
    const tw_settings *settings = board->settings;
    tw_status status = TW_OK;
    tw_transport_input input;
    for (int i = 0; i < settings->operand_count && status == TW_OK; i++)
        status = tw_transport_input_parse(settings->operands[i], &input);
    for (int i = 0; i < settings->operand_count && status == TW_OK; i++) {
        (void)tw_transport_input_parse(settings->operands[i], &input);
        if (f->takes(&input))
            status = visit(board, f, input.name, "given", i);
    }
    return status;
}

static tw_status run_family(tw_board *board, const family *f) {
    const bool any_given = board->settings->operand_count || board->settings->tuning;
    return any_given ? visit_given(board, f) : visit_own(board, f);
}

static bool is_large(const tw_transport_input *input) {
    return input->kind == TW_GYRES && !tw_fits_in_cache(tw_leapfrog_bytes(input));
}

static bool is_cached(const tw_transport_input *input) {
    return input->kind == TW_GYRES && !is_large(input);
}

static bool is_turning(const tw_transport_input *input) {
    return input->kind == TW_SPHERE || input->kind == TW_SHAPES;
}

static bool is_weather(const tw_transport_input *input) {
    return input->kind == TW_GLOBAL || input->kind == TW_REGIONAL;
}

static tw_status run_large(tw_board *board) {
    return run_family(board, &(family){large_inputs, 8e6, is_large, tw_run_leapfrog});
}

static tw_status run_cached(tw_board *board) {
    return run_family(board, &(family){cached_inputs, 1e5, is_cached, tw_run_leapfrog});
}

static tw_status run_default(tw_board *board) {
    return run_family(board, &(family){turning_inputs, 0, is_turning, tw_run_turn});
}

static tw_status run_weather(tw_board *board, const tw_transport_input *input,
                             const char *const *groups) {
    tw_winds *winds = tw_weather_create(input);
    const tw_status status = winds ? tw_run_day(board, input->name, winds, input->scheme, groups)
                                   : tw_fail_memory(input->name);
    tw_free(winds);
    return status;
}

static tw_status run_files(tw_board *board, const tw_winds *winds, tw_transport_scheme scheme) {
    const tw_text name = tw_text_of("files/%s", tw_transport_scheme_name(scheme));
    const char *groups[] = {"files", NULL}, *only = board->settings->only;
    if (!winds || !(tw_is_selected(only, name.text) || tw_is_selected(only, groups[0])))
        return TW_OK;
    return tw_run_day(board, name.text, winds, scheme, groups);
}

static tw_status run_day(tw_board *board) {
    tw_status status = run_family(board, &(family){day_inputs, 0, is_weather, run_weather});
    if (status == TW_OK)
        status = run_files(board, board->settings->tuning, TW_PPM);
    return status == TW_OK ? run_files(board, board->settings->tuning, TW_LEAPFROG) : status;
}

static tw_text format_error(double error) { return tw_text_of("%.3g", error); }

/* clang-format off */
#define LEAPFROG_FIGURES(plain, devito, least)                                                     \
    (const tw_figure[]){                                                                           \
        {"cells_per_second", "Gcells/s", .format = tw_format_billions},                            \
        {"plain_ratio", "vs plain", tw_format_ratio, .target = (plain), .floor = (least)},         \
        {"devito_ratio", "vs devito", tw_format_ratio, .target = (devito), .floor = (least)},      \
        {0}}
/* clang-format on */

static const tw_suite leapfrog = {
    .name = "leapfrog",
    .title = "Leapfrog transport on grids beyond the cache",
    .figures = LEAPFROG_FIGURES(3, 2, 1),
    .run = run_large,
};

static const tw_suite cached = {
    .name = "cached",
    .title = "Leapfrog transport on grids in the cache",
    .target = 1,
    .floor = 1,
    .figures = LEAPFROG_FIGURES(0, 0, 0),
    .run = run_cached,
};

static const tw_figure error_figures[] = {
    {"error", "error", .format = format_error},
    {"peer_error", "peer's", .format = format_error},
    {"least_peer_error", "peer's least", .format = format_error},
    {"error_ratio", "accuracy", tw_format_ratio, .target = 1, .floor = 1, .ignores_threads = true},
    {0}};

static const tw_suite default_scheme = {
    .name = "default",
    .title = "The default scheme, for one turn of a field (steps in brackets)",
    .target = 4,
    .figures = error_figures,
    .run = run_default,
};

static const tw_figure phase_figures[] = {
    {"reading_seconds", "reading", .format = tw_text_seconds},
    {"preparing_seconds", "fluxes", .format = tw_text_seconds},
    {"stepping_seconds", "stepping", .format = tw_text_seconds},
    {"cells_per_second", "Gcells/s", .format = tw_format_billions},
    {"overhead", "not stepping", tw_text_percent, .target = 0.5, .lower_is_better = true},
    {0}};

static const tw_suite day = {
    .name = "day",
    .title = "A whole run of up to 24 hours (steps in brackets)",
    .figures = phase_figures,
    .run = run_day,
};

static const tw_suite *const suites[] = {&leapfrog, &cached, &default_scheme, &day, NULL};
static const char *const peers[] = {"plain", "devito", "pympdata", NULL};

const tw_benchmark tw_transport_benchmark = {"transport", suites, peers};
