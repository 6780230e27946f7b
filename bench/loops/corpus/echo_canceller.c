/* An adaptive filter by least mean squares, which walks its signal with a pointer. */
// sizes: length=1000 taps=4300
// sizes: length=40000 taps=128
// large: length=60000 taps=4300
// reuse: depth
// call: length, taps, ARRAY(float, length + taps), ARRAY(float, length), ARRAY(float, taps)

void echo_canceller(int length, int taps, const float *far, float *near, float *weight) {
    const float rate = 0.5f / taps;
    for (int t = 0; t < length; t++) {
        const float *sample = far + t;
        float echo = 0;
        for (int k = 0; k < taps; k++)
            echo += weight[k] * *sample++;
        near[t] -= echo;
        for (int k = 0; k < taps; k++)
            weight[k] += rate * near[t] * far[t + k];
    }
}
