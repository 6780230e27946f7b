/* Pairs of C source and the model that it means, in the notation of front_print.h. */
#include "front_print.h"
#include "front_support.h"

static void expect(const char *source, const char *meaning) {
    tw_arena arena = {0};
    tw_program program = read_source(&arena, source, NULL);
    char *printed = print_program(&program);
    assert_string_equal(printed, meaning);
    free(printed);
    tw_arena_free(&arena);
}

TEST(declared_arrays_keep_their_dimensions) {
    expect("void f(int n, float a[][n]) { for (int i = 0; i < 9; i++) { int t[5] = {0}; "
           "__builtin_memset(a[i], 0, sizeof a[i]); } }",
           "for i=0..8 {for initializer=0..4 {w t@1[initializer:4]}; "
           "for memset=0..n-1 {w a[i:4*n][memset:4]}} n=1000?");
    expect("#define N 50\n"
           "enum { M = N + 2 }; float A[N][M], x[M]; void f(void) { for (int i = 0; i < N; i++) "
           "for (int j = 0; j < M; j++) A[i][j] += x[j]; }",
           "for i=0..49 {for j=0..51 {r x[j:4] +rw A[i:208][j:4] 1s}}");
    expect("void f(int n, int m, double a[n][m + 1], double b[restrict m][n]) { for (int i = 0; "
           "i < n; i++) for (int j = 0; j < m; j++) a[i][j] = b[j][i]; }",
           "for i=0..n-1 {for j=0..m-1 {r b[j:8*n][i:8] w a[i:8*m+8][j:8]}} n=1000? m=1000?");
    expect("void f(int n, int m, void *p, void *p2) { typedef short row[m]; row *r = p; double "
           "(*a)[n] = p2; for (int i = 0; i < n; i++) for (int j = 0; j < m; j++) r[i][j] = "
           "a[j][i]; }",
           "for i=0..n-1 {for j=0..m-1 {r p2[j:8*n][i:8] w p[i:2*m][j:2]}} n=1000? m=1000?");
    expect("void f(int n, int m, char a[][m]) { int k = m; m = 3; for (int i = 0; i < n; i++) "
           "for (int j = 0; j < k; j++) a[i][j] = 0; }",
           "for i=0..n-1 {for j=0..m-1 {w a[i:m][j:1]}} n=1000? m=1000?");
    expect("void f(int n, int m, double *a, double *b) { for (int i = 0; i < n; i++) { double "
           "t[4]; for (int k = 0; k < 4; k++) t[k] = a[i]; } }",
           "for i=0..n-1 {for k=0..3 {r a[i:8] w t@1[k:8]}} n=1000?");
}

