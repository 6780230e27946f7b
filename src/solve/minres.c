/* MINRES, for a symmetric matrix that may be indefinite or singular, with a positive definite M.
 *
 * Lanczos vectors are kept unnormalised, with z = M^-1 v and beta^2 = v.z:
 *
 *     alpha = z.(A z) / beta^2;  v_new = (A z - alpha v) / beta - (beta / beta_old) v_old
 *
 * Plane rotations turn each new column of the tridiagonal matrix into (epsilon, delta, gamma):
 *
 *     d_new = (z / beta - delta d - epsilon d_old) / gamma;  x += cosine phi d_new
 *
 * The method minimises the residual in the norm of M^-1. The tolerance is on the plain norm, so
 * the residual is carried too:  r = sine^2 r - (cosine phi / gamma) v_new. */
#include "solve/krylov.h"

#include <math.h>

typedef struct rotation {
    double cosine, sine;
} rotation;

typedef struct minres {
    void *v, *v_old, *z, *z_old, *d, *d_old, *q;
    double beta, beta_old, phi;
    rotation last, before;
    double matrix_norm; /* a lower bound, from the tridiagonal matrix */
} minres;

static void swap(void **a, void **b) {
    void *kept = *a;
    *a = *b;
    *b = kept;
}

static bool is_identity(const tw_krylov *k) {
    return k->inverse->is_diagonal && !k->inverse->weights;
}

/* Writes v_new and z_new over the old ones, and gives alpha and v_new.z_new. */
static bool extend_basis(const tw_krylov *k, const minres *s, double *alpha, double *vz) {
    const tw_space *space = k->space;
    *alpha = tw_space_multiply(space, s->z, s->q, space->passes->dots,
                               &(tw_operands){.a = s->z, .b = s->q})[1] /
             (s->beta * s->beta);
    *vz = tw_space_run(space, space->passes->lanczos,
                       &(tw_operands){.p = s->v_old,
                                      .z = s->z_old,
                                      .a = s->q,
                                      .b = s->v,
                                      .w = k->inverse->weights,
                                      .alpha = 1 / s->beta,
                                      .beta = -*alpha / s->beta,
                                      .gamma = s->beta_old ? -s->beta / s->beta_old : 0})[0];
    return k->inverse->is_diagonal || tw_krylov_precondition(k, s->v_old, s->z_old, vz);
}

static bool iterate(const tw_krylov *k, minres *s) {
    double alpha, vz;
    if (!extend_basis(k, s, &alpha, &vz))
        return false;
    double beta = sqrt(vz), above = s->beta_old ? s->beta : 0;
    double epsilon = s->before.sine * above;
    double delta = s->last.cosine * s->before.cosine * above + s->last.sine * alpha;
    double pivot = s->last.cosine * alpha - s->last.sine * s->before.cosine * above;
    double gamma = hypot(pivot, beta);
    if (!isfinite(gamma))
        return tw_monitor_stop(k->monitor, TW_OUTCOME_BROKE_DOWN);
    /* This is ||A r|| / ||r||. Once it vanishes, r lies in the null space and x solves the least
     * squares problem; further steps would only amplify rounding errors. */
    s->matrix_norm = fmax(s->matrix_norm, hypot(alpha, beta));
    if (hypot(pivot, s->last.cosine * beta) <= 16 * tw_space_epsilon(k->space) * s->matrix_norm)
        return tw_monitor_stop(k->monitor, TW_OUTCOME_SINGULAR);

    rotation turn = {pivot / gamma, beta / gamma};
    double v_factor = -turn.cosine * s->phi / gamma;
    double rr = tw_space_run(k->space, k->space->passes->minres_update,
                             &(tw_operands){.x = k->x,
                                            .r = k->r,
                                            .p = s->d_old,
                                            .a = s->z,
                                            .b = s->d,
                                            .c = s->v_old,
                                            .alpha = 1 / (s->beta * gamma),
                                            .beta = -delta / gamma,
                                            .gamma = -epsilon / gamma,
                                            .omega = turn.cosine * s->phi,
                                            .delta = turn.sine * turn.sine,
                                            .factors = &v_factor})[0];
    swap(&s->v, &s->v_old);
    swap(&s->z, &s->z_old);
    swap(&s->d, &s->d_old);
    s->phi *= -turn.sine;
    s->before = s->last;
    s->last = turn;
    s->beta_old = s->beta;
    s->beta = beta;
    return tw_monitor_step(k->monitor, rr);
}

void tw_minres(const tw_krylov *k) {
    minres s = {.v = tw_krylov_vector(k, 0),
                .v_old = tw_krylov_vector(k, 1),
                .d = tw_krylov_vector(k, 2),
                .d_old = tw_krylov_vector(k, 3),
                .q = tw_krylov_vector(k, 4),
                .last = {1, 0},
                .before = {1, 0}};
    s.z = is_identity(k) ? s.v : tw_krylov_vector(k, 5);
    s.z_old = is_identity(k) ? s.v_old : tw_krylov_vector(k, 6);
    tw_space_copy(k->space, k->r, s.v);
    tw_space_zero(k->space, s.v_old);
    tw_space_zero(k->space, s.d);
    tw_space_zero(k->space, s.d_old);
    double vz;
    if (!tw_krylov_precondition(k, s.v, s.z, &vz))
        return;
    s.phi = s.beta = sqrt(vz);
    while (iterate(k, &s))
        ;
}
