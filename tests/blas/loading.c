/* Where errors go, for each way to load the overlay. This program links no BLAS. */
#include "blas/blas.h"
#include "blas/systems.h"
#include "testing.h"

#include <dlfcn.h>
#include <stdio.h>
#include <unistd.h>

#define FUNCTION(library, name) ((__typeof__(&(name)))dlsym(library, #name))

void mock_fail(int position);
int mock_take_position(void);

static void *overlay, *mock;

static void *load(const char *path, int scope) {
    void *library = dlopen(path, RTLD_NOW | scope);
    if (!library)
        fail_msg("%s", dlerror());
    return library;
}

static int unload(void **state) {
    (void)state;
    if (mock)
        (void)dlclose(mock);
    (void)dlclose(overlay);
    mock = overlay = NULL;
    return dlopen(OVERLAY, RTLD_NOW | RTLD_NOLOAD) || dlopen(MOCK_BLAS, RTLD_NOW | RTLD_NOLOAD);
}

static void pass_illegal_lda(void) {
    int info = 0;
    FUNCTION(overlay, dgesv_)(INT(2), INT(1), NULL, INT(1), NULL, NULL, INT(2), &info);
    assert_int_equal(info, -4);
}

static void expect_printed(void (*action)(void), const char *expected) {
    int ends[2], saved = dup(STDERR_FILENO);
    char text[100] = "";
    assert_int_equal(pipe(ends), 0);
    (void)dup2(ends[1], STDERR_FILENO);
    action();
    (void)dup2(saved, STDERR_FILENO);
    (void)close(saved);
    (void)close(ends[1]);
    assert_true(read(ends[0], text, sizeof text - 1) >= 0);
    (void)close(ends[0]);
    assert_string_equal(text, expected);
}

static const char lda_message[] = "tilewright: argument 4 of DGESV is illegal\n";

TEST(alone_it_computes_and_reports) {
    overlay = load(OVERLAY, RTLD_GLOBAL);
    assert_null(dlsym(overlay, "daxpy_"));
    double a = 4, b = 2;
    int pivot, info;
    FUNCTION(overlay, dgesv_)(INT(1), INT(1), &a, INT(1), &pivot, &b, INT(1), &info);
    assert_true(b == 0.5);
    expect_printed(pass_illegal_lda, lda_message);
}

static void report_from_fortran_and_c(void) {
    FUNCTION(overlay, xerbla_)("DSYEVand more", INT(1), 5);
    FUNCTION(overlay, xerbla_)("DPOTRF", INT(2), SIZE_MAX);
}

TEST(a_name_ends_at_its_length_or_its_null) {
    overlay = load(OVERLAY, RTLD_LOCAL);
    expect_printed(report_from_fortran_and_c, "tilewright: argument 1 of DSYEV is illegal\n"
                                              "tilewright: argument 2 of DPOTRF is illegal\n");
}

static void expect_mock_to_get_all_errors(int mock_scope) {
    overlay = load(OVERLAY, RTLD_GLOBAL);
    mock = load(MOCK_BLAS, mock_scope);
    FUNCTION(mock, mock_fail)(9);
    assert_int_equal(FUNCTION(mock, mock_take_position)(), 9);
    expect_printed(pass_illegal_lda, "");
    assert_int_equal(FUNCTION(mock, mock_take_position)(), 4);
}

TEST(a_later_library_keeps_its_handler) { expect_mock_to_get_all_errors(RTLD_GLOBAL); }

TEST(a_private_module_keeps_its_handler) { expect_mock_to_get_all_errors(RTLD_LOCAL); }

TEST(opened_privately_it_leaves_other_modules_alone) {
    mock = load(MOCK_BLAS, RTLD_LOCAL);
    overlay = load(OVERLAY, RTLD_LOCAL);
    expect_printed(pass_illegal_lda, lda_message);
    assert_int_equal(FUNCTION(mock, mock_take_position)(), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(alone_it_computes_and_reports, unload),
        cmocka_unit_test_teardown(a_name_ends_at_its_length_or_its_null, unload),
        cmocka_unit_test_teardown(a_later_library_keeps_its_handler, unload),
        cmocka_unit_test_teardown(a_private_module_keeps_its_handler, unload),
        cmocka_unit_test_teardown(opened_privately_it_leaves_other_modules_alone, unload),
    };
    return RUN_TESTS(tests);
}
