/* The sparse product, CG and BiCGSTAB in Eigen. Row-major storage is what it runs on threads. */
#include "peers/matrix.h"

#include <Eigen/IterativeLinearSolvers>
#include <Eigen/SparseCore>

#include <string>

template <typename Real> struct worker {
    using Matrix = Eigen::SparseMatrix<Real, Eigen::RowMajor>;
    using Vector = Eigen::Matrix<Real, Eigen::Dynamic, 1>;

    static inline Matrix a;
    static inline Vector given, result;
    static inline int64_t iterations;

    static void multiply() { result.noalias() = a * given; }

    static void multiply_symmetric() {
        result.noalias() = a.template selfadjointView<Eigen::Upper>() * given;
    }

    /* Each solver's default preconditioner is Jacobi's. */
    template <typename Solver> static void solve() {
        Solver solver;
        solver.setTolerance(Real(peer_number("tolerance")));
        solver.setMaxIterations(Eigen::Index(peer_number("max_iterations")));
        result = solver.compute(a).solve(given);
        iterations = solver.iterations();
    }

    static int64_t store() {
        peer_store_result(result.data());
        return iterations;
    }

    static auto choose_work() {
        bool symmetric = peer_variant("symmetric");
        if (peer_is("task", "multiply"))
            return symmetric ? multiply_symmetric : multiply;
        if (peer_is("method", "bicgstab"))
            return &solve<Eigen::BiCGSTAB<Matrix>>;
        return symmetric ? &solve<Eigen::ConjugateGradient<Matrix, Eigen::Upper>>
                         : &solve<Eigen::ConjugateGradient<Matrix, Eigen::Lower | Eigen::Upper>>;
    }

    static void serve(const peer_matrix &csr) {
        a = Eigen::Map<Matrix>(csr.rows, csr.cols, csr.starts[csr.rows], csr.starts, csr.columns,
                               static_cast<Real *>(csr.values));
        for (void *array : {(void *)csr.starts, (void *)csr.columns, csr.values})
            free(array);
        size_t bytes;
        given = Eigen::Map<Vector>(static_cast<Real *>(peer_shared("vector", &bytes)), csr.cols);
        result.setZero(csr.rows);
        std::string version = "Eigen " + std::to_string(EIGEN_WORLD_VERSION) + "." +
                              std::to_string(EIGEN_MAJOR_VERSION) + "." +
                              std::to_string(EIGEN_MINOR_VERSION);
        peer_serve({version.c_str(), choose_work(), store, peer_read_command, false});
    }
};

int main(int, char **arguments) {
    peer_start(arguments);
    peer_matrix csr = peer_load_matrix();
    if (csr.single)
        worker<float>::serve(csr);
    else
        worker<double>::serve(csr);
}
