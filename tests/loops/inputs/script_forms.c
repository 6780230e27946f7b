/* Each function is run on several sizes, and main prints a hash of all that it has left. A nest
 * that must be refused has a comment with words of the reason on its first line. */
#include <assert.h>
#include <complex.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifndef N
#define N 12
#endif
#ifndef REAL
#define REAL double
#endif
#ifndef ALPHA
#define ALPHA 1.5
#endif
#define WIDE (N + 2)
#define TWICE 2 * N
#define THIRD (1.0 / 3)
#define AT(i, j) ((i) * WIDE + (j))
#define EACH(i, n) for (int i = 0; i < (n); i++)
#define SWAP(x, y) do { double *held = x; x = y; y = held; } while (0)
#define LARGER(x, y) ({ __typeof__(x) one = (x), two = (y); one > two ? one : two; })
#define ARGUMENTS int n, int m, double *a, double *b, int *k
#define FORM(name) static double name(ARGUMENTS)

enum { ROOM = 8192, AXES = 3, MANY = 40 };
typedef struct { double x, y, v[AXES]; int kind; } particle;
struct grid { int nx, ny; double dt, *u, *v, sum; size_t pitch; };
struct fields { int n; double p[N][N], q[N][N]; };

static REAL plate[N][N + 1], other[N][N + 1];
static double scale = 0.5;
static int side, counted;

FORM(counters_read_later) {
    int i = -1, j = -2, l = -3;
    double t = 7;
    for (i = 0; i < n; i++)
        for (j = m; j > 0; j -= 2)
            for (l = 0; l < 3; l++) {
                t = a[i * m + j] + l;
                b[i] += t;
            }
    return i + 100 * j + 10000 * l + t;
}

FORM(triangle_read_later) {
    int i, j = 99;
    for (i = 0; i < n; i++)
        for (j = i + 1; j < m; j++)
            a[i * m + j] = 0.2 * j + 1e-3f;
    return i + 100 * j;
}

FORM(running_variables) {
    int at = 0, ring = 0, previous = n;
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < m; j++)
            b[at++] = a[ring] + a[previous] + j * i;
        if (++ring == 5)
            ring = 0;
        previous = i;
    }
    return at + 1000 * ring + 10000 * previous;
}

FORM(walking_pointers) {
    double *p = a, *q, *end = b + n;
    for (q = b; q != end; q++) {
        const double *r = p;
        for (int j = 0; j < m; j++)
            *q += *r++;
        p += m;
    }
    return (double)(p - a) + 1000 * (double)(q - b);
}

FORM(swapped_pointers) {
    for (int t = 0; t < m; t++) {
        for (int i = 1; i < n - 1; i++)
            b[i] = THIRD * (a[i - 1] + a[i] + a[i + 1]);
        SWAP(a, b);
    }
    return a[1] - 2 * b[2];
}

FORM(swapped_members) {
    struct grid own = {n, m, 0.25, a, b, 0, (size_t)n + 3}, *g = &own;
    for (int t = 0; t < 3; t++) {
        for (int y = 0; y < g->ny; y++)
            for (int x = 0; x < g->nx; x++)
                g->v[(size_t)y * g->pitch + (size_t)x] = g->dt * g->u[(size_t)y * g->pitch + (size_t)x] + scale * g->nx;
        SWAP(g->u, g->v);
    }
    return g->u[0];
}

FORM(swapped_structures) {
    struct grid one = {n, m, 0.25, a, b, 0, 0}, two = {n, m, 0.5, b, a, 0, 0}, *now = &one, *next = &two;
    for (int t = 0; t < m; t++) {
        for (int x = 0; x < now->nx; x++)
            next->u[x] = now->dt * now->u[x] + 1;
        struct grid *held = now;
        now = next;
        next = held;
    }
    for (int t = 0; t < m; t++) {
        for (int x = 0; x < one.nx; x++)
            two.u[x] = one.dt * one.u[x] + 1;
        struct grid held = one;
        one = two;
        two = held;
    }
    return now->dt + one.u[0];
}

FORM(buffers_in_a_table) {
    double *u[2] = {a, b};
    int now = 0;
    for (int t = 0; t < m; t++) {
        for (int i = 0; i < n; i++)
            u[1 - now][i] = u[now][i + 1] + t;
        now ^= 1;
    }
    for (int t = 0; t < m; t++) {
        for (int i = 0; i < n; i++)
            u[1][i] = u[0][i + 1] - t;
        SWAP(u[0], u[1]);
    }
    return u[now][0] + 2 * u[1 - now][0];
}

