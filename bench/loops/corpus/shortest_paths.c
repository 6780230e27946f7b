/* Floyd and Warshall's distances between all pairs, with a store under a condition. */
// sizes: n=230
// sizes: n=96
// large: n=800
// reuse: depth
// call: n, ARRAY(int, n * n)

void shortest_paths(int n, int *distance) {
    for (int via = 0; via < n; via++)
        for (int from = 0; from < n; from++)
            for (int to = 0; to < n; to++) {
                const int detour = distance[from * n + via] + distance[via * n + to];
                if (detour < distance[from * n + to])
                    distance[from * n + to] = detour;
            }
}
