/* A 3 x 3 convolution between the channels of a neural network, and its activation. */
// sizes: inputs=45 outputs=10 side=56
// sizes: inputs=32 outputs=8 side=64
// large: inputs=64 outputs=32 side=150
// reuse: depth
// call: inputs, outputs, side, ARRAY(float, inputs * side * side),
// call: ARRAY(float, outputs * inputs * 9), ARRAY(float, outputs * side * side)

#include <math.h>

void network_layer(int inputs, int outputs, int side, const float in[inputs][side][side],
                   const float weight[outputs][inputs][3][3], float out[outputs][side][side]) {
    for (int o = 0; o < outputs; o++)
        for (int y = 1; y < side - 1; y++)
            for (int x = 1; x < side - 1; x++) {
                float sum = 0;
                for (int c = 0; c < inputs; c++)
                    for (int v = 0; v < 3; v++)
                        for (int u = 0; u < 3; u++)
                            sum += weight[o][c][v][u] * in[c][y + v - 1][x + u - 1];
                out[o][y][x] = tanhf(sum / (9 * inputs));
            }
}
