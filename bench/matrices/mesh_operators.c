/* Equations on the unstructured mesh, assembled edge by edge. Every edge has its own random
 * stiffness, so no two values agree but for mirror images. Only the nodes at the walls are held in
 * place, so the condition number grows with the square of the side, as it does in real problems. */
#include "matrices/families.h"
#include "matrices/mesh.h"

#include <math.h>

typedef void node_assembler(const tw_mesh *mesh, int32_t node, uint64_t seed, tw_draft *draft);

/* How strongly a node is tied to zero. The small part keeps a loose node from being singular. */
static double anchor(const tw_mesh *mesh, int32_t node, uint64_t seed) {
    double depth = mesh->side;
    for (int axis = 0; axis < 3; axis++) {
        double position = mesh->points[node].at[axis];
        depth = fmin(depth, fmin(position, mesh->side - position));
    }
    return tw_pair_weight(seed, node, node) * (depth < 1 ? 4 : 1e-4);
}

static tw_point edge_vector(const tw_mesh *mesh, int32_t from, int32_t to) {
    const double *p = mesh->points[from].at, *q = mesh->points[to].at;
    return (tw_point){{q[0] - p[0], q[1] - p[1], q[2] - p[2]}};
}

/* Along an edge, of a flow that rises as it swirls round the cube's axis; at most about 1. */
static double velocity(const tw_mesh *mesh, int32_t from, int32_t to) {
    tw_point edge = edge_vector(mesh, from, to);
    const double *p = mesh->points[from].at;
    return (p[0] / mesh->side - 0.5) * edge.at[1] - (p[1] / mesh->side - 0.5) * edge.at[0] +
           0.3 * edge.at[2];
}

static void add_scalar_row(const tw_mesh *mesh, int32_t node, uint64_t seed, double convection,
                           tw_draft *draft) {
    int32_t diagonal = 0;
    double sum = anchor(mesh, node, seed);
    for (int32_t at = mesh->starts[node]; at < mesh->starts[node + 1]; at++) {
        int32_t other = mesh->neighbours[at];
        double weight = 0;
        if (other == node)
            diagonal = draft->entries;
        else
            weight = tw_pair_weight(seed, node, other);
        if (convection != 0)
            weight *= 1 - convection * velocity(mesh, node, other);
        sum += weight;
        tw_draft_add(draft, other, -weight);
    }
    draft->values[diagonal] = sum;
    tw_draft_end_row(draft);
}

static void add_diffusion(const tw_mesh *mesh, int32_t node, uint64_t seed, tw_draft *draft) {
    add_scalar_row(mesh, node, seed, 0, draft);
}

static void add_flow(const tw_mesh *mesh, int32_t node, uint64_t seed, tw_draft *draft) {
    add_scalar_row(mesh, node, seed, 0.2, draft);
}

/* Each unknown has its own unit. Without that each 3x3 block would be symmetric in itself, and
 * would repeat values where the blocks of finite elements do not. */
static double unit_of(uint64_t seed, int64_t unknown) { return tw_pair_weight(seed, -1, unknown); }

/* An edge e is a spring that is stiff along itself and soft across: e e' + I / 20. */
static void add_elastic_row(const tw_mesh *mesh, int32_t node, int axis, uint64_t seed,
                            tw_draft *draft) {
    int32_t first = draft->entries, diagonal = 0;
    double sums[3] = {0};
    sums[axis] = anchor(mesh, node, seed);
    for (int32_t at = mesh->starts[node]; at < mesh->starts[node + 1]; at++) {
        int32_t other = mesh->neighbours[at];
        if (other == node)
            diagonal = draft->entries;
        double weight = other == node ? 0 : tw_pair_weight(seed, node, other);
        tw_point edge = edge_vector(mesh, node, other);
        for (int j = 0; j < 3; j++) {
            double stiffness = weight * (edge.at[axis] * edge.at[j] + (j == axis ? 0.05 : 0));
            sums[j] += stiffness;
            tw_draft_add(draft, 3 * other + j, -stiffness);
        }
    }
    for (int j = 0; j < 3; j++)
        draft->values[diagonal + j] = sums[j];
    for (int32_t at = first; at < draft->entries; at++)
        draft->values[at] *= unit_of(seed, draft->rows) * unit_of(seed, draft->columns[at]);
    tw_draft_end_row(draft);
}

static void add_elasticity(const tw_mesh *mesh, int32_t node, uint64_t seed, tw_draft *draft) {
    for (int axis = 0; axis < 3; axis++)
        add_elastic_row(mesh, node, axis, seed, draft);
}

static tw_status assemble(node_assembler *add_node, int64_t unknowns, tw_numbering numbering,
                          int64_t entries, uint64_t seed, tw_sparse_arrays *matrix) {
    tw_mesh mesh;
    tw_draft draft;
    int64_t block = unknowns * unknowns;
    tw_status status = tw_mesh_create(entries / block, numbering, seed, &mesh);
    if (status != TW_OK)
        return status;
    status = tw_draft_start(&draft, unknowns * mesh.nodes, block * mesh.starts[mesh.nodes]);
    if (status == TW_OK) {
        for (int32_t node = 0; node < mesh.nodes; node++)
            add_node(&mesh, node, seed, &draft);
        *matrix = tw_draft_finish(&draft);
    }
    tw_mesh_free(&mesh);
    return status;
}

tw_status tw_make_mesh(int64_t entries, uint64_t seed, tw_sparse_arrays *matrix) {
    return assemble(add_diffusion, 1, TW_NUMBER_BY_FRONTS, entries, seed, matrix);
}

tw_status tw_make_mesh_elastic(int64_t entries, uint64_t seed, tw_sparse_arrays *matrix) {
    return assemble(add_elasticity, 3, TW_NUMBER_BY_FRONTS, entries, seed, matrix);
}

tw_status tw_make_mesh_flow(int64_t entries, uint64_t seed, tw_sparse_arrays *matrix) {
    return assemble(add_flow, 1, TW_NUMBER_BY_FRONTS, entries, seed, matrix);
}

tw_status tw_make_mesh_shuffled(int64_t entries, uint64_t seed, tw_sparse_arrays *matrix) {
    return assemble(add_diffusion, 1, TW_NUMBER_AT_RANDOM, entries, seed, matrix);
}
