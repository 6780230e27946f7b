/* The covariances of a table's columns, whose means are known. Its sizes are struct fields. */
// sizes: t->samples=640 t->features=150
// sizes: t->samples=500 t->features=128
// large: t->samples=5000 t->features=250
// reuse: depth
// call: &(struct table){samples, features, ARRAY(double, samples * features)},
// call: ARRAY(double, features), ARRAY(double, features * features)

struct table {
    int samples, features;
    double *values;
};

void covariance(const struct table *t, const double *mean, double *result) {
    for (int p = 0; p < t->features; p++)
        for (int q = p; q < t->features; q++) {
            double sum = 0;
            for (int s = 0; s < t->samples; s++)
                sum += (t->values[s * t->features + p] - mean[p]) *
                       (t->values[s * t->features + q] - mean[q]);
            result[p * t->features + q] = result[q * t->features + p] = sum / (t->samples - 1);
        }
}
