/* Each kind of matrix has a ladder of steps, cheapest first. A step is left when the iterations
 * that it still needs would cost more than the next step is expected to. */
#include "solve/strategy.h"

#include "base/arithmetic.h"
#include "solve/direct.h"

#include <math.h>

static const tw_step direct_step = {.method = TW_METHOD_DIRECT,
                                    .preconditioner = TW_PRECONDITIONER_NONE};

/* A guess at the elimination that is this many times the ordering is worth replacing by a count. */
static const double DOUBTFUL_PRICE = 16;

static bool is_factored(tw_preconditioner kind) {
    return kind == TW_PRECONDITIONER_IC || kind == TW_PRECONDITIONER_ILU;
}

static bool is_free_to_choose(const tw_strategy *strategy) {
    return strategy->options->method == TW_METHOD_AUTO &&
           strategy->options->preconditioner == TW_PRECONDITIONER_AUTO;
}

static tw_method first_method(const tw_strategy *strategy) {
    if (strategy->options->method != TW_METHOD_AUTO)
        return strategy->options->method;
    if (!strategy->system->space.a->is_symmetric ||
        strategy->options->preconditioner == TW_PRECONDITIONER_ILU)
        return TW_METHOD_BICGSTAB;
    return strategy->may_be_definite ? TW_METHOD_CG : TW_METHOD_MINRES;
}

static bool needs_symmetry(tw_method method) {
    return method == TW_METHOD_CG || method == TW_METHOD_MINRES;
}

static tw_preconditioner first_preconditioner(const tw_strategy *strategy, tw_method method) {
    if (method == TW_METHOD_DIRECT)
        return TW_PRECONDITIONER_NONE;
    if (strategy->options->preconditioner != TW_PRECONDITIONER_AUTO)
        return strategy->options->preconditioner;
    return !strategy->diagonal_zeros || needs_symmetry(method) ? TW_PRECONDITIONER_JACOBI
                                                               : TW_PRECONDITIONER_ILU;
}

/* The factorisation that suits the step's method, if the step could have one and has not. */
static tw_preconditioner stronger_preconditioner(const tw_strategy *strategy, tw_step step) {
    if (strategy->options->preconditioner != TW_PRECONDITIONER_AUTO ||
        step.preconditioner != TW_PRECONDITIONER_JACOBI)
        return TW_PRECONDITIONER_AUTO;
    if (!needs_symmetry(step.method))
        return TW_PRECONDITIONER_ILU;
    return strategy->may_be_definite && strategy->system->space.a->is_symmetric
               ? TW_PRECONDITIONER_IC
               : TW_PRECONDITIONER_AUTO;
}

static tw_step following_step(const tw_strategy *strategy, tw_step step, tw_outcome outcome) {
    bool any_method = strategy->options->method == TW_METHOD_AUTO;
    if (any_method && step.method == TW_METHOD_CG && outcome == TW_OUTCOME_INDEFINITE)
        return (tw_step){.method = TW_METHOD_MINRES, .preconditioner = step.preconditioner};
    tw_preconditioner stronger = stronger_preconditioner(strategy, step);
    if (stronger != TW_PRECONDITIONER_AUTO)
        return (tw_step){.method = step.method, .preconditioner = stronger};
    /* GMRES cannot break down or diverge, but it is no cure for slowness. */
    bool slow = outcome == TW_OUTCOME_TOO_SLOW || outcome == TW_OUTCOME_RUNNING;
    if (any_method && step.method != TW_METHOD_GMRES && !slow &&
        (step.method == TW_METHOD_BICGSTAB || !is_free_to_choose(strategy)))
        return (tw_step){.method = TW_METHOD_GMRES, .preconditioner = step.preconditioner};
    if (is_free_to_choose(strategy))
        return direct_step;
    return (tw_step){.method = TW_METHOD_AUTO};
}

/* In the unit of tw_direct_price: one entry of a product. */
static double iteration_work(const tw_strategy *strategy, tw_step step) {
    double rows = (double)strategy->system->space.a->rows;
    double entries = (double)strategy->system->space.a->entries;
    double product =
        is_factored(step.preconditioner) ? 2.5 * entries + 14 * rows : entries + 6 * rows;
    if (step.method == TW_METHOD_GMRES)
        return product + strategy->options->restart * rows;
    return step.method == TW_METHOD_BICGSTAB ? 2 * product : product;
}

