/* The pull of all bodies on each other, in an array of structs. */
// sizes: n=1500
// sizes: n=620
// large: n=10000
// reuse: depth
// call: n, ARRAY(double, 7 * n)

#include <math.h>

typedef struct {
    double x, y, z, mass, ax, ay, az;
} body;

void gravity(int n, body *bodies) {
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) {
            if (j == i)
                continue;
            const double dx = bodies[j].x - bodies[i].x, dy = bodies[j].y - bodies[i].y,
                         dz = bodies[j].z - bodies[i].z;
            const double square = dx * dx + dy * dy + dz * dz + 1e-6;
            const double pull = bodies[j].mass / (square * sqrt(square));
            bodies[i].ax += pull * dx;
            bodies[i].ay += pull * dy;
            bodies[i].az += pull * dz;
        }
}