TEST(flat_arrays_are_split_into_dimensions) {
    expect("void f(int nx, int ny, int nz, float *u) { for (int k = 1; k < nz; k++) for (int j ="
           " 1; j < ny; j++) for (int i = 1; i < nx; i++) { long c = (k * ny + j) * nx + i; u[c]"
           " = u[c - nx] + u[c - nx * ny - 1]; } }",
           "for k=1..nz-1 {for j=1..ny-1 {for i=1..nx-1 {r u[k:4*nx*ny][j-1:4*nx][i:4] r "
           "u[k-1:4*nx*ny][j:4*nx][i-1:4] w u[k:4*nx*ny][j:4*nx][i:4] 1s}}} nz=100? ny=100? "
           "nx=100?");
    expect("#define AT(i, j) a[(i) * (m + 2) + (j)]\n"
           "void f(int n, int m, double *a, double *b) { for (int i = 0; i < n; i++) for (int j "
           "= 0; j < m; j++) AT(i + 1, j) = AT(i, j + 2); }",
           "for i=0..n-1 {for j=0..m-1 {r a[i:8*m+16][j+2:8] w a[i+1:8*m+16][j:8]}} n=1000? "
           "m=1000?");
    expect("void f(int n, int m, double *a, double *b) { for (int i = 1; i < 99; i++) for (int j"
           " = 1; j < 99; j++) *(a + i * 100 + j) = a[(i + 1) * 100 + j - 1] + a[i * 101]; }",
           "for i=1..98 {for j=1..98 {r a[i+1:800][j-1:8] r a[i:800][i:8] w a[i:800][j:8] 1d}}");
    expect("void f(int n, int m, int ld, double *a) { for (int j = 0; j < m; j++) for (int i = "
           "0; i < n; i++) a[i + j * ld] = 0; }",
           "for j=0..m-1 {for i=0..n-1 {w a[j:8*ld][i:8]}} m=1000? n=1000? ld=1000?");
    expect("void f(int n, int ld, double a[n][ld]) { for (int i = 0; i < n; i++) for (int j = 0; "
           "j < n; j++) a[i][j] = 0; }",
           "for i=0..n-1 {for j=0..n-1 {w a[i:8*ld][j:8]}} n=1000? ld=1000?");
    expect("void f(int n, int m, double *a, double *b) { for (int i = 0; i < n; i++) for (int j "
           "= 0; j < m; j++) for (int c = 0; c < 3; c++) a[(i * m + j) * 3 + c] = 0; }",
           "for i=0..n-1 {for j=0..m-1 {for c=0..2 {w a[i:24*m][j:24][c:8]}}} n=1000? m=1000?");
    expect("void f(int n, int m, double *a, double *b) { for (int i = 0; i < n; i++) for (int k "
           "= 0; k < 64; k++) a[i] += b[4 * i + k]; }",
           "for i=0..n-1 {for k=0..63 {r b[4*i+k:8] +rw a[i:8] 1d}} n=1000?");
    expect("void f(int n, int m, double *a, double *b) { for (int i = 0; i < n; i++) for (int j "
           "= 0; j < n - i; j++) a[i * n + i + j] = 0; }",
           "for i=0..n-1 {for j=0..-1*i+n-1 {w a[i:8*n+8][j:8]}} n=1000?");
}

TEST(pointers_and_structures_are_followed) {
    expect("void f(int n, int m, double *a, double **p) { for (int i = 0; i < n; i++) { const "
           "double *r = p[i]; double *row = a + i * m; for (int j = 0; j < m; j++) row[j] = "
           "r[j]; } }",
           "for i=0..n-1 {r p (pointers)[i:8]; for j=0..m-1 {r p[i:row][j:8] w a[i:8*m][j:8]}} "
           "n=1000? m=1000?");
    expect("struct grid { int nx, ny; double *u, dt; }; static int at(const struct grid *h, int "
           "i, int j) { return j * h->nx + i; } void f(struct grid *g) { int nx = g->nx; for "
           "(int j = 0; j < g->ny; j++) for (int i = 0; i < nx; i++) g->u[at(g, i, j)] *= g->dt;"
           " }",
           "for j=0..g->ny-1 {for i=0..g->nx-1 {+rw g->u[j:8*g->nx][i:8] 1d}} g->ny=1000? "
           "g->nx=1000?");
    expect("struct body { float x, y; union { float v[3]; int w; }; }; void f(int n, struct body"
           " *p, struct body *q) { for (int i = 0; i < n; i++) { for (int k = 0; k < 3; k++) "
           "p[i].v[k] = p[i].y; q[i] = p[i]; } }",
           "for i=0..n-1 {for k=0..2 {r p[i:20][0:4].4 w p[i:20][k:4].8}; r p[i:20][0:4] w "
           "q[i:20]} n=1000?");
    expect("void f(double *begin, double *end) { for (double *p = begin; p != end; p++) *p = 0; "
           "}",
           "for p=0..end - begin-1 {w begin[p:8]} end - begin=1000?");
    expect("static const int d[3] = {-1, 0, 1}; void f(int n, int m, double *a, double *b) { for"
           " (int i = 0; i < n; i++) for (int k = 0; k < 3; k++) a[i] += b[i + d[k]]; }",
           "for i=0..n-1 {for k=0..2 {r d[k:4] r b[i+k-1:8] +rw a[i:8] 1d}} n=1000?");
}

