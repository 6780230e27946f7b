/* New values on the same pattern. */
#include "samples.h"

#include "base/random.h"
#include "base/real.h"

static void scale_values(sample *s, double factor) {
    for (int64_t at = 0; at < s->arrays.entries; at++)
        tw_store_real(s->values, s->arrays.precision, at,
                      factor * tw_load_real(s->values, s->arrays.precision, at));
}

static void redraw_values(sample *s, uint64_t seed) {
    for (int64_t at = 0; at < s->arrays.entries; at++)
        tw_store_real(s->values, s->arrays.precision, at,
                      (double)tw_random_below(&seed, 900) - 450);
}

/* Scaling keeps symmetry and repeats, one changed entry breaks them a little, and new random values
 * break them everywhere. Each step also has a transpose to keep up to date. */
TEST(any_new_values_give_the_right_product) {
    for (uint64_t seed = 0; seed < 250; seed++) {
        sample s = sample_make(recipe_random(seed));
        tw_sparse *matrix = matrix_make(&s, options_random(seed));
        for (int step = 0; step < 4; step++) {
            if (step == 0)
                scale_values(&s, -2);
            else if (step == 1 && s.arrays.entries > 0)
                tw_store_real(s.values, s.arrays.precision, (int64_t)seed % s.arrays.entries, 777);
            else
                redraw_values(&s, seed + step);
            assert_ok(tw_sparse_update(matrix, &s.arrays));
            assert_products_match(matrix, &s.arrays, seed);
        }
        tw_sparse_free(matrix);
        sample_free(&s);
    }
}

/* Encoding again is seen in that it gives up the shared values. */
TEST(values_that_keep_their_repeats_are_written_in_place) {
    sample s = sample_make((recipe){BANDED, 3000, 3000, 7, 1, true, true, .seed = 1});
    tw_sparse *matrix = matrix_make(&s, (tw_sparse_options){.one_triangle = TW_ALWAYS});
    tw_sparse_info before = info_of(matrix);
    assert_true(before.shares_values && before.one_triangle);
    scale_values(&s, 3);
    assert_ok(tw_sparse_update(matrix, &s.arrays));
    assert_true(info_of(matrix).shares_values && info_of(matrix).one_triangle);
    assert_int_equal(info_of(matrix).bytes, before.bytes);
    redraw_values(&s, 1);
    assert_ok(tw_sparse_update(matrix, &s.arrays));
    assert_false(info_of(matrix).symmetric || info_of(matrix).one_triangle);
    tw_sparse_free(matrix);
    sample_free(&s);
}

TEST(another_pattern_is_refused_and_changes_nothing) {
    sample s = sample_make((recipe){BANDED, 200, 300, 5, 500, .seed = 2});
    sample other = sample_make((recipe){BANDED, 200, 300, 5, 500, .seed = 2});
    tw_sparse *matrix = matrix_make(&s, (tw_sparse_options){0});
    redraw_values(&other, 3);
    other.cols[0] = 299;
    assert_fails(tw_sparse_update(matrix, &other.arrays), TW_BAD_INPUT, "in other places");
    other.arrays.entries--;
    assert_fails(tw_sparse_update(matrix, &other.arrays), TW_BAD_INPUT, "200 x 300 with");
    other.arrays.precision = TW_SINGLE;
    assert_fails(tw_sparse_update(matrix, &other.arrays), TW_BAD_INPUT, "precision");
    assert_products_match(matrix, &s.arrays, 0);
    tw_sparse_free(matrix);
    sample_free(&s);
    sample_free(&other);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_new_values_give_the_right_product),
        cmocka_unit_test(values_that_keep_their_repeats_are_written_in_place),
        cmocka_unit_test(another_pattern_is_refused_and_changes_nothing),
    };
    return RUN_TESTS(tests);
}
