/* PROGRAM SEED < RUNS calls original_SEED and tiled_SEED on the same memory, and compares all of
 * it.
 *
 * A run is a line of: a label; 1 if reals are to be whole; the bytes of the block; the number of
 * integers, and each; the number of arrays, and for each its name, its type, its first byte, its
 * elements, the number of its row pointers, and the element that each leads to.
 *
 * It prints each label, then "original" once that has returned, and then a verdict. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_INTEGERS = 16, MOST_ARRAYS = 16, MOST_RESULTS = 64, GUARD = 0x3d };

typedef void entry(const long long *integers, void **arrays, long long *seen);

typedef struct array {
    char name[32], type;
    long long start, count;
    void **rows;
} array;

typedef struct run {
    char label[256];
    long long is_whole, bytes, array_count, integers[MOST_INTEGERS];
    array arrays[MOST_ARRAYS];
    unsigned char *block;
} run;

/* The harness adds a line that counts to each copy of an original nest in the output. */
int fallbacks;

/* Null in a program without ASan. */
__attribute__((weak)) void poison(const void *, size_t) __asm__("__asan_poison_memory_region");
__attribute__((weak)) void unpoison(const void *, size_t) __asm__("__asan_unpoison_memory_region");

static void require(bool holds, const char *cause) {
    if (!holds) {
        fprintf(stderr, "driver: %s\n", cause);
        exit(2);
    }
}

static void *allocate(size_t bytes) {
    void *memory = NULL;
    require(posix_memalign(&memory, 64, bytes) == 0, "not enough memory");
    return memory;
}

static long long read_number(void) {
    char word[32];
    require(scanf("%31s", word) == 1, "a run is cut short");
    return strtoll(word, NULL, 10);
}

static long long element_bytes(const array *a) {
    return a->type == 'd' ? 8 : a->type == 'b' ? 1 : 4;
}

static void read_array(array *a, unsigned char *block) {
    require(scanf("%31s %c", a->name, &a->type) == 2, "a run is cut short");
    a->start = read_number();
    a->count = read_number();
    const long long rows = read_number();
    a->rows = rows ? allocate(rows * sizeof *a->rows) : NULL;
    for (long long row = 0; row < rows; row++)
        a->rows[row] = block + a->start + read_number() * element_bytes(a);
}

static bool read_run(run *r) {
    if (scanf("%255s", r->label) != 1)
        return false;
    r->is_whole = read_number();
    r->bytes = read_number();
    r->block = allocate(r->bytes);
    const long long integer_count = read_number();
    require(integer_count <= MOST_INTEGERS, "too many integers");
    for (int i = 0; i < integer_count; i++)
        r->integers[i] = read_number();
    r->array_count = read_number();
    require(r->array_count <= MOST_ARRAYS, "too many arrays");
    for (int i = 0; i < r->array_count; i++)
        read_array(&r->arrays[i], r->block);
    return true;
}

static uint32_t random_bits(void) {
    static uint64_t state = 1;
    state = state * UINT64_C(6364136223846793005) + 1;
    return (uint32_t)(state >> 32);
}

/* Reals are small, so that eliminations without pivoting stay finite. */
static void fill(const run *r, const array *a) {
    void *data = r->block + a->start;
    for (long long i = 0; i < a->count; i++) {
        const uint32_t bits = random_bits();
        const double real = r->is_whole ? 1 + (bits >> 31) : bits / 8.6e9 - 0.25;
        if (a->type == 'd')
            ((double *)data)[i] = real;
        else if (a->type == 'f')
            ((float *)data)[i] = (float)real;
        else if (a->type == 'i')
            ((int *)data)[i] = (int)(bits >> 24);
        else
            ((uint8_t *)data)[i] = (uint8_t)(bits >> 24);
    }
}

