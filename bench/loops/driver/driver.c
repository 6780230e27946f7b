/* PROGRAM SEED FLUSH_BYTES calls a kernel once on random data, after writing that many other bytes.
 * It prints the call's seconds, and a hash of every array and of the value returned. */
#include "driver.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { PAGE_BYTES = 4096, SHORTEST_LINE = 16, MOST_ARRAYS = 64 };

static const size_t element_bytes[] = {
    sizeof(double), sizeof(float), sizeof(long), sizeof(int), sizeof(short), 1, 1};

static struct {
    const void *data;
    size_t bytes;
} arrays[MOST_ARRAYS];
static int array_count;
static uint64_t random_state, hash;
static size_t flush_bytes;
static double seconds;

static _Noreturn void fail(const char *cause) {
    fprintf(stderr, "%s\n", cause);
    exit(1);
}

static void *allocate(size_t count, size_t bytes_each) {
    void *pages;
    size_t bytes;
    if (__builtin_mul_overflow(count, bytes_each, &bytes) ||
        posix_memalign(&pages, PAGE_BYTES, bytes) != 0)
        fail("not enough memory for the kernel's arrays");
    return pages;
}

/* One step of a linear congruential generator, as every instruction is slow under cachegrind. */
static uint32_t random_bits(void) {
    random_state = random_state * UINT64_C(6364136223846793005) + 1;
    return (uint32_t)(random_state >> 40);
}

#define FILL(type, value)                                                                          \
    for (size_t i = 0; i < bytes / sizeof(type); i++)                                              \
    ((type *)array)[i] = (type)(value)

void driver_fill(driver_type type, void *array, size_t bytes) {
    if (array_count == MOST_ARRAYS)
        fail("the kernel has too many arrays");
    if ((uintptr_t)array % PAGE_BYTES != 0)
        fail("a static array does not start on a page; it must have no initialiser");
    arrays[array_count].data = array;
    arrays[array_count++].bytes = bytes;
    if (type == DRIVER_DOUBLE)
        FILL(double, random_bits() / 16777259.0);
    else if (type == DRIVER_FLOAT)
        FILL(float, random_bits() * 0x1p-24);
    else if (type == DRIVER_LONG)
        FILL(long, random_bits() >> 14);
    else if (type == DRIVER_INT)
        FILL(int, random_bits() >> 14);
    else if (type == DRIVER_SHORT)
        FILL(short, (int)(random_bits() >> 12) - 2048);
    else if (type == DRIVER_BYTE)
        FILL(unsigned char, random_bits() >> 16);
    else
        FILL(char, 'a' + (random_bits() >> 22));
}

void *driver_array(driver_type type, size_t count) {
    void *array = allocate(count, element_bytes[type]);
    driver_fill(type, array, count * element_bytes[type]);
    return array;
}

void *driver_dominant(driver_type type, size_t side) {
    void *matrix = driver_array(type, side * side);
    for (size_t at = 0; at < side * side; at += side + 1)
        if (type == DRIVER_DOUBLE)
            ((double *)matrix)[at] += (double)side;
        else if (type == DRIVER_FLOAT)
            ((float *)matrix)[at] += (float)side;
        else
            fail("DOMINANT is only for double and float");
    return matrix;
}

void *driver_rows(void *block, size_t rows, size_t row_bytes) {
    char **pointers = allocate(rows, sizeof *pointers);
    for (size_t row = 0; row < rows; row++)
        pointers[row] = (char *)block + row * row_bytes;
    return pointers;
}

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

void driver_start(void) {
    volatile char *other = allocate(flush_bytes, 1);
    for (size_t at = 0; at < flush_bytes; at += SHORTEST_LINE)
        other[at] = 0;
    seconds = -now();
}

void driver_stop(void) { seconds += now(); }

static uint64_t stir(uint64_t sum, uint64_t word) {
    sum = (sum ^ word) * UINT64_C(0x9e3779b97f4a7c15);
    return sum ^ (sum >> 32);
}

void driver_hash(const void *data, size_t bytes) {
    const unsigned char *next = data;
    uint64_t sum = hash, word;
    for (; bytes >= sizeof word; next += sizeof word, bytes -= sizeof word) {
        memcpy(&word, next, sizeof word);
        sum = stir(sum, word);
    }
    while (bytes-- > 0)
        sum = stir(sum, *next++);
    hash = sum;
}

int main(int count, char **arguments) {
    if (count != 3)
        fail("usage: PROGRAM SEED FLUSH_BYTES");
    random_state = stir(0, strtoull(arguments[1], NULL, 10));
    flush_bytes = strtoull(arguments[2], NULL, 10);
    driver_call();
    for (int i = 0; i < array_count; i++)
        driver_hash(arrays[i].data, arrays[i].bytes);
    printf("%.9f %016" PRIx64 "\n", seconds, hash);
    return 0;
}