FORM(named_constants) {
    for (int i = 0; i < N; i++)
        for (int j = 0; j <= N; j++)
            plate[i][j] = (REAL)(ALPHA * a[AT(i, j)] + N + k[TWICE]);
    for (int t = 0; t < m; t++) {
        REAL(*to)[N + 1] = t & 1 ? plate : other, (*from)[N + 1] = t & 1 ? other : plate;
        EACH(i, N) EACH(j, N) to[i][j] = from[i][j + 1] + from[j][i];
    }
    for (int i = 0; i < MANY; i++)
        b[i] = plate[i % N][1] + (double)(sizeof plate / sizeof plate[0]);
    return plate[N - 1][N];
}

FORM(arrays_in_a_structure) {
    static struct fields whole;
    struct fields *f = &whole;
    f->n = n < N ? n : N;
    for (int i = 0; i < f->n; i++)
        for (int j = 0; j < f->n; j++) {
            f->p[i][j] = a[i + j];
            b[i] += f->q[j][i] += f->p[i][j];
        }
    return 0;
}

FORM(structures) {
    particle *p = calloc(64, sizeof *p), *q = calloc(64, sizeof *q);
    for (int i = 0; i < n; i++) {
        particle made = {.x = a[i], .y = b[i], .kind = i};
        made.y += made.x;
        p[i] = made;
        for (int d = 0; d < AXES; d++)
            p[i].v[d] = a[i * AXES + d] * p[i].kind;
        q[n - i] = p[i];
        (q + i)->y -= 1;
    }
    double sum = q[1].v[2] + q[1].y + q[2].kind;
    free(p);
    free(q);
    return sum;
}

FORM(row_pointers) {
    double *rows[64], **planes[2] = {rows, rows + 32};
    for (int i = 0; i < 64; i++)
        rows[i] = a + 100 * (63 - i);
    for (int i = 1; i < n; i++) {
        double *row = rows[i], *above = rows[i - 1] + 1;
        for (int j = 0; j < m; j++)
            row[j] += above[j];
    }
    for (int z = 0; z < 2; z++)
        for (int i = 0; i < n; i++)
            b[i] += planes[z][i][m];
    for (int i = 1; i < n; i++) { /* refused: rows[0] */
        rows[i][0] += rows[0][i];
        SWAP(rows[i], rows[i - 1]);
    }
    return 0;
}

FORM(changed_length) {
    int length = m + 1;
    double(*v)[length] = (double(*)[length])a;
    length = 1;
    for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++)
            v[i][j] += (double)length + ((unsigned *)k)[j] + ((double(*)[n + 1])b)[j][i];
    return 0;
}

FORM(changed_definition) {
    int rows = n, plane = rows * m;
    const int pitch = m + 2;
    rows = 3;
    for (int z = 0; z < rows; z++)
        for (int y = 0; y < n; y++)
            for (int x = 0; x < m; x++)
                a[z * plane + y * m + x] += b[y * pitch + x];
    return 0;
}

FORM(choices_on_data) {
    int best = -1, count = 0;
    double most = -1, flux;
    for (int i = 0; i < n; i++) {
        if (a[i] > most) {
            const int next = i + 1;
            double half = a[next] / 2;
            most = a[i] + half - half;
            best = next * m;
        } else if (i > 2 && a[i - 3] < 0.5)
            count++;
        if (b[i] > 0.5)
            flux = a[i];
        else
            flux = -a[i];
        switch (k[i] % 4) {
        case 0:
            flux *= 2;
            /* fall through */
        case 1:
            flux += 1;
            break;
        default:
            flux = 0;
        }
        b[i] = flux;
    }
    return best + 100 * count + most;
}

FORM(choices_around_loops) {
    for (int i = 0; i < n; i++) {
        if (k[i] % 3 == 0)
            continue;
        if (i > 1 && a[i] > 0.5) {
            for (int j = 0; j < m; j++)
                if (b[j] < 0.7)
                    b[j] += a[i];
        } else {
            a[i] = 0;
            for (int j = 0; j < m; j++)
                b[j] -= 0.125;
        }
        switch (i % 3) {
        case 0: a[i] += 1; break;
        case 1: a[i] += 2; break;
        }
    }
    for (int i = 0; i < n; i++) { /* refused: several ways */
        if (a[i] > 0.5) {
            if (b[i] > 0.5)
                continue;
            a[i] = 0;
        }
        for (int j = 0; j < m; j++)
            b[j] += a[i];
    }
    return 0;
}

FORM(unsigned_counters) {
    size_t un = (size_t)n, um = (size_t)m, i = 77;
    if (un >= 2)
        for (i = 1; i < un - 1; i++)
            for (size_t j = um; j-- > 0;)
                a[i * um + j] += (j > 0 ? b[j - 1] : 0) + (i == 1 ? 0 : b[i - 2]) + (double)(j - 2);
    for (unsigned j = (unsigned)n - 1; j < (unsigned)n; j--)
        b[j] += b[j + 1];
    for (size_t j = un - 1; j != (size_t)-1; j--)
        b[j] -= b[j + 1];
    for (int j = -2; j < n + 2; j++)
        if ((unsigned)j < (unsigned)n)
            a[j] += 1;
    return (double)i;
}

