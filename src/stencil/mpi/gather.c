/* Moving a field between the shares and one whole array. It goes in slabs of planes, so that no
 * rank needs room for a second copy of its share. */
#include "base/arithmetic.h"
#include "base/memory.h"
#include "stencil/mpi/messages.h"
#include "stencil/mpi/owners.h"
#include "stencil/mpi/planes.h"
#include "stencil/mpi/sameness.h"
#include "stencil/mpi/shares.h"

enum { SLAB_BYTES = 1 << 20 };

typedef struct move {
    int field, level, root;
    bool to_root;
    char *whole;
    tw_group group;
    tw_owner *owners;
    tw_stencil layout; /* a plan only as far as the sizes and strides */
    int64_t slab_planes;
    char *buffer;
    tw_messages messages;
} move;

static tw_planes planes_in_share(const move *m, int64_t first, int64_t count) {
    return tw_planes_of(&m->layout, m->field, m->level, first, count);
}

static tw_planes planes_in_whole(const move *m, int64_t first, int64_t count) {
    const int shared = m->layout.partition.axis;
    tw_planes planes = planes_in_share(m, m->layout.partition.first, m->layout.size[shared]);
    int64_t below = 1;
    TW_EACH_AXIS(axis) planes.strides[axis] = below, below *= planes.sizes[axis];
    planes.start = m->whole + first * planes.strides[shared] * planes.real_bytes;
    planes.sizes[shared] = count;
    return planes;
}

static tw_status check_request(const move *m) {
    const tw_stencil *layout = &m->layout;
    if (m->field < 0 || m->field >= layout->field_count || m->level < 0 ||
        m->level >= layout->fields[m->field].level_count)
        return tw_fail(TW_BAD_INPUT, "the scheme has no levels[%d] of field %d", m->level,
                       m->field);
    if (!layout->fields[m->field].strides[layout->partition.axis])
        return tw_fail(TW_BAD_INPUT, "field %d does not vary along %c, so each rank has all of it",
                       m->field, TW_AXIS_NAME(layout->partition.axis));
    if (m->root < 0 || m->root >= m->group.size)
        return tw_fail(TW_BAD_INPUT, "there is no rank %d to be the root", m->root);
    return m->whole || m->group.rank != m->root ? TW_OK : tw_fail(TW_BAD_INPUT, "whole is null");
}

static tw_status prepare(move *m, const tw_scheme *scheme, const tw_share *share) {
    m->layout.scheme = (tw_scheme *)scheme;
    m->layout.partition = tw_partition_of(share, m->group.size);
    tw_status status = tw_check_scheme(&m->layout);
    if (status != TW_OK || (status = check_request(m)) != TW_OK)
        return status;
    const tw_planes plane = planes_in_share(m, share->first, 1);
    const int64_t bytes = tw_planes_bytes(&plane);
    m->slab_planes = tw_divide_up(SLAB_BYTES, bytes);
    if (!(m->buffer = tw_allocate(m->slab_planes, bytes)))
        return tw_fail_memory("a slab of the field");
    return tw_messages_allocate(&m->messages, &m->group, 1, m->slab_planes * bytes);
}

/* The root's own slabs are packed and unpacked with no message between. */
static void move_slab(move *m, int owner, int64_t first, int64_t count) {
    const int rank = m->group.rank, from = m->to_root ? owner : m->root,
              to = m->to_root ? m->root : owner;
    if (rank == from) {
        const tw_planes source = (m->to_root ? planes_in_share : planes_in_whole)(m, first, count);
        tw_planes_copy(&source, TW_PACK, m->buffer);
        tw_messages_send(&m->messages, to, m->buffer, from == to ? 0 : tw_planes_bytes(&source));
        tw_messages_wait(&m->messages);
    }
    if (rank == to) {
        const tw_planes place = (m->to_root ? planes_in_whole : planes_in_share)(m, first, count);
        tw_messages_receive(&m->messages, from, m->buffer,
                            from == to ? 0 : tw_planes_bytes(&place));
        tw_messages_wait(&m->messages);
        tw_planes_copy(&place, TW_UNPACK, m->buffer);
    }
}

static tw_status move_slabs(move *m) {
    for (const tw_owner *owner = m->owners; owner < m->owners + m->group.size; owner++)
        for (int64_t first = owner->first; first < owner->end; first += m->slab_planes)
            move_slab(m, (int)owner->rank, first, tw_min(m->slab_planes, owner->end - first));
    return tw_group_status(&m->group, TW_OK);
}

static tw_status move_field(move *m, const tw_scheme *scheme, const tw_share *share) {
    tw_status status = tw_group_open(&m->group, share);
    if (status != TW_OK)
        return status;
    const tw_fact facts[TW_MOST_FACTS] = {{"whether to gather or scatter", m->to_root},
                                          {"the field", m->field},
                                          {"the level", m->level},
                                          {"the root", m->root}};
    status = tw_find_owners(&m->group, scheme, share, &m->owners);
    if (status == TW_OK)
        status = tw_check_same_facts(&m->group, facts);
    if (status == TW_OK)
        status = tw_group_status(&m->group, prepare(m, scheme, share));
    if (status == TW_OK)
        status = move_slabs(m);
    tw_messages_free(&m->messages);
    tw_free(m->buffer), tw_free(m->owners);
    tw_group_close(&m->group);
    return status;
}

tw_status tw_mpi_gather(const tw_scheme *scheme, const tw_share *share, int field, int level,
                        int root, void *whole) {
    move m = {field, level, root, .to_root = true, .whole = whole};
    return move_field(&m, scheme, share);
}

tw_status tw_mpi_scatter(const tw_scheme *scheme, const tw_share *share, int field, int level,
                         int root, const void *whole) {
    move m = {field, level, root, .to_root = false, .whole = (char *)whole};
    return move_field(&m, scheme, share);
}