/* The bits of a NaN are the compiler's choice, and large whole numbers are rounded. */
static bool is_comparable(const run *r, const long long *seen) {
    const double limit = r->is_whole ? 0x1p24 : INFINITY;
    double returned;
    memcpy(&returned, seen, sizeof returned);
    bool is_in_range = fabs(returned) < limit;
    for (const array *a = r->arrays; a < r->arrays + r->array_count; a++) {
        const void *data = r->block + a->start;
        for (long long i = 0; i < a->count && a->type == 'd'; i++)
            is_in_range &= fabs(((const double *)data)[i]) < limit;
        for (long long i = 0; i < a->count && a->type == 'f'; i++)
            is_in_range &= fabsf(((const float *)data)[i]) < limit;
    }
    return is_in_range;
}

static void call(entry *function, const run *r, long long *seen) {
    void *pointers[MOST_ARRAYS];
    if (poison)
        poison(r->block, r->bytes);
    for (int i = 0; i < r->array_count; i++) {
        const array *a = &r->arrays[i];
        pointers[i] = a->rows ? (void *)a->rows : r->block + a->start;
        if (unpoison)
            unpoison(r->block + a->start, a->count * element_bytes(a));
    }
    function(r->integers, pointers, seen);
    if (unpoison)
        unpoison(r->block, r->bytes);
}

static void print_first_difference(const run *r, const unsigned char *expected) {
    long long byte = 0;
    while (r->block[byte] == expected[byte])
        byte++;
    for (const array *a = r->arrays; a < r->arrays + r->array_count; a++)
        if (byte >= a->start && byte < a->start + a->count * element_bytes(a)) {
            printf("differs in element %lld of %s\n", (byte - a->start) / element_bytes(a),
                   a->name);
            return;
        }
    printf("differs in a guard zone, at byte %lld\n", byte);
}

/* `expected` and `expected_seen` are what the original made of `before`. */
static bool matches(entry *tiled, const run *r, const unsigned char *before,
                    const unsigned char *expected, const long long *expected_seen) {
    long long seen[MOST_RESULTS] = {0};
    memcpy(r->block, before, r->bytes);
    fallbacks = 0;
    call(tiled, r, seen);
    if (memcmp(r->block, expected, r->bytes) != 0) {
        print_first_difference(r, expected);
        return false;
    }
    for (int i = 0; i < MOST_RESULTS; i++)
        if (seen[i] != expected_seen[i]) {
            if (i == 0)
                puts("differs in the value returned");
            else
                printf("differs in seen[%d]: %lld for %lld\n", i - 1, seen[i], expected_seen[i]);
            return false;
        }
    puts(memcmp(before, expected, r->bytes) == 0 ? "idle" : fallbacks ? "fallback" : "new");
    return true;
}

static bool passes(entry *original, entry *tiled, const run *r) {
    unsigned char *before = allocate(r->bytes), *expected = allocate(r->bytes);
    long long seen[MOST_RESULTS] = {0};
    memset(r->block, GUARD, r->bytes);
    for (int i = 0; i < r->array_count; i++)
        fill(r, &r->arrays[i]);
    memcpy(before, r->block, r->bytes);
    printf("%s ", r->label);
    call(original, r, seen);
    printf("original ");
    memcpy(expected, r->block, r->bytes);
    bool has_passed = true;
    if (is_comparable(r, seen))
        has_passed = matches(tiled, r, before, expected, seen);
    else
        puts("overflowed");
    free(before);
    free(expected);
    return has_passed;
}

static entry *find(const char *version, const char *seed) {
    char name[64];
    snprintf(name, sizeof name, "%s_%s", version, seed);
    const void *address = dlsym(RTLD_DEFAULT, name);
    require(address, "no such seed in this program");
    entry *function;
    memcpy(&function, &address, sizeof function);
    return function;
}

int main(int count, char **arguments) {
    require(count == 2, "usage: PROGRAM SEED < RUNS");
    setvbuf(stdout, NULL, _IONBF, 0);
    entry *original = find("original", arguments[1]), *tiled = find("tiled", arguments[1]);
    bool has_passed = true;
    for (run r; has_passed && read_run(&r);) {
        has_passed = passes(original, tiled, &r);
        for (int i = 0; i < r.array_count; i++)
            free(r.arrays[i].rows);
        free(r.block);
    }
    return !has_passed;
}