static double budget_before_direct(const tw_strategy *strategy) {
    const tw_direct_price *price = &strategy->direct_price;
    return (price->ordering + price->elimination) / iteration_work(strategy, strategy->step);
}

double tw_strategy_revise_budget(void *context) {
    tw_strategy *strategy = context;
    tw_direct_price *price = &strategy->direct_price;
    price->elimination = tw_direct_count_work(&strategy->system->space.a->csr, price->elimination);
    return budget_before_direct(strategy);
}

static tw_status set_patience(tw_strategy *strategy) {
    tw_step *step = &strategy->step;
    /* A well-conditioned problem on a mesh needs a few iterations for each layer of the mesh. */
    double side = sqrt((double)strategy->system->space.a->rows);
    step->budget = INFINITY;
    step->revision_cost = 0;
    step->drought = strategy->options->max_iterations ? INT64_MAX : 5000 + (int64_t)(20 * side);
    if (step->method == TW_METHOD_DIRECT || strategy->fell_back)
        return TW_OK;
    tw_method next = following_step(strategy, *step, TW_OUTCOME_RUNNING).method;
    if (next == TW_METHOD_AUTO)
        return TW_OK;
    step->drought = 200 + (int64_t)(2 * side);
    if (next != TW_METHOD_DIRECT) {
        step->budget = 300 + 3 * side;
        return TW_OK;
    }
    tw_direct_price *price = &strategy->direct_price;
    tw_status status = tw_operator_need_csr(strategy->system->space.a);
    if (status == TW_OK)
        status = tw_guess_direct_price(&strategy->system->space.a->csr, price);
    step->budget = budget_before_direct(strategy);
    if (price->elimination > DOUBTFUL_PRICE * price->ordering)
        step->revision_cost = price->ordering / iteration_work(strategy, *step);
    return status;
}

static tw_status survey_matrix(tw_strategy *strategy) {
    int64_t rows = strategy->system->space.a->rows;
    tw_survey survey = {0};
    tw_status status = tw_system_survey_diagonal(strategy->system, &survey);
    strategy->may_be_definite = tw_max(survey.positive, survey.negative) == rows;
    strategy->diagonal_zeros = rows - survey.positive - survey.negative;
    return status == TW_OK ? tw_operator_need_symmetry(strategy->system->space.a) : status;
}

tw_status tw_strategy_start(tw_system *system, const tw_solve_options *options,
                            tw_strategy *strategy) {
    *strategy = (tw_strategy){.system = system, .options = options};
    if (options->method == TW_METHOD_AUTO || options->preconditioner == TW_PRECONDITIONER_AUTO) {
        tw_status status = survey_matrix(strategy);
        if (status != TW_OK)
            return status;
    }
    strategy->step.method = first_method(strategy);
    strategy->step.preconditioner = first_preconditioner(strategy, strategy->step.method);
    /* Incomplete factors are of no use where most of their pivots are stand-ins. */
    const tw_operator *a = system->space.a;
    if (is_free_to_choose(strategy) && !a->is_symmetric && strategy->diagonal_zeros > a->rows / 2) {
        strategy->fallback =
            (tw_step){.method = TW_METHOD_GMRES, .preconditioner = TW_PRECONDITIONER_NONE};
        strategy->step = direct_step;
    }
    return set_patience(strategy);
}

tw_status tw_strategy_advance(tw_strategy *strategy, tw_outcome outcome) {
    tw_step done = strategy->step;
    strategy->step = (tw_step){.method = TW_METHOD_AUTO};
    if (outcome == TW_OUTCOME_CANCELLED || outcome == TW_OUTCOME_OUT_OF_ITERATIONS ||
        strategy->fell_back)
        return TW_OK;
    if (done.method != TW_METHOD_DIRECT) {
        strategy->may_be_definite &= outcome != TW_OUTCOME_INDEFINITE;
        strategy->step = following_step(strategy, done, outcome);
        bool was_cut_short = outcome == TW_OUTCOME_TOO_SLOW || outcome == TW_OUTCOME_STALLED;
        strategy->fallback = was_cut_short ? done : (tw_step){.method = TW_METHOD_AUTO};
    } else if (outcome == TW_OUTCOME_NOT_SET_UP) {
        strategy->step = strategy->fallback;
        strategy->fell_back = true;
    }
    return strategy->step.method == TW_METHOD_AUTO ? TW_OK : set_patience(strategy);
}
