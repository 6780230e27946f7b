/* A finite impulse response filter in fixed point. */
// sizes: length=200000 taps=45
// sizes: length=1200 taps=8192
// large: length=4000000 taps=250
// reuse: depth
// call: length, taps, ARRAY(short, length + taps), ARRAY(short, taps), ARRAY(short, length)

void fir(int length, int taps, const short *in, const short *weight, short *out) {
    for (int i = 0; i < length; i++) {
        long sum = 0;
        for (int k = 0; k < taps; k++)
            sum += weight[k] * in[i + taps - 1 - k];
        out[i] = (short)(sum >> 15);
    }
}
