/* From a fine grid to one with half as many points a side. */
// sizes: n=57
// sizes: n=64
// large: n=135
// reuse: none
// call: n, ARRAY(double, 8 * n * n * n), ARRAY(double, n * n * n)

void multigrid_restrict(int n, const double *fine, double *coarse) {
    const int row = 2 * n, plane = row * row;
    for (int z = 1; z < n; z++)
        for (int y = 1; y < n; y++)
            for (int x = 1; x < n; x++) {
                const double *centre = &fine[2 * z * plane + 2 * y * row + 2 * x];
                coarse[(z * n + y) * n + x] =
                    centre[0] / 2 + (centre[-1] + centre[1] + centre[-row] + centre[row] +
                                     centre[-plane] + centre[plane]) /
                                        12;
            }
}
