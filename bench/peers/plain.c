/* The stencil schemes and leapfrog transport as plain OpenMP loops. */
#include "stencil/plain.h"
#include "peers/serve.h"
#include "stencil/pattern.h"

#include <sys/mman.h>

/* On huge pages all arrays would otherwise start in the same cache set. */
enum { STAGGER_BYTES = 67 * 64 };

static const char *name;
static tw_scheme scheme;
static const double *table;
static int64_t array_bytes, steps;
static int threads;

/* They start from a pattern for each field, or else from whole arrays, one after another. */
static void load_fields(void) {
    const int64_t real_bytes = peer_is("precision", "single") ? sizeof(float) : sizeof(double);
    const int64_t points = scheme.size[0] * scheme.size[1] * (scheme.size[2] ? scheme.size[2] : 1);
    size_t bytes;
    char *start = peer_shared("start", &bytes);
    const char *levels = peer_text("levels");
    array_bytes = points * real_bytes;
    for (int field = 0, loaded = 0; levels[field]; field++)
        for (int level = 0; level < levels[field] - '0'; level++, loaded++) {
            const int shift = loaded * STAGGER_BYTES;
            char *array = (char *)peer_allocate(array_bytes + shift) + shift;
            if (peer_is("form", "patterns"))
                tw_repeat_pattern(array, start, field, 0, points, real_bytes);
            else
                memcpy(array, start + loaded * array_bytes, array_bytes);
            scheme.fields[field].levels[level] = array;
        }
    munmap(start, bytes);
}

static void run(void) { tw_plain_run(name, &scheme, table, steps, threads); }

static int64_t store(void) {
    size_t bytes;
    char *result = peer_shared("result", &bytes);
    for (int field = 0; field < (int64_t)bytes / array_bytes; field++)
        memcpy(result + field * array_bytes, scheme.fields[field].levels[0], array_bytes);
    munmap(result, bytes);
    return 0;
}

int main(int count, char **arguments) {
    (void)count;
    peer_start(arguments);
    name = peer_text("scheme");
    scheme = (tw_scheme){.size = {(int64_t)peer_number("nx"), (int64_t)peer_number("ny"),
                                  (int64_t)peer_number("nz")},
                         .boundaries = {peer_is("boundary", "periodic") ? TW_PERIODIC : TW_FIXED}};
    if (!tw_plain_has(name, scheme.boundaries[0]))
        peer_fail("this worker has no loop for %s; run scripts/install-peers again", name);
    steps = (int64_t)peer_number("steps");
    threads = (int)peer_number("threads");
    table = peer_copy("table");
    load_fields();
    peer_serve((peer_work){.version = "OpenMP loops, compiler " __VERSION__,
                           .run = run,
                           .store = store,
                           .next_command = peer_read_command});
}
