/* The likeliest path through a hidden Markov model, which keeps two rows of scores. */
// sizes: states=95 length=900
// sizes: states=384 length=60
// large: states=1500 length=120
// reuse: depth
// call: states, length, ARRAY(float, states * states), ARRAY(float, length * states),
// call: ARRAY(float, 2 * states), ARRAY(short, length * states)

void viterbi(int states, int length, const float move[states][states],
             const float emit[length][states], float score[2][states],
             short came_from[length][states]) {
    for (int t = 1; t < length; t++)
        for (int to = 0; to < states; to++) {
            float best = -1;
            int origin = 0;
            for (int from = 0; from < states; from++) {
                const float candidate = score[(t - 1) % 2][from] + move[from][to];
                if (candidate > best) {
                    best = candidate;
                    origin = from;
                }
            }
            score[t % 2][to] = best + emit[t][to];
            came_from[t][to] = (short)origin;
        }
}
