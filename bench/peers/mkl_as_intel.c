/* Linked into the `as-intel` workers. MKL asks who made the processor, and keeps its AVX2 and
 * AVX-512 kernels for Intel's. Older releases call the first of these; newer ones call the function
 * that the others return. */
typedef int question(void);
int mkl_serv_intel_cpu_true(void) { return 1; }
question *mkl_serv_get_cpu_true(void) { return mkl_serv_intel_cpu_true; }
question *mkl_serv_get_cpu(void) { return mkl_serv_intel_cpu_true; }
