/* Passes over vectors. Each merges the updates and the sums that a method needs at one point of
 * its iteration, so that every vector is read once. */
#ifndef TW_SOLVE_PASSES_H
#define TW_SOLVE_PASSES_H

#include <stdbool.h>
#include <stdint.h>

/* The names in the formulas below. `w` holds Jacobi's weights, and w*r means r where it is null. */
typedef struct tw_operands {
    void *x, *r, *p, *z;
    const void *a, *b, *c, *d, *w;
    double alpha, beta, gamma, delta, omega;
    int count;             /* of the vectors a[0], a[1], ... */
    int64_t stride;        /* between them, in elements */
    const double *factors; /* one for each */
} tw_operands;

enum { TW_PASS_SUMS = 3 };

/* Works on elements [begin, end) and writes its sums: TW_PASS_SUMS of them, or `count` + 1 for
 * `project`. Outputs may be the same vectors as inputs. */
typedef void tw_pass(const tw_operands *operands, int64_t begin, int64_t end, double *sums);

typedef struct tw_survey {
    int64_t positive, negative;
    bool is_constant;
} tw_survey;

typedef struct tw_passes {
    /* Sums: a.a, a.b, a.c (0 if c is null). */
    tw_pass *dots;
    /* x = alpha a + beta b.  Sums: x.x */
    tw_pass *combine;
    /* z = 0 */
    tw_pass *clear;
    /* z = w*a */
    tw_pass *weigh;
    /* r -= alpha a.  Sums: r.r, r.(w*r) */
    tw_pass *cg_residual;
    /* x += alpha p;  p = w*a + beta p */
    tw_pass *cg_direction;
    /* r -= alpha a;  z = w*r if there are weights.  Sums: r.r, r.b */
    tw_pass *bicgstab_half;
    /* x += alpha c + omega d;  r -= omega b;  p = r + beta (p - omega a);
     * z = w*p if there are weights.  Sums: r.r */
    tw_pass *bicgstab_full;
    /* p = alpha a + beta b + gamma p;  z = w*p if there are weights.  Sums: p.(w*p) */
    tw_pass *lanczos;
    /* p = alpha a + beta b + gamma p;  x += omega p;  r = delta r + factors[0] c.  Sums: r.r */
    tw_pass *minres_update;
    /* Sums: x.x, then x.a[i] for each i. */
    tw_pass *project;
    /* x = alpha x + the sum of factors[i] a[i];  z = w*x if there are weights.  Sums: x.x */
    tw_pass *accumulate;

    /* The largest |a[i]|, or NaN if there is one. */
    double (*largest)(const void *a, int64_t count);
    /* Replaces a diagonal by Jacobi's weights; 1 stands in for what cannot be inverted. */
    void (*invert)(void *diagonal, int64_t count, bool magnitudes);
    tw_survey (*survey)(const void *a, int64_t count);
} tw_passes;

#endif
