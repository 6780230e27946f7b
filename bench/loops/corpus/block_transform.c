/* A cosine transform of each 8 x 8 block, as in JPEG, through a small local array. */
// sizes: width=1000 height=600
// sizes: width=2048 height=256
// large: width=6000 height=4800
// reuse: depth
// call: width, height, ARRAY(float, 64), ARRAY(short, width * height), ARRAY(float, width * height)

enum { BLOCK = 8 };

void block_transform(int width, int height, const float basis[BLOCK][BLOCK],
                     const short in[height][width], float out[height][width]) {
    float half[BLOCK][BLOCK];
    for (int top = 0; top <= height - BLOCK; top += BLOCK)
        for (int left = 0; left <= width - BLOCK; left += BLOCK) {
            for (int y = 0; y < BLOCK; y++)
                for (int u = 0; u < BLOCK; u++) {
                    half[y][u] = 0;
                    for (int x = 0; x < BLOCK; x++)
                        half[y][u] += basis[u][x] * in[top + y][left + x];
                }
            for (int v = 0; v < BLOCK; v++)
                for (int u = 0; u < BLOCK; u++) {
                    float sum = 0;
                    for (int y = 0; y < BLOCK; y++)
                        sum += basis[v][y] * half[y][u];
                    out[top + v][left + u] = sum;
                }
        }
}
