#include "stencil/mpi/routes.h"

#include "base/arithmetic.h"

typedef struct search {
    const tw_stencil *plan;
    const tw_owner *owners;
    int rank;
    int64_t depth, found;
    tw_route *routes;
} search;

static const tw_owner *owner_of(const search *s, int64_t plane) {
    int low = 0, high = s->plan->partition.processes - 1;
    while (low < high) {
        const int middle = low + (high - low) / 2;
        if (s->owners[middle].end <= plane)
            low = middle + 1;
        else
            high = middle;
    }
    return &s->owners[low];
}

static void add(search *s, tw_route route, int64_t peer, bool outgoing, int64_t nearest) {
    route.peer = (int)peer, route.outgoing = outgoing;
    route.first = route.above ? nearest : nearest - route.count + 1;
    if (s->routes)
        s->routes[s->found] = route;
    s->found++;
}

/* Outwards through one halo, a share at a time, and round a periodic axis as often as it takes. */
static void walk_halo(search *s, const tw_owner *receiver, bool above) {
    const int axis = s->plan->partition.axis;
    const int64_t size = s->plan->size[axis];
    for (tw_route r = {.above = above}; r.distance < s->depth; r.distance += r.count) {
        const int64_t plane = above ? receiver->end + r.distance : receiver->first - 1 - r.distance,
                      source = (plane % size + size) % size;
        if (source != plane && !tw_wraps(s->plan, axis))
            return;
        const tw_owner *sender = owner_of(s, source);
        r.count = tw_min(s->depth - r.distance,
                         above ? sender->end - source : source - sender->first + 1);
        if (receiver->rank == s->rank)
            add(s, r, sender->rank, false, plane);
        if (sender->rank == s->rank)
            add(s, r, receiver->rank, true, source);
    }
}

int64_t tw_find_routes(const tw_stencil *plan, const tw_owner *owners, int rank, int64_t depth,
                       tw_route *routes) {
    search s = {plan, owners, rank, depth, 0, routes};
    for (int at = 0; at < plan->partition.processes; at++)
        walk_halo(&s, &owners[at], false), walk_halo(&s, &owners[at], true);
    return s.found;
}

tw_route tw_route_within(tw_route route, int64_t depth) {
    const int64_t count = tw_clamp(depth - route.distance, 0, route.count);
    route.first += route.above ? 0 : route.count - count;
    route.count = count;
    return route;
}