FORM(wrapping_numbers) {
    for (unsigned i = 0; i < (unsigned)n; i++) {
        unsigned hash = i * 2654435761u, before = i - 1;
        uint8_t low = (uint8_t)(i * 37);
        signed char narrow = (signed char)(i * 29);
        k[i] = (int)(hash >> 20) + (before > 5) + low + narrow + (int)(before / 7 % 100);
    }
    for (short i = 0; i < m; i++)
        a[i] += i;
    for (uint8_t i = 250; i != 4; i++) /* refused: may miss */
        a[i] += 1;
    for (unsigned i = 0; i < (unsigned)n; i++) /* refused: wrap around */
        a[(i - 3) % 7] += 1;
    return 0;
}

static double element(const struct grid *g, int y, int x) { return g->u[y * g->nx + x]; }
static double *place(double *v, int i) { return v + 2 * i; }
static int least(int x, int y) { return x < y ? x : y; }
static double product(double x, double y) { return x * y * scale; }
static void spread(double *to, const double *from, int i) {
    double half = from[i] / 2;
    to[0] += half;
    to[1] += half;
}
static int next_count(void) { return ++counted; }

FORM(own_functions) {
    struct grid g = {m, n, 0, a, b, 0, 0};
    for (int y = 0; y < n; y++)
        for (int x = 0; x < least(m, y + 2); x++) {
            *place(b, x) += element(&g, y, x) + product(a[y], least(x, 3)) + LARGER(a[x], a[y]);
            spread(b + 100 + x, a, y);
            k[x] = next_count();
        }
    for (int y = 0; y < n; y++) /* refused: inside a subscript */
        a[next_count()] += 1;
    return counted;
}

FORM(library_calls) {
    for (int i = 0; i < n; i++) {
        double whole;
        int exponent;
        assert(i < n && m >= 0);
        b[i] = modf(10 * a[i], &whole) + frexp(a[i], &exponent);
        b[i] += whole + exponent + cabs(a[i] + I * M_PI) + fmin(a[i], INFINITY);
    }
    for (int i = 0; i < (int)sqrt(n + 0.5); i++)
        for (int j = 0; j < ceil((double)m / 4); j++)
            a[i << 3 | 1] += (float)j / 3;
    for (int i = 0; i < n; i++) { /* refused: check for errors */
        assert(a[i] > -100);
        a[i] += 1;
    }
    for (int i = 0; i < n; i++) { /* refused: return */
        if (a[i] > 1e9)
            return -1;
        a[i] += 1;
    }
    return 0;
}

FORM(copies) {
    for (int t = 0; t < 3; t++) {
        for (int y = 0; y < n; y++)
            for (int x = 0; x < m; x++)
                b[y * m + x] = a[y * m + x] + t;
        memcpy(a, b, (size_t)n * (size_t)m * sizeof(double));
        memset(b + 1, 0, (size_t)m * sizeof *b);
        memcpy(other, plate, sizeof plate);
    }
    for (int t = 0; t < 3; t++) /* refused: within one array */
        memmove(a + 1, a, (size_t)n * sizeof *a);
    for (int t = 0; t < 3; t++) /* refused: no plain value */
        memset(k, 1, (size_t)n * sizeof *k);
    return other[1][1];
}

FORM(tables_and_local_arrays) {
    static const int shift[] = {-1, 0, 2};
    int across[4] = {1, 3, 0, 2};
    for (int i = 1; i < n; i++) {
        double sums[4] = {0}, pair[2] = {a[i], -a[i]}, spare[3];
        const int down[2] = {5, 1};
        for (int d = 0; d < 3; d++) {
            spare[d] = a[i + shift[d]] * shift[d];
            sums[d + 1] += spare[d] + a[i + across[d]];
        }
        for (int d = 0; d < 2; d++)
            b[i + down[d]] += sums[d] * pair[d] + down[d];
    }
    return 0;
}

FORM(other_loops) {
    int i = 0, j;
    while (i < n) {
        double square = a[i], x = square + 1;
        int steps = 0;
        while (fabs(x * x - square) > 1e-6 && steps < 20) {
            x = (x + square / x) / 2;
            steps++;
        }
        j = 0;
        do
            b[j] += x + steps;
        while (++j < m);
        for (int l = 0;; l++) {
            a[100 + l] += 1;
            if (l >= i)
                break;
        }
        i += 2;
    }
    return i;
}

