#include "io/netcdf/output.h"

#include <stdio.h>
#include <string.h>

static const char AIR_MASS[] = "air_mass", CELL_AREA[] = "cell_area";

tw_words tw_cf_tracer_name(const tw_transport_output *output, int tracer) {
    tw_words name = {"tracer"};
    if (output->setup.names)
        (void)snprintf(name.text, sizeof name.text, "%s", output->setup.names[tracer]);
    else if (output->tracer_count > 1)
        (void)snprintf(name.text, sizeof name.text, "tracer%d", tracer + 1);
    return name;
}

void tw_cf_put_text(tw_transport_output *output, int variable, const char *name, const char *text) {
    if (text && *text)
        tw_cf_note(output, nc_put_att_text(output->file, variable, name, strlen(text), text));
}

static void describe_file(tw_transport_output *output) {
    char source[64];
    (void)snprintf(source, sizeof source, "Tilewright " TW_VERSION ", %s scheme",
                   tw_transport_scheme_name(output->setup.run->scheme));
    tw_cf_put_text(output, NC_GLOBAL, "Conventions", "CF-1.8");
    tw_cf_put_text(output, NC_GLOBAL, "title", "Tracer transport");
    tw_cf_put_text(output, NC_GLOBAL, "source", source);
    tw_cf_put_text(output, NC_GLOBAL, "history", output->setup.history);
}

static void define_areas(tw_transport_output *output) {
    tw_cf_note(output, nc_def_var(output->file, CELL_AREA, NC_DOUBLE, 2,
                                  &output->dimensions[TW_CF_Y], &output->cell_area));
    tw_cf_put_text(output, output->cell_area, "standard_name", "cell_area");
    tw_cf_put_text(output, output->cell_area, "units", "m2");
}

static int define_field(tw_transport_output *output, const char *name, const char *meaning,
                        const char *units) {
    int variable = 0;
    tw_cf_note(output, nc_def_var(output->file, name, tw_cf_real_type(output), TW_CF_RANK,
                                  output->dimensions, &variable));
    tw_cf_put_text(output, variable, "long_name", meaning);
    tw_cf_put_text(output, variable, "units", units);
    tw_cf_put_text(output, variable, "cell_measures", "area: cell_area");
    tw_cf_locate(output, variable);
    return variable;
}

static bool is_taken(const tw_transport_output *output, const char *name) {
    return strcmp(name, AIR_MASS) == 0 || nc_inq_varid(output->file, name, &(int){0}) == NC_NOERR ||
           nc_inq_dimid(output->file, name, &(int){0}) == NC_NOERR;
}

tw_status tw_cf_define_variables(tw_transport_output *output) {
    describe_file(output);
    define_areas(output);
    for (int tracer = 0; tracer < output->tracer_count; tracer++) {
        tw_words name = tw_cf_tracer_name(output, tracer);
        if (is_taken(output, name.text))
            return tw_fail(TW_BAD_INPUT, "%s: the name '%s' is taken; give the tracer another",
                           output->setup.path, name.text);
        char meaning[sizeof name + 32];
        (void)snprintf(meaning, sizeof meaning, "mass mixing ratio of %s", name.text);
        output->tracers[tracer] = define_field(output, name.text, meaning, "kg kg-1");
    }
    output->air_mass = define_field(output, AIR_MASS, "mass of the air in the cell", "kg");
    return TW_OK;
}

static int find_field(tw_transport_output *output, const char *name) {
    int variable = 0, rank = 0;
    tw_cf_note(output, nc_inq_varid(output->file, name, &variable));
    tw_cf_note(output, nc_inq_varndims(output->file, variable, &rank));
    tw_cf_note(output, rank == TW_CF_RANK ? NC_NOERR : NC_ENOTVAR);
    return variable;
}

void tw_cf_find_variables(tw_transport_output *output) {
    tw_words time_name = {""};
    size_t frames = 0;
    int *time = &output->dimensions[TW_CF_TIME];
    tw_cf_note(output, nc_inq_unlimdim(output->file, time));
    tw_cf_note(output, nc_inq_dim(output->file, *time, time_name.text, &frames));
    tw_cf_note(output, nc_inq_varid(output->file, time_name.text, &output->time));
    output->visible_frames = frames;
    output->air_mass = find_field(output, AIR_MASS);
    for (int tracer = 0; tracer < output->tracer_count; tracer++)
        output->tracers[tracer] = find_field(output, tw_cf_tracer_name(output, tracer).text);
}
