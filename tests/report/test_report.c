#include "testing.h"

#include "report/json.h"
#include "report/table.h"
#include "report/text.h"

#include <math.h>

#define assert_text(made, expected) assert_string_equal((made).text, expected)

static FILE *open_page(tw_text *page) {
    *page = (tw_text){""};
    return fmemopen(page->text, sizeof page->text, "w");
}

static tw_text printable(const char *text, int most_columns) {
    tw_text page;
    FILE *stream = open_page(&page);
    tw_write_printable(stream, text, most_columns);
    fclose(stream);
    return page;
}

TEST(counts_are_grouped) {
    assert_text(tw_text_count(999), "999");
    assert_text(tw_text_count(1002003), "1,002,003");
    assert_text(tw_text_count(INT64_MIN), "-9,223,372,036,854,775,808");
    assert_text(tw_text_counted(1, "row", "rows"), "1 row");
    assert_text(tw_text_counted(0, "row", "rows"), "0 rows");
}

TEST(quantities_keep_three_digits_across_unit_borders) {
    assert_text(tw_text_bytes(999), "999 B");
    assert_text(tw_text_bytes(1536), "1.50 KiB");
    assert_text(tw_text_bytes((1 << 20) - 1), "1.00 MiB");
    assert_text(tw_text_seconds(9.996e-6), "10.0 µs");
    assert_text(tw_text_seconds(0.9996), "1.00 s");
    assert_text(tw_text_seconds(4321), "4321 s");
    assert_text(tw_text_rate(15.24e9, "B"), "15.2 GB/s");
    assert_text(tw_text_percent(0.99999), "100%");
    assert_text(tw_text_percent(NAN), "-");
    assert_text(tw_text_rate(INFINITY, "B"), "-");
}

TEST(outside_text_stays_text) {
    assert_text(printable("größe 行列", INT_MAX), "größe 行列");
    assert_text(printable("\033[2J\n\xc2\x9b", INT_MAX), "\\x1b[2J\\x0a\\xc2\\x9b");
    assert_text(printable("\xed\xa0\x80 \xe2\x82", INT_MAX), "\\xed\\xa0\\x80 \\xe2\\x82");
    assert_text(printable("行列", 3), "行");
    assert_int_equal(tw_printable_width("µ行\t"), 1 + 2 + 4);
}

TEST(tables_align_by_width_on_the_screen) {
    tw_table table = {.align = "lr", .indent = 1};
    tw_table_row(&table, "行", "5 µs", "");
    tw_table_row(&table, "long");
    tw_table_rowf(&table, "", "%d ms", 100);
    tw_table_add_cell(&table, "\n");
    tw_text page;
    FILE *stream = open_page(&page);
    tw_table_print(&table, stream);
    fclose(stream);
    assert_text(page, " 行      5 µs\n"
                      " long\n"
                      "       100 ms  \\x0a\n");
}

TEST(json_keeps_every_bit_and_stays_valid) {
    json_t *object = json_object();
    tw_json_set_number(object, "third", 1.0 / 3);
    tw_json_set_number(object, "nan", NAN);
    tw_json_set_text(object, "name", "\"\xff");
    tw_text page;
    FILE *stream = open_page(&page);
    tw_json_print(object, stream);
    fclose(stream);
    json_t *read = json_loads(page.text, 0, NULL);
    assert_true(json_real_value(json_object_get(read, "third")) == 1.0 / 3);
    assert_true(json_is_null(json_object_get(read, "nan")));
    assert_string_equal(json_string_value(json_object_get(read, "name")), "\"\\xff");
    json_decref(read);
    json_decref(object);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(counts_are_grouped),
        cmocka_unit_test(quantities_keep_three_digits_across_unit_borders),
        cmocka_unit_test(outside_text_stays_text),
        cmocka_unit_test(tables_align_by_width_on_the_screen),
        cmocka_unit_test(json_keeps_every_bit_and_stays_valid),
    };
    return RUN_TESTS(tests);
}