FORM(memory_that_changes) {
    union { float real; int whole; } both;
    struct grid g = {n, m, 1, a, b, 0, 0}, *p = &g;
    side = n;
    for (int i = 0; i < side; i++) {
        both.whole = i;
        both.real = (float)a[i];
        k[i + 1] = both.whole / 65536 + k[0];
        k[0]++;
        p->sum += p->dt * a[i];
    }
    for (int i = 0; i < k[5] % 7; i++) /* refused: read from an array */
        k[i + 4] = 3;
    return g.sum;
}

FORM(pragmas) {
    int i, j;
    double t, sum = 0;
#ifdef _OPENMP
#pragma omp parallel for private(j, t)
#endif
    for (i = 0; i < n; i++)
#pragma GCC unroll 2
        for (j = 0; j < m; j++) {
            t = a[i * m + j];
            b[i * m + j] = t * t;
        }
    for (int s = 0; s < 2; s++) {
        _Pragma("omp parallel for reduction(+ : sum)")
        for (i = 0; i < n; i++)
            sum += k[i];
    }
    for (i = 0; i < n; i++) { /* refused: directive */
#ifdef EXTRA
        a[i] = 0;
#endif
        a[i] += 1;
    }
    for (i = 0; i < n; i++) { /* refused: pragma */
#pragma omp atomic
        sum += 1;
    }
#pragma omp for
    for (i = 0; i < n; i++) /* refused: start outside */
        a[i] += 1;
    return sum;
}

FORM(adjacent_nests) {
    int i, j = -5, at = 0;
    double sum = 0, last = 3;
    for (i = 0; i < n; i++)
        b[at++] = a[i];
    for (; i < n + m; i++) /* goes on from there */
        sum += b[at++] += a[i];
    for (i = 0; i < at; i++)
        for (j = 0; j < m; j++)
            last = a[j] += b[i] / (1 + sum);
    if (m == 3)
        goto out;
    j = 0;
    last = 0;
out:
    return sum + last + at + 1000 * j;
}

#define BOTH(x) for (int i = 0; i < n; i++) x[i] += 1; x[0] = 5

FORM(unfit_text) {
    volatile double *seen = a;
    BOTH(b); /* refused: together with other code */
    for (int i = 0; i < n; i++) /* refused: volatile */
        b[i] += seen[i];
    for (int i = 0; i < n; i++) { /* refused: static variable */
        static double total;
        b[i] = total += 1;
    }
    double sum;
    int i;
    for (i = 0, sum = 0; i < n; i++)
        sum += a[i];
    if (n > 2)
        for (i = 0; i < n; i++)
            if (a[i] > 0.5) b[i] = 0; else b[i] = 1;
    else
        b[0] = 9;
    return sum;
}

static double (*const forms[])(ARGUMENTS) = {
    counters_read_later, triangle_read_later, running_variables, walking_pointers, swapped_pointers,
    swapped_members, swapped_structures, buffers_in_a_table, named_constants, arrays_in_a_structure,
    structures, row_pointers, changed_length, changed_definition, choices_on_data,
    choices_around_loops, unsigned_counters, wrapping_numbers, own_functions, library_calls, copies,
    tables_and_local_arrays, other_loops, memory_that_changes, pragmas, adjacent_nests,
    unfit_text};

static double data_a[ROOM], data_b[ROOM];
static int data_k[ROOM];

static uint64_t hashed(uint64_t hash, const void *bytes, size_t count) {
    for (const unsigned char *c = bytes; count--; c++)
        hash = hash * 1099511628211u + *c;
    return hash;
}

static void run(size_t form, int n, int m) {
    srand(1);
    for (int i = 0; i < ROOM; i++) { /* refused */
        data_a[i] = rand() % 1000 / 1000.0;
        data_b[i] = rand() % 1000 / 1000.0;
        data_k[i] = rand() % 1000;
    }
    double result = forms[form](n, m, data_a, data_b, data_k);
#if defined REPLAYED && !defined MAY_PASS_OVER
    if (passed_over && n > 10)
        printf("form %zu fails its checks\n", form);
    passed_over = 0;
#endif
    uint64_t hash = hashed(hashed(hashed(0, data_a, sizeof data_a), data_b, sizeof data_b), data_k, sizeof data_k);
    printf("form %zu, %d by %d: %a %llx\n", form, n, m, result, (unsigned long long)hash);
}

int main(void) {
    static const int sizes[][2] = {{0, 0}, {0, 3}, {3, 0}, {1, 1}, {2, 5}, {9, 4}, {17, 22}};
    for (size_t form = 0; form < sizeof forms / sizeof *forms; form++) /* refused */
        for (size_t s = 0; s < sizeof sizes / sizeof *sizes; s++) /* refused */
            run(form, sizes[s][0], sizes[s][1]);
    return 0;
}
