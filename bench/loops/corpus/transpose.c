/* A transposition, with size_t counters. */
// sizes: rows=1100 cols=450
// sizes: rows=1024 cols=1024
// large: rows=6000 cols=4500
// reuse: layout
// call: rows, cols, ARRAY(float, rows * cols), ARRAY(float, rows * cols)

#include <stddef.h>

void transpose(size_t rows, size_t cols, const float *from, float *to) {
    for (size_t i = 0; i < rows; ++i)
        for (size_t j = 0; j < cols; ++j)
            to[j * rows + i] = from[i * cols + j];
}
