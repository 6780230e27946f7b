/* An unstructured 3-D mesh: nodes at random places in a cube, each joined to all within distance 1.
 *
 * A node inside has 15 neighbours on average, give or take 4. That is close to a Delaunay mesh of
 * tetrahedra on such points (15.5, give or take 3.3), and many times quicker to make. */
#ifndef TW_BENCH_MATRICES_MESH_H
#define TW_BENCH_MATRICES_MESH_H

#include "tilewright/base.h"

enum { TW_MESH_NEIGHBOURS = 15 };

typedef struct tw_point {
    double at[3];
} tw_point;

typedef struct tw_mesh {
    int64_t nodes;
    double side; /* of the cube */
    tw_point *points;
    int32_t *starts, *neighbours; /* as CSR: sorted, and each node is its own neighbour */
} tw_mesh;

typedef enum tw_numbering {
    TW_NUMBER_BY_FRONTS, /* breadth first from a corner, like Cuthill and McKee */
    TW_NUMBER_AT_RANDOM
} tw_numbering;

/* A mesh with about `pairs` entries in `neighbours`. */
tw_status tw_mesh_create(int64_t pairs, tw_numbering numbering, uint64_t seed, tw_mesh *mesh);
void tw_mesh_free(tw_mesh *mesh);

#endif
