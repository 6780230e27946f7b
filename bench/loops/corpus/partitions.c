/* Counts the ways to write each number as a sum of different parts: a knapsack, counting down. */
// sizes: total=9000 parts=1500
// sizes: total=140000 parts=80
// large: total=20000000 parts=60
// reuse: depth
// call: total, parts, ARRAY(unsigned, total + 1)

void partitions(int total, int parts, unsigned *ways) {
    for (int part = 1; part <= parts; part++)
        for (int sum = total; sum >= part; sum--)
            ways[sum] += ways[sum - part];
}