TEST(buffers_take_turns) {
    expect("void f(int n, int m, double *a, double *b) { for (int t = 0; t < m; t++) { for (int "
           "i = 0; i < n; i++) b[i] = a[i]; double *c = a; a = b; b = c; } }",
           "for t=0..m-1 {for i=0..n-1 {r a/b[t mod 2:buffer][i:8] w a/b[(t+1) mod "
           "2:buffer][i:8]}} m=10? n=1000?");
    expect("struct grid { double *u, *v; }; static void swap(double **p, double **q) { double *t"
           " = *p; *p = *q; *q = t; } void f(int n, int m, struct grid *g) { for (int t = 0; t <"
           " m; t++) { for (int i = 0; i < n; i++) g->v[i] = g->u[i]; swap(&g->u, &g->v); } }",
           "for t=0..m-1 {for i=0..n-1 {r g->u/g->v[t mod 2:buffer][i:8] w g->u/g->v[(t+1) mod "
           "2:buffer][i:8]}} m=10? n=1000?");
    expect("struct grid { int n; double *u; }; void f(int m, struct grid *a, struct grid *b) { "
           "for (int t = 0; t < m; t++) { for (int i = 0; i < a->n; i++) b->u[i] = a->u[i]; "
           "struct grid *c = a; a = b; b = c; } }",
           "for t=0..m-1 {for i=0..a->n-1 {r a->u/b->u[t mod 2:buffer][i:8] w a->u/b->u[(t+1) "
           "mod 2:buffer][i:8]}} m=10? a->n=1000?");
    expect("void f(int n, int m, double **u) { for (int t = 0; t < m; t++) for (int i = 0; i < "
           "n; i++) u[(t + 1) % 2][i] = u[t & 1][i]; }",
           "for t=0..m-1 {for i=0..n-1 {r u (pointers)[(t+1)%2:8] r u (pointers)[t mod 2:8] r "
           "u[t mod 2:buffer][i:8] w u[(t+1)%2:buffer][i:8]}} m=10? n=1000?");
}

TEST(conditions_become_guards_or_doubts) {
    expect("void f(int n, int m, double *a, double *b) { for (int i = 0; i < n; i++) { if (i == "
           "m) continue; a[i] = i > 0 ? b[i - 1] : 0; } }",
           "for i=0..n-1 {if !(i==m): if(0<i)r b[i-1:8] w a[i:8]} n=1000? m=1?");
    expect("void f(int n, int m, double *a, double *b) { for (int i = 0; i < n; i++) if (i > 0 "
           "&& a[i] > 0) b[i] = 0; }",
           "for i=0..n-1 {if(0<i)r a[i:8] w the condition at line 1@1; if 0<i: ~r the condition "
           "at line 1@1 ~w b[i:8]} n=1000?");
    expect("void f(int n, int m, double *a, double *b) { for (int i = 0; i < n; i++) { if (a[i] "
           "< 0) continue; b[i] = 0; } }",
           "for i=0..n-1 {r a[i:8] w the condition at line 1@1; ~r the condition at line 1@1 ~w "
           "b[i:8]} n=1000?");
    expect("void f(int n, int m, double *a, double *b) { for (int ii = 0; ii < n; ii += m) { int"
           " e = ii + m; if (e > n) e = n; for (int i = ii; i < e; i++) do { a[i] = 0; } while "
           "(0); } }",
           "for ii=0..n-1 by m {for i=ii..((ii+m) min n)-1 {w a[i:8]}} n=1000? m=32?");
    expect("void f(int n, int m, double *a, double *b) { for (int i = 0; i < n; i++) if "
           "((unsigned)(i - 2) < (unsigned)m) a[i] = 0; }",
           "for i=0..n-1 {if ((i-2)<m)&&!((i-2)<0): w a[i:8]} n=1000? m=1000?");
}

