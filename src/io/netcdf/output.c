#include "io/netcdf/output.h"

#include "base/arithmetic.h"
#include "base/memory.h"

static tw_status check_setup(const tw_transport_output_setup *setup) {
    if (!setup || !setup->path || !*setup->path || !setup->run || !setup->run->winds)
        return tw_fail(TW_BAD_INPUT, "an output needs a path, and a run's setup with its winds");
    const tw_transport_setup *run = setup->run;
    const tw_wind_grid *grid = &run->winds->grid;
    if (grid->nx < 1 || grid->ny < 1 || grid->levels < 1 || !grid->x || !grid->y || !grid->a ||
        run->tracer_count > TW_MAX_TRACERS || !tw_transport_scheme_name(run->scheme) ||
        (run->release_count > 0 && !run->releases))
        return tw_fail(TW_BAD_INPUT, "%s: the run's setup is not valid", setup->path);
    const tw_wind_grid *read = setup->files ? &tw_wind_files_winds(setup->files)->grid : grid;
    if (read->nx != grid->nx || read->ny != grid->ny || read->levels != grid->levels)
        return tw_fail(TW_BAD_INPUT, "%s: the run is not on the files' grid", setup->path);
    return TW_OK;
}

static tw_status continue_partial(tw_transport_output *output) {
    tw_status status = tw_cf_check_state(output);
    return status == TW_OK ? tw_cf_reopen(output) : status;
}

static tw_status open_as_follower(tw_transport_output *output) {
    if (!output->setup.resume || !tw_cf_has_partial(&output->place))
        return TW_OK;
    tw_status status = tw_cf_identify(&output->setup, &output->identity);
    return status == TW_OK ? continue_partial(output) : status;
}

static tw_status open_as_writer(tw_transport_output *output) {
    tw_status status = tw_cf_claim(&output->place, output->setup.resume);
    if (status == TW_OK)
        status = tw_cf_identify(&output->setup, &output->identity);
    if (status != TW_OK)
        return status;
    return output->place.stage == TW_CF_DRAFT ? tw_cf_create(output) : continue_partial(output);
}

tw_status tw_transport_output_open(const tw_transport_output_setup *setup,
                                   tw_transport_output **output) {
    *output = NULL;
    tw_status status = check_setup(setup);
    if (status != TW_OK)
        return status;
    tw_transport_output *opened = tw_allocate_zeroed(1, sizeof *opened);
    if (!opened)
        return tw_fail_memory("the output");
    opened->setup = *setup;
    opened->grid = &setup->run->winds->grid;
    opened->tracer_count = tw_max(setup->run->tracer_count, 1);
    opened->file = TW_CF_CLOSED;
    status = tw_cf_name_files(setup->path, &opened->place);
    if (status == TW_OK)
        status = tw_cf_prepare_planes(opened);
    if (status == TW_OK)
        status = setup->follower ? open_as_follower(opened) : open_as_writer(opened);
    if (status == TW_OK)
        *output = opened;
    else
        tw_transport_output_close(opened);
    return status;
}

tw_status tw_transport_output_resume(tw_transport_output *output, tw_transport *run) {
    return output->frames > 0 ? tw_cf_restore_state(output, run) : TW_OK;
}

static tw_status check_usable(const tw_transport_output *output) {
    if (output->has_begun_frame || output->place.stage == TW_CF_DONE)
        return tw_fail(TW_BAD_INPUT, "%s: this output has failed or is finished",
                       output->setup.path);
    return TW_OK;
}

tw_status tw_transport_output_append(tw_transport_output *output, tw_transport *run) {
    tw_status status = check_usable(output);
    if (status != TW_OK)
        return status;
    output->has_begun_frame = true;
    status = tw_cf_write_fields(output, run);
    if (status != TW_OK)
        return status;
    double seconds = output->setup.run->start + tw_transport_describe(run).time;
    tw_status shown = output->setup.follower ? TW_OK : tw_cf_show_frame(output, seconds);
    /* Also after a failure to write, because the other ranks make its collective calls. */
    status = tw_cf_save_state(output, run);
    if (shown != TW_OK)
        return shown;
    if (status == TW_OK && output->place.stage == TW_CF_DRAFT)
        status = tw_cf_promote_draft(&output->place);
    if (status == TW_OK) {
        output->frames++;
        output->has_begun_frame = false;
    }
    return status;
}

int64_t tw_transport_output_frames(const tw_transport_output *output) { return output->frames; }

tw_status tw_transport_output_read(tw_transport_output *output, int64_t frame,
                                   tw_transport_quantity quantity, int tracer, int64_t level,
                                   double *plane) {
    if (frame < 0 || frame >= output->frames || tracer < 0 || tracer >= output->tracer_count ||
        level < 0 || level >= output->grid->levels ||
        (quantity != TW_MIXING_RATIO && quantity != TW_AIR_MASS))
        return tw_fail(TW_BAD_INPUT, "%s has no such plane", output->setup.path);
    int variable = quantity == TW_AIR_MASS ? output->air_mass : output->tracers[tracer];
    return tw_cf_read_plane(output, frame, variable, level, plane);
}

const char *tw_transport_output_partial_path(const tw_transport_output *output) {
    return output->place.partial;
}

tw_status tw_transport_output_finish(tw_transport_output *output) {
    tw_status status = check_usable(output);
    if (status != TW_OK || output->setup.follower)
        return status;
    if (output->frames == 0)
        return tw_fail(TW_BAD_INPUT, "%s: an output needs at least one frame", output->setup.path);
    tw_cf_note(output, tw_cf_close(output));
    status = tw_cf_check_writing(output);
    return status == TW_OK ? tw_cf_promote_partial(&output->place) : status;
}

void tw_transport_output_close(tw_transport_output *output) {
    if (!output)
        return;
    (void)tw_cf_close(output);
    tw_cf_release(&output->place);
    tw_free(output->plain_order);
    tw_free(output->plane);
    tw_free(output->stored);
    tw_free(output->narrowed);
    tw_free(output->column_shares);
    tw_free(output);
}
