#include "peers/dense.h"

#include <string.h>
#include <sys/mman.h>

/* Beyond this, a library's start-up is lost in the time of its first run. */
static const double most_warm_up_operations = 1e10;

tw_call peer_call;

static void copy_shared(const char *name, void *copy, size_t expected_bytes) {
    size_t bytes;
    void *shared = peer_shared(name, &bytes);
    if (bytes != expected_bytes)
        peer_fail("this worker is from another version; run scripts/install-peers again");
    memcpy(copy, shared, bytes);
    munmap(shared, bytes);
}

void peer_load_call(void) {
    tw_shape shape;
    copy_shared("shape", &shape, sizeof shape);
    peer_call = tw_call_lay_out(&shape);
    peer_call.memory = peer_allocate(peer_call.bytes);
    copy_shared("inputs", peer_call.memory, peer_call.input_bytes);
    tw_call_reset(&peer_call);
}

static int64_t store(void) {
    peer_store_result(peer_call.memory + peer_call.pivots);
    return 0;
}

void peer_serve_call(const char *version, double (*time)(int64_t runs)) {
    if (tw_shape_operations(&peer_call.shape) <= most_warm_up_operations) {
        time(1);
        tw_call_reset(&peer_call);
    }
    peer_serve((peer_work){
        .version = version, .store = store, .next_command = peer_read_command, .time = time});
}
