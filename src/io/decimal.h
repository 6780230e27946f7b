/* Exact conversion between decimal text and doubles, in any locale.
 *
 * The scanners load eight bytes at a time: that many must be readable after the text, which must
 * end in a character that is no part of a number. */
#ifndef TW_IO_DECIMAL_H
#define TW_IO_DECIMAL_H

#include <endian.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

enum {
    TW_WORD_DIGITS = 19,    /* the most that always fit 64 bits */
    TW_MOST_DIGITS = 1100,  /* above the longest exact expansion of a double */
    TW_LOWEST_POWER = -342, /* of ten, in the table */
    TW_HIGHEST_POWER = 341, /* turns the smallest double into 17 or 18 digits */
    TW_DECIMAL_ROOM = 40    /* what writing one number may touch; at most 24 bytes are its text */
};

typedef unsigned __int128 tw_uint128;

/* The number is its digits, read as a whole number, times ten to the exponent. */
typedef struct tw_decimal {
    const char *first; /* of the digits, among which may be a point */
    int64_t digit_count;
    uint64_t digits; /* meaningful up to TW_WORD_DIGITS */
    int64_t exponent;
    bool negative, has_point, has_exponent;
} tw_decimal;

/* The leading 128 bits of each power of ten, rounded down. tw_decimal_prepare fills it in, and
 * must have been called before any conversion. */
extern tw_uint128 tw_powers_of_ten[TW_HIGHEST_POWER - TW_LOWEST_POWER + 1];
void tw_decimal_prepare(void);

/* The nearest double, for any number that was scanned. */
double tw_decimal_round_slowly(tw_decimal number);

/* Both return the end of the text, which has no terminator. A double gets the first of 15, 16 and
 * 17 digits that surely reads back to it, less trailing zeros. */
char *tw_print_double(char *out, double value);
char *tw_print_whole(char *out, uint64_t value);

static inline bool tw_is_digit(char c) { return c >= '0' && c <= '9'; }

/* D, E, d or e. */
static inline bool tw_is_exponent_letter(char c) { return (c | 0x21) == 'e'; }

/* Appends the digits at `at` to *value, modulo 2^64, and returns their end. */
static inline const char *tw_scan_digits(const char *at, uint64_t *value) {
    for (; tw_is_digit(*at); at++)
        *value = *value * 10 + (*at - '0');
    return at;
}

/* The same, eight at a time. That pays for fractions, which are long and vary in length. */
static inline const char *tw_scan_many_digits(const char *at, uint64_t *value) {
    static const uint32_t tens[] = {1, 10, 100, 1000, 10000, 100000, 1000000, 10000000, 100000000};
    const uint64_t ones = 0x0101010101010101;
    for (;;) {
        uint64_t bytes;
        memcpy(&bytes, at, sizeof bytes);
        bytes = le64toh(bytes) ^ ('0' * ones);
        uint64_t others = (bytes | (bytes + (0x80 - 10) * ones)) & (0x80 * ones);
        int count = others ? __builtin_ctzll(others) / 8 : 8;
        /* In two halves, because a shift by 64 is undefined. */
        bytes = bytes << (32 - 4 * count) << (32 - 4 * count);
        uint64_t pairs = (bytes * (10 << 8 | 1)) >> 8 & 0x00ff00ff00ff00ff;
        uint64_t fours = (pairs * (100 << 16 | 1)) >> 16 & 0x0000ffff0000ffff;
        *value = *value * tens[count] + ((fours * (10000ULL << 32 | 1)) >> 32);
        if (others)
            return at + count;
        at += 8;
    }
}

/* Adds a signed exponent to the number. Returns its end, or null if it has no digits. */
static inline const char *tw_scan_exponent(const char *at, tw_decimal *number) {
    enum { FAR_OUT_OF_RANGE = 100000 };
    bool negative = *at == '-';
    at += negative | (*at == '+');
    const char *first = at;
    int64_t power = 0;
    for (; tw_is_digit(*at); at++)
        power = power < FAR_OUT_OF_RANGE ? power * 10 + (*at - '0') : power;
    number->exponent += negative ? -power : power;
    number->has_exponent = true;
    return at > first ? at : NULL;
}

/* Scans a number such as -1.5, .5e3 or 1D-3. Returns its end, or null if there is none. */
static inline const char *tw_scan_decimal(const char *at, tw_decimal *number) {
    *number = (tw_decimal){.negative = *at == '-'};
    at += number->negative | (*at == '+');
    number->first = at;
    at = tw_scan_digits(at, &number->digits);
    if (*at == '.') {
        const char *fraction = at + 1;
        at = tw_scan_many_digits(fraction, &number->digits);
        number->exponent = fraction - at;
        number->has_point = true;
    }
    number->digit_count = at - number->first - number->has_point;
    if (number->digit_count == 0 || number->digit_count > TW_MOST_DIGITS)
        return NULL;
    return tw_is_exponent_letter(*at) ? tw_scan_exponent(at + 1, number) : at;
}

/* floor(log2(10^power)), for every power in the table. */
static inline int tw_binary_exponent(int64_t power) { return (int)((power * 217706) >> 16); }

/* The leading 128 bits of a word times the table's entry: less than 2 below the true product. */
static inline tw_uint128 tw_times_power(uint64_t word, int64_t power) {
    tw_uint128 factor = tw_powers_of_ten[power - TW_LOWEST_POWER];
    return (tw_uint128)word * (uint64_t)(factor >> 64) +
           ((tw_uint128)word * (uint64_t)factor >> 64);
}

/* The bits of the double nearest to digits * 10^power, after Eisel and Lemire. False if that is not
 * a normal number, or so close to a tie that the product's error could decide the rounding. */
static inline bool tw_round_quickly(uint64_t digits, int64_t power, uint64_t *bits) {
    *bits = 0;
    if (digits == 0)
        return true;
    if (power < TW_LOWEST_POWER || power > TW_HIGHEST_POWER)
        return false;
    int zeros = __builtin_clzll(digits);
    tw_uint128 product = tw_times_power(digits << zeros, power);
    uint64_t high = (uint64_t)(product >> 64), low = (uint64_t)product;
    int top = (int)(high >> 63);
    uint64_t half = UINT64_C(1) << (9 + top);
    bool near_tie = low + 1 <= 1 && ((high + (low != 0)) & (2 * half - 1)) == half;
    int biased = 1023 + 63 + top - zeros + tw_binary_exponent(power);
    if (near_tie || biased < 1 || biased > 2045)
        return false;
    /* The leading bit adds one to the exponent, and a carry out of the rounding one more. */
    *bits = ((uint64_t)(biased - 1) << 52) + (((high >> (9 + top)) + 1) >> 1);
    return true;
}

static inline double tw_signed_double(uint64_t bits, bool negative) {
    double value;
    bits |= (uint64_t)negative << 63;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* The nearest double; infinite if the number is beyond their range. */
static inline double tw_decimal_round(const tw_decimal *number) {
    enum { EXACT_DIGITS = 15 };
    if (number->exponent == 0 && number->digit_count <= EXACT_DIGITS)
        return copysign((double)(int64_t)number->digits, 0.5 - number->negative);
    uint64_t bits;
    if (number->digit_count <= TW_WORD_DIGITS &&
        tw_round_quickly(number->digits, number->exponent, &bits))
        return tw_signed_double(bits, number->negative);
    return tw_decimal_round_slowly(*number);
}

#endif
