/* Each kernel here is both compiled and modelled. The two must write the same elements in the same
 * order, at every size. */
#include "front_support.h"
#include "front_trace.h"

#include <limits.h>
#include <math.h>

static double memory[3][ARRAY_BYTES / sizeof(double)];
static trace compiled, modelled;

#define WRITE(element) trace_add(&compiled, (char *)&(element) - (char *)memory)
#define MIN(x, y) ((x) < (y) ? (x) : (y))
#define SWAP(x, y)                                                                                 \
    do {                                                                                           \
        __typeof__(x) kept = (x);                                                                  \
        (x) = (y);                                                                                 \
        (y) = kept;                                                                                \
    } while (0)

static int clamp(int x, int low, int high) {
    if (x < low)
        return low;
    return x > high ? high : x;
}

static const char prelude[] =
    "#include <limits.h>\n#include <stddef.h>\n"
    "double ceil(double), fmin(double, double);\n"
    "#define WRITE(element) element = 0\n"
    "#define MIN(x, y) ({ int _x = (x), _y = (y); _x < _y ? _x : _y; })\n"
    "#define SWAP(x, y) do { __typeof__(x) kept = x; x = y; y = kept; } while (0)\n"
    "static int clamp(int x, int l, int h) { if (x < l) return l; return x > h ? h : x; }\n"
    "void f(int n, int m, double *a, double *b, double *c)";

typedef void kernel(int n, int m, double *a, double *b, double *c);

static void compare_at(kernel *run, const char *source, int n, int m) {
    tw_arena arena = {0};
    tw_analysis_options options = {.parameters = (tw_parameter[]){{"n", n}, {"m", m}},
                                   .parameter_count = 2};
    tw_program program = read_source(&arena, source, &options);
    if (program.skipped_count)
        fail_msg("%s", program.skipped[0].reason);
    compiled.count = modelled.count = 0;
    run(n, m, memory[0], memory[1], memory[2]);
    for (int k = 0; k < program.nest_count; k++)
        trace_nest(&modelled, &program.nests[k]);
    assert_true(compiled.count > 0 || n < 2);
    assert_int_equal(modelled.count, compiled.count);
    assert_memory_equal(modelled.entries, compiled.entries, compiled.count * sizeof(int64_t));
    tw_arena_free(&arena);
}

static void compare(kernel *run, const char *body) {
    static const int sizes[][2] = {{0, 1}, {1, 2}, {7, 3}, {12, 17}};
    char source[4096];
    snprintf(source, sizeof source, "%s%s", prelude, body);
    for (int k = 0; k < 4; k++)
        compare_at(run, source, sizes[k][0], sizes[k][1]);
}

