/* The state file, in the machine's own byte order: a head, the run's bookmark, for leapfrog the
 * planes of the step before, and a digest of them all. It is replaced after each frame. Keeping it
 * apart leaves nothing in the finished output that only resuming needs. */
#include "io/netcdf/output.h"

#include "base/memory.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

typedef struct state_head {
    tw_cf_identity identity;
    int64_t frames, bookmark_length;
    uint64_t checksum;
} state_head;

/* Without a stream nothing is written, as on a follower. */
typedef struct state_file {
    tw_transport_output *output;
    FILE *stream;
    uint64_t digest;
    int cause; /* errno of the first failure to write */
    long first_plane;
} state_file;

static int64_t earlier_planes(const tw_transport_output *output) {
    bool is_leapfrog = output->setup.run->scheme == TW_LEAPFROG;
    return is_leapfrog ? output->tracer_count * output->grid->levels : 0;
}

static size_t plane_bytes(const tw_transport_output *output) {
    return tw_cf_plane_cells(output) * sizeof(double);
}

static void put(state_file *state, const void *data, size_t bytes) {
    if (!state->stream || state->cause)
        return;
    if (fwrite(data, 1, bytes, state->stream) != bytes)
        state->cause = errno;
    state->digest = tw_cf_digest(state->digest, data, bytes);
}

static bool get(state_file *state, void *data, size_t bytes) {
    if (fread(data, 1, bytes, state->stream) != bytes)
        return false;
    state->digest = tw_cf_digest(state->digest, data, bytes);
    return true;
}

static tw_status put_content(state_file *state, tw_transport *run) {
    tw_transport_output *output = state->output;
    state_head head = {output->identity, output->frames + 1, tw_transport_bookmark_length(run),
                       output->checksum};
    double *bookmark = tw_allocate_zeroed(head.bookmark_length, sizeof *bookmark);
    if (!bookmark)
        return tw_fail_memory("the bookmark");
    tw_status status = tw_transport_bookmark(run, bookmark);
    put(state, &head, sizeof head);
    for (int64_t i = 0; i < head.bookmark_length; i++)
        put(state, &bookmark[i], sizeof *bookmark);
    tw_free(bookmark);
    int64_t levels = output->grid->levels;
    for (int64_t i = 0; i < earlier_planes(output) && status == TW_OK; i++) {
        status = tw_transport_get(run, TW_EARLIER_RATIO, i / levels, i % levels, output->plane);
        put(state, output->plane, plane_bytes(output));
    }
    put(state, &(uint64_t){state->digest}, sizeof state->digest);
    return status;
}

tw_status tw_cf_save_state(tw_transport_output *output, tw_transport *run) {
    const tw_cf_place *place = &output->place;
    state_file state = {.output = output};
    if (output->setup.follower || output->code != NC_NOERR)
        return put_content(&state, run);
    (void)unlink(place->state_draft);
    state.stream = fopen(place->state_draft, "wxe");
    state.cause = state.stream ? 0 : errno;
    tw_status status = put_content(&state, run);
    if (state.stream && fclose(state.stream) != 0 && !state.cause)
        state.cause = errno;
    if (status == TW_OK && !state.cause && rename(place->state_draft, place->state) == 0)
        return TW_OK;
    errno = state.cause ? state.cause : errno;
    if (status == TW_OK)
        status = tw_cf_fail_writing(place->state);
    (void)unlink(place->state_draft);
    return status;
}

static tw_status refuse_state(const tw_transport_output *output, const char *problem) {
    tw_set_error("%s: %s", output->place.state, problem);
    return tw_cf_refuse_resuming(&output->place, tw_last_error());
}

static tw_status refuse_damaged(const tw_transport_output *output) {
    return refuse_state(output, "it is damaged");
}

static tw_status open_state(state_file *state, state_head *head) {
    state->stream = fopen(state->output->place.state, "re");
    if (!state->stream)
        return refuse_state(state->output, strerror(errno));
    return get(state, head, sizeof *head) ? TW_OK : refuse_damaged(state->output);
}

static bool rest_is_whole(state_file *state, const state_head *head) {
    bool whole = true;
    for (int64_t i = 0; i < head->bookmark_length && whole; i++)
        whole = get(state, &(double){0}, sizeof(double));
    for (int64_t i = 0; i < earlier_planes(state->output) && whole; i++)
        whole = get(state, state->output->plane, plane_bytes(state->output));
    uint64_t expected = state->digest, found;
    return whole && get(state, &found, sizeof found) && found == expected;
}

static tw_status check_identity(const tw_transport_output *output, const state_head *head) {
    const char *difference = tw_cf_difference(&head->identity, &output->identity);
    if (!difference)
        return TW_OK;
    tw_set_error("it was begun with %s; see its attribute 'history'", difference);
    return tw_cf_refuse_resuming(&output->place, tw_last_error());
}

tw_status tw_cf_check_state(tw_transport_output *output) {
    state_file state = {.output = output};
    state_head head = {0};
    tw_status status = open_state(&state, &head);
    if (status == TW_OK)
        status = check_identity(output, &head);
    if (status == TW_OK && !rest_is_whole(&state, &head))
        status = refuse_damaged(output);
    if (state.stream)
        (void)fclose(state.stream);
    output->frames = head.frames;
    output->checksum = head.checksum;
    return status;
}

static tw_status read_plane(void *context, tw_transport_quantity quantity, int tracer,
                            int64_t level, double *plane) {
    state_file *state = context;
    tw_transport_output *output = state->output;
    if (quantity != TW_EARLIER_RATIO)
        return tw_transport_output_read(output, output->frames - 1, quantity, tracer, level, plane);
    long offset =
        state->first_plane + (tracer * output->grid->levels + level) * plane_bytes(output);
    if (fseek(state->stream, offset, SEEK_SET) != 0 || !get(state, plane, plane_bytes(output)))
        return refuse_damaged(output);
    return TW_OK;
}

tw_status tw_cf_restore_state(tw_transport_output *output, tw_transport *run) {
    int64_t length = tw_transport_bookmark_length(run);
    state_head head = {0};
    state_file state = {.output = output, .first_plane = sizeof head + length * sizeof(double)};
    double *bookmark = tw_allocate(length, sizeof *bookmark);
    tw_status status = bookmark ? open_state(&state, &head) : tw_fail_memory("the bookmark");
    if (status == TW_OK &&
        (head.bookmark_length != length || !get(&state, bookmark, length * sizeof *bookmark)))
        status = refuse_damaged(output);
    if (status == TW_OK)
        status = tw_transport_resume(run, bookmark, read_plane, &state);
    if (state.stream)
        (void)fclose(state.stream);
    tw_free(bookmark);
    return status;
}
