#include "matrices/mesh.h"

#include "base/arithmetic.h"
#include "base/memory.h"
#include "matrices/families.h"

#include <math.h>

static const double nodes_per_volume = TW_MESH_NEIGHBOURS / (4 * M_PI / 3);

/* Boxes at least 1 wide, so that a node's neighbours lie in the 27 boxes around it. */
typedef struct boxes {
    int64_t across;
    double per_length;
    int32_t *first; /* node of each box, as the nodes are sorted by box */
} boxes;

static int64_t box_along(const boxes *b, double position) {
    return tw_clamp((int64_t)(position * b->per_length), 0, b->across - 1);
}

static int64_t box_of(const boxes *b, tw_point p) {
    return box_along(b, p.at[0]) +
           b->across * (box_along(b, p.at[1]) + b->across * box_along(b, p.at[2]));
}

static tw_point random_point(double side, uint64_t *state) {
    tw_point p;
    for (int axis = 0; axis < 3; axis++)
        p.at[axis] = side * tw_random_unit(state);
    return p;
}

/* A counting sort that draws the same points twice rather than keep a copy. */
static void scatter_points(tw_mesh *mesh, const boxes *b, uint64_t seed) {
    uint64_t state = seed;
    for (int64_t node = 0; node < mesh->nodes; node++)
        b->first[box_of(b, random_point(mesh->side, &state))]++;
    for (int64_t box = 0; box < b->across * b->across * b->across; box++)
        b->first[box + 1] += b->first[box];
    state = seed;
    for (int64_t node = 0; node < mesh->nodes; node++) {
        tw_point p = random_point(mesh->side, &state);
        mesh->points[--b->first[box_of(b, p)]] = p;
    }
}

static bool are_joined(tw_point p, tw_point q) {
    double x = p.at[0] - q.at[0], y = p.at[1] - q.at[1], z = p.at[2] - q.at[2];
    return x * x + y * y + z * z < 1;
}

/* Counts the neighbours of p, and lists them unless `list` is null. It may write one element past
 * the end of the list, which spares a branch that cannot be predicted. */
static int32_t find_neighbours(const tw_mesh *mesh, const boxes *b, tw_point p, int32_t *list) {
    int32_t count = 0;
    int64_t left = box_along(b, p.at[0] - 1), right = box_along(b, p.at[0] + 1);
    for (int64_t z = box_along(b, p.at[2] - 1); z <= box_along(b, p.at[2] + 1); z++)
        for (int64_t y = box_along(b, p.at[1] - 1); y <= box_along(b, p.at[1] + 1); y++) {
            const int32_t *line = b->first + b->across * (y + b->across * z);
            for (int32_t other = line[left]; other < line[right + 1]; other++) {
                if (list)
                    list[count] = other;
                count += are_joined(p, mesh->points[other]);
            }
        }
    return count;
}

static bool join_nodes(tw_mesh *mesh, const boxes *b) {
    for (int64_t node = 0; node < mesh->nodes; node++)
        mesh->starts[node + 1] =
            mesh->starts[node] + find_neighbours(mesh, b, mesh->points[node], NULL);
    mesh->neighbours = tw_allocate(mesh->starts[mesh->nodes] + 1, sizeof(int32_t));
    for (int64_t node = 0; mesh->neighbours && node < mesh->nodes; node++)
        find_neighbours(mesh, b, mesh->points[node], mesh->neighbours + mesh->starts[node]);
    return mesh->neighbours != NULL;
}

/* `seen` starts as zeros. */
static void order_by_fronts(const tw_mesh *mesh, int32_t *order, int32_t *seen) {
    int64_t placed = 0;
    for (int32_t next = 0, root = 0; next < mesh->nodes; next++) {
        if (next == placed) {
            while (seen[root])
                root++;
            seen[order[placed++] = root] = 1;
        }
        for (int32_t at = mesh->starts[order[next]]; at < mesh->starts[order[next] + 1]; at++)
            if (!seen[mesh->neighbours[at]])
                seen[order[placed++] = mesh->neighbours[at]] = 1;
    }
}

static bool allocate_nodes(tw_mesh *mesh) {
    mesh->points = tw_allocate(mesh->nodes, sizeof(tw_point));
    mesh->starts = tw_allocate_zeroed(mesh->nodes + 1, sizeof(int32_t));
    return mesh->points && mesh->starts;
}

/* Node order[i] of `old` becomes node i of `mesh`. Each new node in turn signs into the lists of
 * its neighbours, which therefore come out sorted. */
static void renumber(const tw_mesh *old, const int32_t *order, int32_t *cursor, tw_mesh *mesh) {
    for (int64_t node = 0; node < mesh->nodes; node++) {
        int32_t was = order[node];
        mesh->points[node] = old->points[was];
        cursor[was] = mesh->starts[node];
        mesh->starts[node + 1] = mesh->starts[node] + old->starts[was + 1] - old->starts[was];
    }
    for (int32_t node = 0; node < mesh->nodes; node++)
        for (int32_t at = old->starts[order[node]]; at < old->starts[order[node] + 1]; at++)
            mesh->neighbours[cursor[old->neighbours[at]]++] = node;
}

tw_status tw_mesh_create(int64_t pairs, tw_numbering numbering, uint64_t seed, tw_mesh *mesh) {
    /* The walls cut off a share of about 9 / (8 side) of the neighbours. */
    double rough_side = cbrt((double)pairs / (TW_MESH_NEIGHBOURS + 1) / nodes_per_volume);
    int64_t nodes = llround((double)pairs / (TW_MESH_NEIGHBOURS + 1) * (1 + 1 / rough_side));
    *mesh = (tw_mesh){.nodes = nodes, .side = cbrt((double)nodes / nodes_per_volume)};
    tw_mesh by_box = *mesh;
    boxes b = {.across = tw_max((int64_t)mesh->side, 1)};
    b.per_length = (double)b.across / mesh->side;
    b.first = tw_allocate_zeroed(b.across * b.across * b.across + 1, sizeof(int32_t));
    int32_t *order = tw_allocate_zeroed(2 * nodes, sizeof(int32_t));
    bool made = b.first && order && allocate_nodes(&by_box) && allocate_nodes(mesh);
    if (made) {
        scatter_points(&by_box, &b, seed);
        if (join_nodes(&by_box, &b))
            mesh->neighbours = tw_allocate(by_box.starts[nodes], sizeof(int32_t));
        made = mesh->neighbours != NULL;
    }
    if (made) {
        if (numbering == TW_NUMBER_AT_RANDOM)
            tw_shuffled_indices(order, nodes, &seed);
        else
            order_by_fronts(&by_box, order, order + nodes);
        renumber(&by_box, order, order + nodes, mesh);
    } else {
        tw_mesh_free(mesh);
    }
    tw_free(b.first);
    tw_free(order);
    tw_mesh_free(&by_box);
    return made ? TW_OK : tw_fail_memory("a generated mesh");
}

void tw_mesh_free(tw_mesh *mesh) {
    tw_free(mesh->points);
    tw_free(mesh->starts);
    tw_free(mesh->neighbours);
    *mesh = (tw_mesh){0};
}
