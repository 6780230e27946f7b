/* Multiplies the middle axis of a tensor by a matrix. */
// sizes: na=24 nb=75 nc=90
// sizes: na=16 nb=64 nc=128
// large: na=20 nb=140 nc=1000
// reuse: depth
// call: na, nb, nc, ARRAY(double, nb * nb), ARRAY(double, na * nb * nc),
// call: ARRAY(double, na * nb * nc)

void tensor_product(int na, int nb, int nc, double m[nb][nb], double in[na][nb][nc],
                    double out[na][nb][nc]) {
#pragma omp parallel for collapse(2)
    for (int a = 0; a < na; a++)
        for (int b = 0; b < nb; b++)
            for (int c = 0; c < nc; c++) {
                double sum = 0;
                for (int k = 0; k < nb; k++)
                    sum += m[b][k] * in[a][k][c];
                out[a][b][c] = sum;
            }
}
