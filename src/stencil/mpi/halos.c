/* Each route is one message, with its planes from every array. Both ends copy through a buffer: the
 * sender computes over its planes while they travel, and strides are the user's. */
#include "stencil/mpi/halos.h"

#include "base/memory.h"
#include "stencil/mpi/messages.h"
#include "stencil/mpi/planes.h"
#include "stencil/mpi/routes.h"
#include "stencil/mpi/shares.h"

/* A poll takes well under a microsecond when there is nothing to do. */
static const double POLL_SECONDS = 20e-6;

typedef struct halos {
    tw_group group;
    tw_owner *owners;
    tw_route *routes;
    int64_t route_count;
    char *buffer; /* the routes' messages, one after another */
    tw_messages messages;
    /* Of the exchange under way. */
    int64_t depth;
    bool all;
    double next_poll;
} halos;

typedef void route_action(halos *h, const tw_stencil *plan, const tw_route *route, char *message,
                          int64_t bytes);

/* Every level, since a stage may add to its output or leave it as it was. */
static int arrays_to_send(const tw_stencil *plan, int number, bool all) {
    const tw_planned_field *field = &plan->fields[number];
    return field->strides[plan->partition.axis] && (all || field->written) ? field->level_count : 0;
}

static int64_t plane_bytes(const tw_stencil *plan, bool all) {
    int64_t bytes = 0;
    for (int field = 0; field < plan->field_count; field++) {
        const tw_planes plane = tw_planes_of(plan, field, 0, plan->partition.first, 1);
        bytes += arrays_to_send(plan, field, all) * tw_planes_bytes(&plane);
    }
    return bytes;
}

static void copy_route(const halos *h, const tw_stencil *plan, const tw_route *route,
                       char *message) {
    for (int field = 0; field < plan->field_count; field++) {
        for (int array = 0; array < arrays_to_send(plan, field, h->all); array++) {
            const tw_planes planes = tw_planes_of(plan, field, array, route->first, route->count);
            message = tw_planes_copy(&planes, route->outgoing ? TW_PACK : TW_UNPACK, message);
        }
    }
}

static void for_routes(halos *h, const tw_stencil *plan, bool outgoing, route_action *action) {
    const int64_t bytes = plane_bytes(plan, h->all);
    char *message = h->buffer;
    for (int64_t number = 0; number < h->route_count; number++) {
        const tw_route route = tw_route_within(h->routes[number], h->depth);
        if (route.count && route.outgoing == outgoing)
            action(h, plan, &route, message, route.count * bytes);
        message += route.count * bytes;
    }
}

static void start_route(halos *h, const tw_stencil *plan, const tw_route *route, char *message,
                        int64_t bytes) {
    if (route->outgoing)
        copy_route(h, plan, route, message);
    (route->outgoing ? tw_messages_send : tw_messages_receive)(&h->messages, route->peer, message,
                                                               bytes);
}

static void finish_route(halos *h, const tw_stencil *plan, const tw_route *route, char *message,
                         int64_t bytes) {
    (void)bytes;
    copy_route(h, plan, route, message);
}

/* Receives start first, so that MPI need not keep early messages aside. */
static void begin_exchange(void *context, const tw_stencil *plan, int64_t depth, bool all) {
    halos *h = context;
    h->depth = depth, h->all = all, h->next_poll = 0;
    for_routes(h, plan, false, start_route);
    for_routes(h, plan, true, start_route);
}

static void continue_exchange(void *context) {
    halos *h = context;
    if (!h->messages.pending || MPI_Wtime() < h->next_poll)
        return;
    tw_messages_poll(&h->messages);
    h->next_poll = MPI_Wtime() + POLL_SECONDS;
}

static void end_exchange(void *context, const tw_stencil *plan) {
    halos *h = context;
    tw_messages_wait(&h->messages);
    for_routes(h, plan, false, finish_route);
}

static tw_status prepare(void *context, const tw_stencil *plan, int64_t depth) {
    halos *h = context;
    h->route_count = tw_find_routes(plan, h->owners, h->group.rank, depth, NULL);
    if (!(h->routes = tw_allocate(h->route_count, sizeof *h->routes)))
        return tw_fail_memory("the routes of the halos");
    tw_find_routes(plan, h->owners, h->group.rank, depth, h->routes);
    int64_t planes = 0;
    for (int64_t number = 0; number < h->route_count; number++)
        planes += h->routes[number].count;
    const int64_t bytes = plane_bytes(plan, true);
    if (!(h->buffer = tw_allocate(planes, bytes)))
        return tw_fail_memory("the messages of the halos");
    return tw_messages_allocate(&h->messages, &h->group, h->route_count, planes * bytes);
}

static void agree(void *context, int64_t *values, int count) {
    tw_group_maximum(&((halos *)context)->group, values, count);
}

static tw_status agree_on_status(void *context, tw_status status) {
    return tw_group_status(&((halos *)context)->group, status);
}

static void release(void *context) {
    halos *h = context;
    tw_messages_free(&h->messages);
    tw_group_close(&h->group);
    tw_free(h->owners), tw_free(h->routes), tw_free(h->buffer), tw_free(h);
}

tw_status tw_halos_create(tw_group *group, tw_owner *owners, const tw_share *share,
                          tw_partition *p) {
    halos *h = tw_allocate(1, sizeof *h);
    const tw_status status = tw_group_status(group, h ? TW_OK : tw_fail_memory("the plan"));
    if (status != TW_OK || !h) {
        tw_free(h);
        return status;
    }
    *h = (halos){.group = *group, .owners = owners};
    *p = tw_partition_of(share, group->size);
    p->context = h, p->prepare = prepare, p->release = release;
    p->agree = agree, p->agree_on_status = agree_on_status;
    p->begin_exchange = begin_exchange, p->continue_exchange = continue_exchange;
    p->end_exchange = end_exchange;
    return TW_OK;
}