TEST(scalars_reductions_and_flops_are_counted) {
    expect("#include <math.h>\n"
           "void f(int n, int m, float *x) { for (int i = 0; i < n; i++) { float s = 0; for (int"
           " j = 0; j < m; j++) s = s + x[j] * x[j]; x[i] = sqrtf(s); } }",
           "for i=0..n-1 {w s@1; for j=0..m-1 {+r s@1 r x[j:4] r x[j:4] +w s@1 2s}; r s@1 w "
           "x[i:4] 1s} n=1000? m=1000?");
    expect("void f(int n, int m, double *a, double *b) { double most = 0; for (int i = 0; i < n;"
           " i++) { if (a[i] > most) most = a[i]; *b += a[i]; } }",
           "for i=0..n-1 {r a[i:8] +r most +w most; r a[i:8] +rw b 1d} n=1000?");
    expect("void f(int n, int m, double *a, double *b) { double s = 1; for (int i = 0; i < n; "
           "i++) s += s * a[i]; }",
           "for i=0..n-1 {r s r a[i:8] rw s 2d} n=1000?");
    expect("void f(int n, _Complex double *z, _Complex double w) { for (int i = 0; i < n; i++) "
           "z[i] = z[i] * w + 1; }",
           "for i=0..n-1 {r z[i:16] w z[i:16] 8d} n=1000?");
    expect("__attribute__((const)) double g(double); void f(int n, int m, double *a, double *b) "
           "{ for (int i = 0; i < n; i++) a[i] = g(a[i]); }",
           "for i=0..n-1 {r a[i:8] w a[i:8] 1d} n=1000?");
    expect("#include <assert.h>\n"
           "#include <string.h>\n"
           "void f(int n, int m, double *a, double *b) { for (int i = 0; i < n; i++) { memcpy(a "
           "+ i * m, b, m * sizeof *a); assert(m); } }",
           "for i=0..n-1 {for memcpy=0..m-1 {r b[memcpy:8] w a[i:8*m][memcpy:8]}} n=1000? "
           "m=1000?");
}

TEST(openmp_pragmas_are_read) {
    expect("#define CHUNK 4\n"
           "void f(int n, int m, double *a, double *b) { \n"
           "#pragma omp parallel for collapse(2) \\\n"
           " schedule(static, CHUNK)\n"
           "for (int i = 0; i < n; i++) for (int j = 0; j < m; j++) a[i * m + j] = 0; }",
           "parallel(2) chunk(4) for i=0..n-1 {for j=0..m-1 {w a[i:8*m][j:8]}} n=1000? m=1000?");
    expect("#include <omp.h>\n"
           "#define PRAGMA(x) _Pragma(#x)\n"
           "#define OMP(x) PRAGMA(omp x)\n"
           "void f(int n, int m, double *a, double *b) { double t[8]; OMP(parallel private(t)) {"
           " for (int s = 0; s < m; s++) { OMP(for schedule(dynamic)) for (int i = 0; i < n; "
           "i++) t[0] = a[omp_get_thread_num()]; } } }",
           "for s=0..m-1 {parallel(1) chunk(1) for i=0..n-1 {r a[thread:8] w t@2[0:8]}} m=10? "
           "n=1000?");
    expect("void f(int n, int m, double *a, double *b) { \n"
           "#if 0\n"
           "#pragma omp parallel for\n"
           "#endif\n"
           "#pragma GCC unroll 2\n"
           "for (int i = 0; i < n; i++) \n"
           "#pragma clang loop unroll(full)\n"
           "for (int j = 0; j < m; j++) a[j] = 0;\n"
           "#pragma omp simd\n"
           "for (int i = 0; i < n; i++) a[i] = 0; }",
           "for i=0..n-1 {for j=0..m-1 {w a[j:8]}} n=1000? m=1000? | for i=0..n-1 {w a[i:8]} "
           "n=1000?");
    expect("void f(int n, int m, double *a, double *b) { \n"
           "#pragma omp parallel for\n"
           "for (int i = 0; i + 3 < n; i++) a[i] = 0; }",
           "for i=0..n-4 {w a[i:8]} n=1000?");
}

TEST(sizes_come_from_the_source) {
    expect("int g = 7; static void f(int n, double *a) { const int k = 5; int m = n + 2; for "
           "(int i = 0; i < n; i++) a[i * m + k + g] = 0; } void h(double *a) { int size = 40; "
           "f(size, a); f(40, a); }",
           "for i=0..n-1 {w a[i*n+2*i+k+g:8]} n=40 k=5 g=7?");
    expect("static void f(int n, double *a) { for (int i = 0; i < n; i++) a[i] = 0; } void "
           "h(double *a) { f(1, a); f(2, a); }",
           "for i=0..n-1 {w a[i:8]} n=1000?");
    expect("int get(void); void f(int m, double *a) { int n = 70; if (m) n = get(); for (int i ="
           " 0; i < n; i++) a[i] = 0; }",
           "for i=0..n-1 {w a[i:8]} n=70?");
}

