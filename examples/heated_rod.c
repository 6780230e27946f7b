/* Solves -u'' = 1 on a rod of length 1 whose ends are held at 0. The exact answer is
 * u(x) = x (1 - x) / 2, which is 0.125 in the middle.
 *
 *     cc heated_rod.c -ltilewright
 */
#include <stdio.h>
#include <tilewright.h>

enum { POINTS = 999 };

static int32_t rows[3 * POINTS], cols[3 * POINTS];
static double values[3 * POINTS], heat[POINTS], temperature[POINTS];

static tw_sparse_arrays second_differences(double spacing) {
    int64_t entries = 0;
    for (int32_t row = 0; row < POINTS; row++)
        for (int32_t col = row > 0 ? row - 1 : 0; col <= row + 1 && col < POINTS; col++) {
            rows[entries] = row;
            cols[entries] = col;
            values[entries++] = (row == col ? 2 : -1) / (spacing * spacing);
        }
    return (tw_sparse_arrays){.format = TW_COO,
                              .rows = POINTS,
                              .cols = POINTS,
                              .entries = entries,
                              .row_index = rows,
                              .col_index = cols,
                              .values = values};
}

int main(void) {
    tw_sparse_arrays coo = second_differences(1.0 / (POINTS + 1));
    for (int point = 0; point < POINTS; point++)
        heat[point] = 1;

    tw_sparse *a = NULL;
    tw_solve_report report;
    bool solved = tw_sparse_create(&coo, NULL, &a) == TW_OK &&
                  tw_sparse_solve(a, heat, temperature, NULL, &report) == TW_OK;
    tw_sparse_free(a);
    if (!solved) {
        fprintf(stderr, "%s\n", tw_last_error());
        return 1;
    }
    printf("Solved by %s, to a residual of %.1e\n", tw_method_name(report.method), report.residual);
    printf("Middle: %.6f\n", temperature[POINTS / 2]);
    return 0;
}
