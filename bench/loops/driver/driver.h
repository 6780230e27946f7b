/* What the call of a kernel is written with. `tilewright bench loops` carries this header and
 * driver.c as text, and compiles them with each kernel; docs/benchmarks.md describes the macros. */
#ifndef TW_BENCH_LOOPS_DRIVER_H
#define TW_BENCH_LOOPS_DRIVER_H

#include <stddef.h>
#include <stdint.h>

typedef enum driver_type {
    DRIVER_DOUBLE,
    DRIVER_FLOAT,
    DRIVER_LONG,
    DRIVER_INT,
    DRIVER_SHORT,
    DRIVER_BYTE,
    DRIVER_LETTER
} driver_type;

/* clang-format off */
#define DRIVER_TYPE(type)                                                                          \
    _Generic((type)0, double: DRIVER_DOUBLE, float: DRIVER_FLOAT, long: DRIVER_LONG,               \
             unsigned long: DRIVER_LONG, int: DRIVER_INT, unsigned: DRIVER_INT,                    \
             short: DRIVER_SHORT, unsigned short: DRIVER_SHORT, signed char: DRIVER_BYTE,          \
             unsigned char: DRIVER_BYTE, char: DRIVER_LETTER)
/* clang-format on */

void *driver_array(driver_type type, size_t count);
void *driver_dominant(driver_type type, size_t side);
void *driver_rows(void *block, size_t rows, size_t row_bytes);
void driver_fill(driver_type type, void *array, size_t bytes);
void driver_start(void);
void driver_stop(void);
void driver_hash(const void *data, size_t bytes);

/* Generated for each kernel: it makes the arguments, and ends with a DRIVER_CALL. */
void driver_call(void);

#define ARRAY(type, count) driver_array(DRIVER_TYPE(type), count)
#define DOMINANT(type, side) driver_dominant(DRIVER_TYPE(type), side)
#define ROWS_IN(type, block, rows, cols) driver_rows(block, rows, (cols) * sizeof(type))
#define ROWS(type, rows, cols) ROWS_IN(type, ARRAY(type, (rows) * (cols)), rows, cols)

/* With -fdata-sections an array has a section of its own. Clang ignores an alignment in a later
 * declaration, but the assembler takes one for the section. */
#define DRIVER_STATIC(type, array)                                                                 \
    __asm__(".pushsection .bss." #array ",\"aw\",%nobits\n.balign 4096\n.popsection");             \
    driver_fill(DRIVER_TYPE(type), array, sizeof(array))

#define DRIVER_VALUE_OF(call)                                                                      \
    __builtin_choose_expr(__builtin_types_compatible_p(__typeof__(call), void), ((call), 0), (call))

/* Through a volatile pointer, the kernel is neither inlined nor fitted to its arguments. So it is
 * compiled as if the caller were in another file, and its static arrays can still be reached. */
#define DRIVER_CALL(kernel, arguments)                                                             \
    __typeof__(kernel) *volatile driver_entry = kernel;                                            \
    driver_start();                                                                                \
    __auto_type driver_result = DRIVER_VALUE_OF(driver_entry arguments);                           \
    driver_stop();                                                                                 \
    driver_hash(&driver_result, sizeof driver_result)

#endif