TEST(unknown_sizes_get_values_that_suit_them) {
    expect(
        "void f(char form, double *a) { for (int i = 0; i < 9; i++) if (form == 'N') a[i] = 0; }",
        "for i=0..8 {if form==78: w a[i:8]} form=78?");
    expect("void f(int start, int n, int inc, int offset, double *a) { for (int i = start; i < "
           "n; i++) a[i * inc + offset] = 0; }",
           "for i=start..n-1 {w a[i*inc+offset:8]} start=0? n=1000? inc=1? offset=0?");
    expect("void f(int n, int r, double *a, double *b) { for (int i = r; i < n - r; i++) for "
           "(int k = -r; k <= r; k++) a[i] += b[i + k]; }",
           "for i=r..n-r-1 {for k=-1*r..r {r b[i+k:8] +rw a[i:8] 1d}} r=2? n=1000?");
    expect("void f(int n, int m, double *a, double *b) { for (int i = 0; i < n; i++) for (int j "
           "= 0; j < m; j++) a[i] += b[i + j]; }",
           "for i=0..n-1 {for j=0..m-1 {r b[i+j:8] +rw a[i:8] 1d}} n=1000? m=5?");
    expect("double A[200][300]; void f(int n, int m) { for (int i = 0; i < n; i++) for (int j = "
           "0; j < m; j++) A[i][j] = A[i + 1][j]; }",
           "for i=0..n-1 {for j=0..m-1 {r A[i+1:2400][j:8] w A[i:2400][j:8]}} n=199? m=300?");
    expect("void f(int n, int t[n][n]) { for (int l = 1; l < n; l++) for (int i = 0; i + l < n; "
           "i++) t[i][i + l] = 0; }",
           "for l=1..n-1 {for i=0..-1*l+n-1 {w t[i:4*n][l+i:4]}} n=1000?");
    expect("void f(int n, int m, double *a, double *b) { for (int i = 0; i < 1 << n; i++) a[i & "
           "(m - 1)] = 0; }",
           "for i=0..1 << n-1 {w a[i mod m:8]} n=10? 1 << n=1024 m=1024?");
}

TEST(refusals_say_why) {
    expect("void f(int n, int *at, double *a) { for (int i = 0; i < n; i++) a[at[i]] = 0; }",
           "skipped: the subscript of a[at[i]] is read from an array");
    expect("int f(int n, int m, double *a, double *b) { for (int i = 0; i < n; i++) a[i * i] = "
           "0; for (int i = 0; i < n; i++) if (a[i]) break; for (int i = 0; i < n; i++) if "
           "(a[i]) return i; for (int i = 0; i < n; i++) if (a[i]) goto end; end:; }",
           "skipped: the subscript of a[i * i] has a product of counters | skipped: a break "
           "leaves the loop when the data say so | skipped: a return leaves the loop when the "
           "data say so | skipped: a goto leaves the loop when the data say so");
    expect("void f(int n, int m, double *a, double *b) { for (int i = 0; i < n; i++) if (a[i]) "
           "i++; for (int i = 1; i < n; i *= 2) a[i] = 0; for (;;) {} }",
           "skipped: its counter i does not change by a fixed step | skipped: its counter i does"
           " not change by a fixed step | skipped: it has no condition");
    expect("void f(int n, int m, double *a, double *b) { int k = 0; for (int i = 0; i < n; i++) "
           "if (a[i]) b[k++] = 0; }",
           "skipped: the subscript of b[k++] depends on k, which changes irregularly");
    expect("void g(void); void h(double *a) { while (*a) a++; } void f(int n, double *a, void "
           "(*p)(void)) { for (int i = 0; i < n; i++) g(); for (int i = 0; i < n; i++) h(a); for"
           " (int i = 0; i < n; i++) p(); for (int i = 0; i < n; i++) __asm__(\"\"); }",
           "skipped: its condition *a depends on data | skipped: it calls g, whose effects are "
           "unknown | skipped: it calls h, which has loops of its own | skipped: it calls a "
           "function through a pointer | skipped: it has assembly, an atomic operation, or an "
           "expression too unusual or too deep to follow");
    expect("void f(int n, double *a, double **p) { for (int i = 0; i < n; i++) { p[i] = a; "
           "p[i][0] = 0; } }",
           "skipped: it sets the row pointer p[i], and also follows those of p");
}

