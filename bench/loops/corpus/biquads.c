/* A cascade of recursive filters on each channel of interleaved sound. */
// sizes: frames=24000 channels=6 stages=5
// sizes: frames=4096 channels=32 stages=4
// large: frames=600000 channels=24 stages=5
// reuse: depth
// call: frames, channels, stages, ARRAY(float, 5 * stages), ARRAY(float, frames * channels)

struct section {
    float b0, b1, b2, a1, a2;
};

void biquads(int frames, int channels, int stages, const struct section *section, float *sound) {
    for (int c = 0; c < channels; c++)
        for (int s = 0; s < stages; s++) {
            float first = 0, second = 0;
            for (int t = 0; t < frames; t++) {
                const float in = sound[t * channels + c];
                const float out = section[s].b0 * in + first;
                first = section[s].b1 * in - section[s].a1 * out + second;
                second = section[s].b2 * in - section[s].a2 * out;
                sound[t * channels + c] = out;
            }
        }
}
