/* The whole table of edit distances between the beginnings of two strings. */
// sizes: n=1100 m=1500
// sizes: n=400 m=4095
// large: n=6000 m=7000
// reuse: none
// call: n, m, ARRAY(char, n), ARRAY(char, m), ROWS(int, n + 1, m + 1)

int edit_distance(int n, int m, const char *s, const char *t, int **cost) {
    for (int i = 0; i <= n; i++)
        for (int j = 0; j <= m; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            int best = cost[i - 1][j - 1] + (s[i - 1] != t[j - 1]);
            if (cost[i - 1][j] + 1 < best)
                best = cost[i - 1][j] + 1;
            if (cost[i][j - 1] + 1 < best)
                best = cost[i][j - 1] + 1;
            cost[i][j] = best;
        }
    return cost[n][m];
}
