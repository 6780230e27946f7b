/* What a method sees. Each improves on x = 0 for A x = r, until the monitor stops it or it wants a
 * restart from the true residual. The caller has scaled r, so that plain sums of squares are safe.
 */
#ifndef TW_SOLVE_KRYLOV_H
#define TW_SOLVE_KRYLOV_H

#include "solve/monitor.h"
#include "solve/preconditioner.h"

typedef struct tw_krylov {
    const tw_space *space;
    const tw_inverse *inverse;
    tw_monitor *monitor;
    int restart;
    void *x;         /* zero on entry */
    void *r;         /* the method may overwrite it */
    void *work;      /* the method's own vectors */
    double *scalars; /* tw_gmres_scalars(restart) of them */
    /* If set, CG calls it between iterations. It returns true if it has put the true residual in r
     * and zero in x, and may stop the monitor. */
    bool (*replace_residual)(void *context);
    void *context;
} tw_krylov;

/* GMRES takes `restart` more. */
enum { TW_CG_VECTORS = 2, TW_MINRES_VECTORS = 7, TW_BICGSTAB_VECTORS = 6, TW_GMRES_VECTORS = 2 };

void tw_cg(const tw_krylov *k);
void tw_minres(const tw_krylov *k);
void tw_bicgstab(const tw_krylov *k);
void tw_gmres(const tw_krylov *k);

static inline int64_t tw_gmres_scalars(int restart) { return (restart + 1L) * (restart + 5L); }

static inline void *tw_krylov_vector(const tw_krylov *k, int index) {
    return tw_space_vector(k->space, k->work, index);
}

/* z = M^-1 r, and r.z if `product` is not null. False if the user's callback cancelled. */
static inline bool tw_krylov_precondition(const tw_krylov *k, const void *r, void *z,
                                          double *product) {
    return tw_inverse_apply(k->inverse, r, z, product) ||
           tw_monitor_stop(k->monitor, TW_OUTCOME_CANCELLED);
}

#endif
