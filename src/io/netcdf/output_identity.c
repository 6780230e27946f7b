#include "io/netcdf/output_identity.h"

#include "base/arithmetic.h"
#include "base/memory.h"
#include "base/random.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    VERSION,
    INPUTS,
    GRID,
    START,
    LENGTH,
    STEP,
    SCHEME,
    PRECISION,
    TRACERS,
    RELEASES,
    INTERVAL,
    OTHERS
};

static const char *const differences[TW_CF_ASPECTS] = {
    [VERSION] = "another version of Tilewright",
    [INPUTS] = "other input files",
    [GRID] = "winds on another grid or at other times",
    [START] = "another start",
    [LENGTH] = "another length",
    [STEP] = "another time step",
    [SCHEME] = "another scheme or filter",
    [PRECISION] = "another precision",
    [TRACERS] = "other tracers",
    [RELEASES] = "other releases",
    [INTERVAL] = "another interval between frames",
    [OTHERS] = "other options for reading the input",
};

/* Inputs may be far larger than the part that a run reads, so large ones are only sampled. */
enum { SAMPLE_BYTES = 1 << 16, SAMPLES_IN_ALL = 1024, LEAST_SAMPLES_A_FILE = 4 };

uint64_t tw_cf_digest(uint64_t digest, const void *data, size_t bytes) {
    const char *next = data;
    /* Words are mixed apart and then added, so that none waits for the one before. */
    uint64_t sum = 0, word = 0, key = tw_mix(digest + bytes);
    for (; bytes >= sizeof word; bytes -= sizeof word, next += sizeof word) {
        memcpy(&word, next, sizeof word);
        sum += tw_mix(word ^ key++);
    }
    word = 0;
    if (bytes > 0)
        memcpy(&word, next, bytes);
    return sum + tw_mix(word ^ key);
}

static void add_numbers(uint64_t *digest, const double *numbers, int64_t count) {
    *digest = tw_cf_digest(*digest, numbers, numbers ? count * sizeof *numbers : 0);
}

#define ADD(digest, ...)                                                                           \
    add_numbers(digest, (double[]){__VA_ARGS__}, sizeof((double[]){__VA_ARGS__}) / sizeof(double))

static void add_text(uint64_t *digest, const char *text) {
    *digest = tw_cf_digest(*digest, text, text ? strlen(text) : 0);
}

static bool sample_file(int descriptor, int64_t samples, char *buffer, uint64_t *digest) {
    struct stat file;
    if (fstat(descriptor, &file) != 0)
        return false;
    ADD(digest, (double)file.st_size);
    int64_t stride = tw_max(SAMPLE_BYTES, file.st_size / samples);
    for (int64_t offset = 0; offset < file.st_size; offset += stride) {
        ssize_t bytes = pread(descriptor, buffer, SAMPLE_BYTES, offset);
        if (bytes < 0)
            return false;
        *digest = tw_cf_digest(*digest, buffer, bytes);
    }
    return true;
}

static tw_status add_file(uint64_t *sum, const char *path, int64_t samples, char *buffer) {
    uint64_t digest = 0;
    /* Opening a pipe would otherwise wait for a writer. */
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    tw_status status = descriptor >= 0 && sample_file(descriptor, samples, buffer, &digest)
                           ? TW_OK
                           : tw_fail(TW_IO_ERROR, "%s: %s", path, strerror(errno));
    if (descriptor >= 0)
        (void)close(descriptor);
    *sum += digest;
    return status;
}

static tw_status add_inputs(uint64_t *sum, const char *const *paths, int64_t count) {
    char *buffer = tw_allocate(SAMPLE_BYTES, 1);
    tw_status status = buffer ? TW_OK : tw_fail_memory("reading the input");
    for (int64_t i = 0; i < count && status == TW_OK; i++)
        status =
            add_file(sum, paths[i], tw_max(LEAST_SAMPLES_A_FILE, SAMPLES_IN_ALL / count), buffer);
    tw_free(buffer);
    return status;
}

static void add_winds(uint64_t *digest, const tw_winds *winds) {
    const tw_wind_grid *grid = &winds->grid;
    bool curved = grid->kind == TW_GRID_CURVED;
    ADD(digest, grid->kind, grid->periodic, grid->open_top, grid->open_bottom);
    add_numbers(digest, grid->x, curved ? grid->nx * grid->ny : grid->nx);
    add_numbers(digest, grid->y, curved ? grid->nx * grid->ny : grid->ny);
    add_numbers(digest, grid->a, grid->levels + 1);
    add_numbers(digest, grid->b, grid->levels + 1);
    add_numbers(digest, winds->times, winds->time_count);
}

static void add_tracers(uint64_t *digest, const tw_transport_setup *run, const char *const *names) {
    for (int i = 0; i < tw_max(run->tracer_count, 1); i++) {
        tw_tracer tracer = run->tracers && run->tracer_count ? run->tracers[i] : (tw_tracer){0};
        ADD(digest, tracer.initial, tracer.inflow, tracer.zero_gradient, tracer.half_life);
        add_text(digest, names ? names[i] : NULL);
    }
}

tw_status tw_cf_identify(const tw_transport_output_setup *setup, tw_cf_identity *identity) {
    const tw_transport_setup *run = setup->run;
    *identity = (tw_cf_identity){0};
    uint64_t *digests = identity->digests;
    add_text(&digests[VERSION], TW_VERSION);
    add_winds(&digests[GRID], run->winds);
    ADD(&digests[START], run->start);
    ADD(&digests[LENGTH], run->duration, (double)run->steps);
    ADD(&digests[STEP], run->dt);
    ADD(&digests[SCHEME], run->scheme, run->filter);
    ADD(&digests[PRECISION], run->precision);
    add_tracers(&digests[TRACERS], run, setup->names);
    for (int64_t i = 0; i < run->release_count; i++) {
        const tw_release *r = &run->releases[i];
        ADD(&digests[RELEASES], r->tracer, r->x, r->y, r->pressure, r->amount, r->start,
            r->duration);
    }
    ADD(&digests[INTERVAL], setup->interval);
    add_text(&digests[OTHERS], setup->other_settings);
    return add_inputs(&digests[INPUTS], setup->inputs, setup->input_count);
}

const char *tw_cf_difference(const tw_cf_identity *a, const tw_cf_identity *b) {
    for (int aspect = 0; aspect < TW_CF_ASPECTS; aspect++)
        if (a->digests[aspect] != b->digests[aspect])
            return differences[aspect];
    return NULL;
}
