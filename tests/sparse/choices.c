/* The builder finds the structure that is there, and the result is small. */
#include "samples.h"

static tw_sparse_info info_for(recipe r, tw_sparse_options options) {
    sample s = sample_make(r);
    tw_sparse *matrix = matrix_make(&s, options);
    tw_sparse_info info = info_of(matrix);
    tw_sparse_free(matrix);
    sample_free(&s);
    return info;
}

static double share_of(tw_sparse_info info, tw_encoding encoding) {
    return (double)info.encodings[encoding].entries / (double)info.entries;
}

static double size_against_csr(tw_sparse_info info) {
    int64_t entry_bytes = info.precision == TW_SINGLE ? 8 : 12;
    return (double)info.bytes / (double)(info.entries * entry_bytes + 4 * (info.rows + 1));
}

static const tw_sparse_options defaults = {0};

TEST(bands_become_diagonals) {
    tw_sparse_info info =
        info_for((recipe){BANDED, 6000, 6000, 9, 2000, .flawless = true}, defaults);
    assert_true(share_of(info, TW_ENCODING_DIAGONALS) > 0.95 && size_against_csr(info) < 0.7);
}

TEST(constant_bands_take_almost_no_memory) {
    tw_sparse_info info =
        info_for((recipe){BANDED, 20000, 20000, 9, 1, .flawless = true}, defaults);
    assert_true(info.shares_values && size_against_csr(info) < 0.02);
}

TEST(nodes_become_blocks) {
    tw_sparse_info info =
        info_for((recipe){NODES, 3000, 3000, 40, 2000, .flawless = true}, defaults);
    assert_true(share_of(info, TW_ENCODING_BLOCKS) > 0.95 && size_against_csr(info) < 0.75);
}

TEST(one_triangle_halves_the_size) {
    recipe r = {NODES, 12000, 12000, 40, 2000, .symmetric = true, .flawless = true};
    tw_sparse_info whole = info_for(r, (tw_sparse_options){.one_triangle = TW_NEVER});
    tw_sparse_info half = info_for(r, (tw_sparse_options){.one_triangle = TW_ALWAYS});
    assert_true(whole.symmetric && !whole.one_triangle && half.one_triangle);
    assert_true((double)half.bytes < 0.6 * (double)whole.bytes);
}

TEST(a_few_values_in_any_order_are_stored_once) {
    recipe r = {RANDOM, 9000, 60000, 20, .distinct = 7};
    assert_true(size_against_csr(info_for(r, defaults)) < 0.3);
    assert_false(info_for(r, (tw_sparse_options){.share_values = TW_NEVER}).shares_values);
}

TEST(the_papers_encoding_can_be_asked_for) {
    tw_sparse_info info = info_for((recipe){RANDOM, 2400, 2400, 10, .distinct = 2000},
                                   (tw_sparse_options){.encoding = TW_ENCODING_CBCOO});
    tw_encoding_use use = info.encodings[TW_ENCODING_CBCOO];
    assert_int_equal(use.entries, info.entries);
    assert_in_range(use.bytes, 4 * use.blocks + 8 * use.entries, 5 * use.blocks + 8 * use.entries);
}

/* Below a few thousand entries, the handle and one panel's padding outweigh what is saved. */
TEST(no_matrix_is_larger_than_csr) {
    for (uint64_t seed = 0; seed < 600; seed++) {
        tw_sparse_info info = info_for(recipe_random(seed), defaults);
        if (info.entries >= 4000 && size_against_csr(info) > 1)
            fail_msg("seed %d: %g of CSR", (int)seed, size_against_csr(info));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bands_become_diagonals),
        cmocka_unit_test(constant_bands_take_almost_no_memory),
        cmocka_unit_test(nodes_become_blocks),
        cmocka_unit_test(one_triangle_halves_the_size),
        cmocka_unit_test(a_few_values_in_any_order_are_stored_once),
        cmocka_unit_test(the_papers_encoding_can_be_asked_for),
        cmocka_unit_test(no_matrix_is_larger_than_csr),
    };
    return RUN_TESTS(tests);
}
