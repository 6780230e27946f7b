#ifndef TILED_THREADS
#ifdef _OPENMP
int omp_get_max_threads(void);
int omp_get_thread_num(void);
#define TILED_THREADS omp_get_max_threads()
#define TILED_THREAD omp_get_thread_num()
#else
#define TILED_THREADS 1
#define TILED_THREAD 0
#endif
#endif