TEST(loops_inside_a_skipped_one_are_nests) {
    expect("void f(int n, int m, double *a, double *b) { double e = 1; while (e > 0.1) { e = 0; "
           "for (int i = 0; i < n; i++) e += b[i] = a[i]; double *c = a; a = b; b = c; } }",
           "skipped: its condition e > 0.1 depends on data | for i=0..n-1 {r a[i:8] w b[i:8] +rw"
           " e 1d} n=1000?");
    expect("void show(void); void f(int n, int m, double *a, double *b) { for (int k = 0; k < n;"
           " k++) { show(); for (int i = k; i < n; i++) a[i] = 0; } }",
           "skipped: it calls show, whose effects are unknown | for i=k..n-1 {w a[i:8]} k=500? "
           "n=1000?");
    expect("void f(int n, int *p, double *a) { for (int i = 0; i < n; i++) for (int k = p[i]; k "
           "< p[i + 1]; k++) a[k] = 0; }",
           "skipped: in the loop at line 1, the first value of k is read from an array | for "
           "k=p[i]..p[i + 1]-1 {w a[k:8]} p[i]=0? p[i + 1]=1000?");
}

TEST(running_variables_are_named) {
    static const char *const cases[][2] = {
        {"a[i] = k++;", "k"},
        {"{ *b++ = a[k]; k += 2; }", "b, k"},
        {"{ a[i] *= k; k = -k; }", "k"},
        {"{ a[i] = b[k]; k = i; }", "k"},
        {"{ a[i] = b[i]; double *c = a; a = b; b = c; }", "a, b"},
        {"{ k = i + j; a[k] = 0; }", ""},
        {"k += a[i];", ""}};
    for (size_t c = 0; c < sizeof cases / sizeof *cases; c++) {
        tw_arena arena = {0};
        const char *source = tw_arena_print(&arena,
                                            "void f(double *a, double *b) { int i, j, k = 1;"
                                            "for (j = 0; j < 9; j++) for (i = 0; i < 9; i++) %s }",
                                            cases[c][0]);
        tw_program program = read_source(&arena, source, NULL);
        for (int depth = 0; depth < 2; depth++) {
            const char *running = program.nests[0].loops[depth]->loop.running;
            assert_string_equal(running ? running : "", cases[c][1]);
        }
        tw_arena_free(&arena);
    }
}

TEST(slow_operations_are_counted) {
    tw_arena arena = {0};
    tw_program program =
        read_source(&arena,
                    "double sqrt(double), fabs(double); void f(double *a) {"
                    "for (int i = 0; i < 9; i++) a[i / 2] /= sqrt(fabs(a[i])) / 3; }",
                    NULL);
    const tw_statement *statement = &program.nests[0].statements[0]->statement;
    assert_int_equal(statement->flops, 4);
    assert_int_equal(statement->divisions, 2);
    assert_int_equal(statement->calls, 1);
    tw_arena_free(&arena);
}

TEST(error_exits_are_taken_never_to_run) {
    expect("void exit(int), say(void); void f(double *a) { for (int i = 0; i < 9; i++) { "
           "if (a[i] < 0) { say(); exit(1); } a[i] = 0; } }",
           "for i=0..8 {r a[i:8] w the condition at line 1@1; w a[i:8]}");
    expect(
        "int f(double *a) { for (int i = 0; i < 9; i++) { if (a[i] < 0) return -1; a[i] = 0; } }",
        "for i=0..8 {r a[i:8] w the condition at line 1@1; rw the early return; w a[i:8]}");
    expect("int f(double *a) { for (int i = 0; i < 9; i++) if (a[i] < 0) return -1; }",
           "for i=0..8 {r a[i:8] w the condition at line 1@1}");
    expect("int f(double *a) { for (int i = 0; i < 9; i++) if (a[i] < 0) return i; }",
           "skipped: a return leaves the loop when the data say so");
}

