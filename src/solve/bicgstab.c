/* BiCGSTAB, preconditioned on the right so that r is the system's own residual:
 *
 *     y = M^-1 p;  v = A y;  alpha = rho / shadow.v;  s = r - alpha v;
 *     z = M^-1 s;  t = A z;  omega = t.s / t.t;  x += alpha y + omega z;  r = s - omega t;
 *     rho = shadow.r;  beta = (rho / rho_old) (alpha / omega);  p = r + beta (p - omega v)
 *
 * The new rho is shadow.s - omega shadow.t, which is known before r is. So an iteration is two
 * products and two passes. s takes the place of r. */
#include "solve/krylov.h"

#include <math.h>

typedef struct bicgstab {
    void *shadow, *p, *v, *t;
    void *y, *z; /* p and r themselves where M = I */
    double rho;
} bicgstab;

/* The passes apply a diagonal M themselves. */
static bool precondition(const tw_krylov *k, const void *from, void *to) {
    return k->inverse->is_diagonal || tw_krylov_precondition(k, from, to, NULL);
}

static bool start(const tw_krylov *k, bicgstab *s) {
    const tw_space *space = k->space;
    tw_space_copy(space, k->r, s->p);
    s->rho = tw_space_run(space, space->passes->combine,
                          &(tw_operands){.x = s->shadow, .a = k->r, .b = k->r, .alpha = 1})[0];
    return s->y == s->p || tw_krylov_precondition(k, s->p, s->y, NULL);
}

/* A diagonal M is left out of the updates of x, which then read no extra vectors. */
static const void *step_of(const tw_krylov *k, const void *plain, const void *preconditioned) {
    return k->inverse->is_diagonal ? plain : preconditioned;
}

static bool stop_half_way(const tw_krylov *k, const bicgstab *s, double alpha, double ss) {
    tw_space_run(k->space, k->space->passes->combine,
                 &(tw_operands){
                     .x = k->x, .a = step_of(k, s->p, s->y), .b = k->x, .alpha = alpha, .beta = 1});
    return tw_monitor_step(k->monitor, ss) && tw_monitor_stop(k->monitor, TW_OUTCOME_BROKE_DOWN);
}

static bool iterate(const tw_krylov *k, bicgstab *s) {
    const tw_space *space = k->space;
    const tw_passes *passes = space->passes;
    tw_operands o = {.x = k->x, .r = k->r, .p = s->p, .w = k->inverse->weights};

    o.alpha = s->rho / tw_space_multiply(space, s->y, s->v, passes->dots,
                                         &(tw_operands){.a = s->v, .b = s->shadow})[1];
    if (!isfinite(o.alpha))
        return tw_monitor_stop(k->monitor, TW_OUTCOME_BROKE_DOWN);
    o.a = s->v;
    o.b = s->shadow;
    o.z = s->z;
    const double *sums = tw_space_run(space, passes->bicgstab_half, &o);
    double ss = sums[0], shadow_s = sums[1];
    if (tw_monitor_is_met(k->monitor, ss))
        return stop_half_way(k, s, o.alpha, ss);
    if (!precondition(k, k->r, s->z))
        return false;

    sums = tw_space_multiply(space, s->z, s->t, passes->dots,
                             &(tw_operands){.a = s->t, .b = k->r, .c = s->shadow});
    o.omega = sums[1] / sums[0];
    if (!isnormal(o.omega))
        return stop_half_way(k, s, o.alpha, ss);
    double rho = shadow_s - o.omega * sums[2];
    o.beta = (rho / s->rho) * (o.alpha / o.omega);
    o.b = s->t;
    o.c = step_of(k, s->p, s->y);
    o.d = step_of(k, k->r, s->z);
    o.z = s->y;
    double rr = tw_space_run(space, passes->bicgstab_full, &o)[0];
    if (!tw_monitor_step(k->monitor, rr))
        return false;
    s->rho = rho;
    /* Where r has become orthogonal to the shadow, r itself is the next shadow. */
    double epsilon = tw_space_epsilon(space);
    return fabs(rho) > epsilon * epsilon * rr ? precondition(k, s->p, s->y) : start(k, s);
}

void tw_bicgstab(const tw_krylov *k) {
    const void *w = k->inverse->weights;
    bool identity = k->inverse->is_diagonal && !w;
    bicgstab s = {.shadow = tw_krylov_vector(k, 0),
                  .p = tw_krylov_vector(k, 1),
                  .v = tw_krylov_vector(k, 2),
                  .t = tw_krylov_vector(k, 3)};
    s.y = identity ? s.p : tw_krylov_vector(k, 4);
    /* With weights, y is dead once v is known, so z can share its memory. */
    s.z = identity ? k->r : w ? s.y : tw_krylov_vector(k, 5);
    for (bool goes_on = start(k, &s); goes_on;)
        goes_on = iterate(k, &s);
    if (w)
        tw_space_run(k->space, k->space->passes->weigh,
                     &(tw_operands){.z = k->x, .a = k->x, .w = w});
}
