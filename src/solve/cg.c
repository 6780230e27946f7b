/* Conjugate gradients, for a definite symmetric matrix:
 *
 *     q = A p;  alpha = r.z / p.q;  x += alpha p;  r -= alpha q;
 *     z = M^-1 r;  beta = r.z / (r.z)_old;  p = z + beta p
 *
 * With Jacobi's weights, z is never stored, and an iteration is the product and two passes. */
#include "solve/krylov.h"

#include <math.h>

void tw_cg(const tw_krylov *k) {
    const tw_space *space = k->space;
    const tw_passes *passes = space->passes;
    const void *w = k->inverse->weights;
    bool diagonal = k->inverse->is_diagonal;
    void *p = tw_krylov_vector(k, 0), *q = tw_krylov_vector(k, 1);
    void *z = diagonal ? k->r : q;

    double rz, last_alpha = 0;
    if (!tw_krylov_precondition(k, k->r, p, &rz))
        return;
    for (;;) {
        double pq = tw_space_multiply(space, p, q, passes->dots, &(tw_operands){.a = p, .b = q})[1];
        double alpha = rz / pq;
        /* A negative definite matrix is fine: only a change of sign shows that CG does not apply.
         */
        if (!isfinite(alpha) || alpha == 0 || alpha * last_alpha < 0) {
            tw_monitor_stop(k->monitor,
                            isnormal(alpha) ? TW_OUTCOME_INDEFINITE : TW_OUTCOME_BROKE_DOWN);
            return;
        }
        const double *sums = tw_space_run(
            space, passes->cg_residual, &(tw_operands){.r = k->r, .a = q, .w = w, .alpha = alpha});
        double next_rz = sums[1];
        bool goes_on = tw_monitor_step(k->monitor, sums[0]) &&
                       (diagonal || tw_krylov_precondition(k, k->r, z, &next_rz));
        tw_space_run(space, passes->cg_direction,
                     &(tw_operands){
                         .x = k->x, .p = p, .a = z, .w = w, .alpha = alpha, .beta = next_rz / rz});
        if (!goes_on)
            return;
        rz = next_rz;
        last_alpha = alpha;
        /* r.p equals r.z but for the replacement, and keeps the next step the best along p. */
        if (k->replace_residual && k->replace_residual(k->context))
            rz = tw_space_run(space, passes->dots, &(tw_operands){.a = k->r, .b = p})[1];
        if (k->monitor->outcome != TW_OUTCOME_RUNNING)
            return;
    }
}