TEST(some_loops_are_part_of_a_statement) {
    expect("void f(int *a) { for (int i = 0; i < 9; i++) { double z = i; int k = 0; "
           "while (z < 4) { z *= z; k++; } a[i] = k; } }",
           "for i=0..8 {w z@1; w k@1; r z@1 ~r z@1 ~rw z@1 ~+rw k@1 1d; r k@1 w a[i:4]}");
    expect("void f(double *a, double z) { for (int i = 0; i < 9; i++) { "
           "for (int k = 0; k < 20; k++) { z /= 2; if (z < 1) break; } a[i] = z; } }",
           "for i=0..8 {w k@1; r k@1 ~rw z ~r z ~+rw k@1 1d; r z w a[i:8]}");
    expect(
        "double sum(double *p) { double s = 0; for (int d = 0; d < 2; d++) s += p[d]; return s; }"
        "void f(double x[][2], double *e) { for (int i = 0; i < 9; i++) e[i] = sum(x[i]); }",
        "for d=0..1 {r p[d:8] +rw s 1d} | for i=0..8 {r x[i:16][0:8] r x[i:16][1:8] w e[i:8] 2d}");
}

TEST(results_come_back_through_pointers) {
    expect("double modf(double, double *); void f(double *a, double *b, double w) { "
           "for (int i = 0; i < 9; i++) { b[i] = w; a[i] = modf(a[i], &w); } }",
           "for i=0..8 {r w w b[i:8]; r a[i:8] w w w a[i:8] 1d}");
}

TEST(shifts_and_sampled_rows_get_likely_values) {
    expect("void f(int n, int g, double *a) { for (int j = g; j < n + g; j++) "
           "for (int i = g; i < n + g; i++) a[j * (n + 2 * g) + i] = 0; }",
           "for j=g..n+g-1 {for i=g..n+g-1 {w a[j:8*n+16*g][i:8]}} g=1? n=1000?");
    expect("void f(int n, int r, int p, double *a) { "
           "for (int i = r * n / p; i < (r + 1) * n / p; i++) a[i] = 0; }",
           "for i=(n*r)/p..((n*r+n)/p)-1 {w a[i:8]} n=1000? r=0? p=32?");
    expect("void f(int w, int n, double *a) { for (int y = 0; y < n; y++) "
           "for (int x = 0; x < n; x++) a[y * w + x * w / n] = 0; }",
           "for y=0..n-1 {for x=0..n-1 {w a[y:8*w][(x*w)/n:8]}} n=1000? w=1000?");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(declared_arrays_keep_their_dimensions),
        cmocka_unit_test(flat_arrays_are_split_into_dimensions),
        cmocka_unit_test(pointers_and_structures_are_followed),
        cmocka_unit_test(buffers_take_turns),
        cmocka_unit_test(conditions_become_guards_or_doubts),
        cmocka_unit_test(scalars_reductions_and_flops_are_counted),
        cmocka_unit_test(openmp_pragmas_are_read),
        cmocka_unit_test(sizes_come_from_the_source),
        cmocka_unit_test(unknown_sizes_get_values_that_suit_them),
        cmocka_unit_test(refusals_say_why),
        cmocka_unit_test(loops_inside_a_skipped_one_are_nests),
        cmocka_unit_test(running_variables_are_named),
        cmocka_unit_test(slow_operations_are_counted),
        cmocka_unit_test(error_exits_are_taken_never_to_run),
        cmocka_unit_test(some_loops_are_part_of_a_statement),
        cmocka_unit_test(results_come_back_through_pointers),
        cmocka_unit_test(shifts_and_sampled_rows_get_likely_values),
    };
    return RUN_TESTS(tests);
}