#define KERNEL(name, ...)                                                                          \
    static void run_##name(int n, int m, double *a, double *b, double *c) {                        \
        (void)m, (void)b, (void)c;                                                                 \
        __VA_ARGS__                                                                                \
    }                                                                                              \
    TEST(name) { compare(run_##name, #__VA_ARGS__); }

KERNEL(counters_of_every_kind, {
    for (size_t i = n; i-- > 0;)
        WRITE(a[i]);
    for (unsigned i = n - 1; i < (unsigned)n; i--)
        WRITE(b[i]);
    for (unsigned i = n - 1; i != UINT_MAX; i--)
        WRITE(c[i]);
    for (unsigned short i = 0; i < 9; i = i + 2)
        WRITE(b[i]);
    for (long i = n; i >= 1; i -= m)
        WRITE(a[i]);
    for (int low = 0, high = n - 1; low < high; low++, high--)
        WRITE(a[high]);
    for (int i = 0; 2 * i < n && i != m; i = i + 1)
        WRITE(a[i]);
})

KERNEL(while_loops_and_their_remainders, {
    int i = 0;
    while (i + 3 < n) {
        WRITE(a[i + 3]);
        i += 4;
    }
    for (; i < n; i++)
        WRITE(a[i]);
    do
        WRITE(b[i]);
    while (++i < m);
    while (n--)
        WRITE(*c++);
})

KERNEL(tiles_and_triangles, {
    for (int ii = 0; ii < n; ii += m)
        for (int i = ii; i < MIN(ii + m, n); i++)
            for (int j = 1 + i % 2; j <= i; j += 2)
                WRITE(a[i * n + j]);
    int tiles = (int)ceil((double)n / m);
    for (int t = 0; t < tiles; t++)
        for (int i = t * m; i < fmin((t + 1) * m, n); i++)
            WRITE(b[i]);
})

KERNEL(flat_subscripts, {
    for (int k = 0; k < 3; k++)
        for (int j = 1; j <= n; j++)
            for (int i = 1; i <= m; i++) {
                int here = (k * (n + 2) + j) * (m + 2) + i;
                WRITE(a[here - (m + 2) + 1]);
                WRITE(b[(j + 1) * 20 + i - 1]);
                WRITE(b[j * 21]);
                WRITE(c[clamp(j - 2, 0, n - 1) * m + (i + 1) % m]);
            }
})

KERNEL(operations_on_bits, {
    for (int i = 0; i < n; i++) {
        WRITE(a[(i >> 1) + (i << 2)]);
        WRITE(a[(i ^ 1) + (i | 2) + (i & ~3) + (i & 7)]);
        WRITE(b[(unsigned char)(i * 50) + (1 << (m / 4))]);
    }
})

KERNEL(induction_variables_and_walking_pointers, {
    int k = 2;
    double *p = b;
    for (int i = 0; i < n; i++, p += 3) {
        for (int j = 0; j < m; j += 2) {
            WRITE(a[k++]);
            WRITE(*p++);
        }
        k += m;
    }
    for (double *q = c + n; q > c;)
        WRITE(*--q);
    for (int i = 0; i < 2; i++)
        WRITE(p[k + i]);
})

KERNEL(circular_and_trailing_variables, {
    int head = 0, previous = n - 1, tail = 0;
    double *up = c, *middle = c + m, *down = middle + m;
    for (int i = 0; i < n; i++) {
        for (int k = 0, at = head; k < m; k++) {
            WRITE(a[at + tail]);
            WRITE(up[k]);
            if (--at < 0)
                at = m - 1;
        }
        WRITE(b[previous]);
        if (++head == m)
            head = 0;
        tail = (tail + 2) % m;
        previous = i;
        up = middle;
        middle = down;
        down += m;
    }
})

KERNEL(swaps_and_rotations, {
    int now = 0, next = 1, side = 1;
    for (int t = 1; t <= n; t++) {
        for (int i = 0; i < m; i++) {
            WRITE(c[next * m + i]);
            WRITE(a[side * m + i]);
        }
        double *oldest = a;
        a = b;
        b = c;
        c = oldest;
        SWAP(now, next);
        side ^= 1;
    }
})

KERNEL(buffers_chosen_by_the_step, {
    double *both[2] = {a, b};
    for (int t = 0; t < n; t++) {
        double *to = t % 2 ? b : c;
        for (int i = 0; i < m; i++) {
            WRITE(both[(t + 1) % 2][i]);
            WRITE(to[i]);
        }
    }
})

KERNEL(jumps_on_counters, {
    for (int i = 0; i < n; i++) {
        for (int j = 0;; j++) {
            WRITE(a[j]);
            if (i + j >= m)
                break;
            if (j == 2 || i > 2 * j)
                continue;
            WRITE(b[j]);
        }
        switch (i % 4) {
        case 0:
            continue;
        case 1:
            WRITE(a[i]);
            __attribute__((fallthrough));
        default:
            WRITE(b[i]);
            break;
        case 2:
            WRITE(c[i]);
        }
        WRITE(c[0]);
    }
})

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(counters_of_every_kind),
        cmocka_unit_test(while_loops_and_their_remainders),
        cmocka_unit_test(tiles_and_triangles),
        cmocka_unit_test(flat_subscripts),
        cmocka_unit_test(operations_on_bits),
        cmocka_unit_test(induction_variables_and_walking_pointers),
        cmocka_unit_test(circular_and_trailing_variables),
        cmocka_unit_test(swaps_and_rotations),
        cmocka_unit_test(buffers_chosen_by_the_step),
        cmocka_unit_test(jumps_on_counters),
    };
    return RUN_TESTS(tests);
}
