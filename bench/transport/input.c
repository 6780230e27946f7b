#include "transport/input.h"

#include "harness/names.h"

/* The upper bounds keep all counts of bytes in range. */
enum { LEAST_SIDE = 8, MOST_SIDE = 100000, MOST_STEPS = 100000 };

const char *tw_flow_kind_name(tw_flow_kind kind) {
    return (const char *[]){"gyres", "sphere", "shapes", "global", "regional"}[kind];
}

static bool read_size(const char **rest, tw_transport_input *input) {
    if (!tw_name_skip(rest, "/") || !tw_name_count(rest, LEAST_SIDE, MOST_SIDE, &input->nx))
        return false;
    input->ny = input->nx;
    input->levels = input->kind == TW_SPHERE ? input->nx : 1;
    if (input->kind == TW_SPHERE || input->kind == TW_SHAPES)
        return true;
    return tw_name_skip(rest, "x") && tw_name_count(rest, LEAST_SIDE, MOST_SIDE, &input->ny) &&
           tw_name_skip(rest, "x") && tw_name_count(rest, 1, MOST_SIDE, &input->levels);
}

static bool read_scheme(const char **rest, tw_transport_scheme *scheme) {
    for (*scheme = 0; tw_transport_scheme_name(*scheme); ++*scheme)
        if (tw_name_skip(rest, tw_transport_scheme_name(*scheme)))
            return true;
    return false;
}

static bool read_suffix(const char **rest, tw_transport_input *input) {
    if (input->kind == TW_GLOBAL || input->kind == TW_REGIONAL)
        return read_scheme(rest, &input->scheme);
    if (input->kind == TW_SPHERE && tw_name_skip(rest, "published"))
        return input->published_step = true;
    if (input->kind == TW_GYRES && tw_name_skip(rest, "periodic"))
        return input->periodic = true;
    return input->kind == TW_GYRES && tw_name_skip(rest, "steps") &&
           tw_name_count(rest, 1, MOST_STEPS, &input->steps);
}

tw_status tw_transport_input_parse(const char *name, tw_transport_input *input) {
    *input = (tw_transport_input){.name = name};
    const char *rest = name;
    while (input->kind < TW_FLOW_KINDS && !tw_name_skip(&rest, tw_flow_kind_name(input->kind)))
        input->kind++;
    bool valid = input->kind < TW_FLOW_KINDS && read_size(&rest, input);
    while (valid && *rest)
        valid = tw_name_skip(&rest, "/") && read_suffix(&rest, input);
    if (!valid)
        return tw_fail(TW_BAD_INPUT,
                       "'%s' is not a wind file, nor an input like gyres/64x64x32, sphere/59, "
                       "shapes/100 or global/144x73x17, with sides from %d to %d",
                       name, LEAST_SIDE, MOST_SIDE);
    return TW_OK;
}
