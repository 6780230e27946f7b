#include "io/decimal.h"

#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

tw_uint128 tw_powers_of_ten[TW_HIGHEST_POWER - TW_LOWEST_POWER + 1];

/* A whole number, lowest limb first. 5^342 has 795 bits, which leaves over 128 on either side. */
enum { LIMBS = 16 };
typedef struct big_number {
    uint64_t limbs[LIMBS];
} big_number;

static void multiply_by_five(big_number *number) {
    tw_uint128 carry = 0;
    for (int i = 0; i < LIMBS; i++) {
        carry = (tw_uint128)number->limbs[i] * 5 + (carry >> 64);
        number->limbs[i] = (uint64_t)carry;
    }
}

static void divide_by_five(big_number *number) {
    tw_uint128 rest = 0;
    for (int i = LIMBS - 1; i >= 0; i--) {
        rest = (rest % 5) << 64 | number->limbs[i];
        number->limbs[i] = (uint64_t)(rest / 5);
    }
}

static tw_uint128 leading_bits(const big_number *number) {
    const uint64_t *limb = &number->limbs[LIMBS - 1];
    while (*limb == 0)
        limb--;
    int zeros = __builtin_clzll(*limb);
    return ((tw_uint128)limb[0] << 64 | limb[-1]) << zeros | (tw_uint128)limb[-2] << zeros >> 64;
}

/* A power of ten has the leading bits of the same power of five. */
static void fill_powers(void) {
    big_number rising = {.limbs[2] = 1}, falling = {.limbs[LIMBS - 1] = 1};
    for (int power = 0; power <= TW_HIGHEST_POWER; power++) {
        tw_powers_of_ten[power - TW_LOWEST_POWER] = leading_bits(&rising);
        multiply_by_five(&rising);
    }
    for (int power = -1; power >= TW_LOWEST_POWER; power--) {
        divide_by_five(&falling);
        tw_powers_of_ten[power - TW_LOWEST_POWER] = leading_bits(&falling);
    }
}

void tw_decimal_prepare(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    (void)pthread_once(&once, fill_powers);
}

/* strtod gets no decimal point, the only part of a number that a locale changes. */
static double round_with_strtod(const tw_decimal *number) {
    char text[TW_MOST_DIGITS + sizeof "e-9223372036854775808"];
    int64_t used = 0;
    for (const char *at = number->first; used < number->digit_count; at++)
        if (*at != '.')
            text[used++] = *at;
    (void)snprintf(text + used, sizeof text - used, "e%lld", (long long)number->exponent);
    double value = strtod(text, NULL);
    return number->negative ? -value : value;
}

/* Digits beyond a word's worth matter only if the numbers just below and above round apart. */
double tw_decimal_round_slowly(tw_decimal number) {
    const char *at = number.first;
    int64_t left = number.digit_count;
    for (; left > 0 && (*at == '0' || *at == '.'); at++)
        left -= *at == '0';
    uint64_t digits = 0;
    if (left <= TW_WORD_DIGITS) {
        digits = number.digits;
        left = 0;
    }
    for (int kept = 0; left > 0 && kept < TW_WORD_DIGITS; kept++, left--) {
        at += *at == '.';
        digits = digits * 10 + (*at++ - '0');
    }
    uint64_t below, above;
    if (tw_round_quickly(digits, number.exponent + left, &below) &&
        tw_round_quickly(digits + (left > 0), number.exponent + left, &above) && below == above)
        return tw_signed_double(below, number.negative);
    return round_with_strtod(&number);
}

char *tw_print_whole(char *out, uint64_t value) {
    enum { LONGEST = 20 };
    char text[2 * LONGEST] = {0};
    char *first = text + LONGEST;
    do {
        unsigned pair = value % 100;
        *--first = (char)('0' + pair % 10);
        *--first = (char)('0' + pair / 10);
        value /= 100;
    } while (value > 0);
    first += *first == '0';
    memcpy(out, first, LONGEST);
    return out + (text + LONGEST - first);
}

/* Finds digits * 10^power that reads back to the positive, finite `value`. */
static uint64_t find_digits(double value, int *power) {
    int exponent;
    uint64_t word = (uint64_t)(int64_t)(frexp(value, &exponent) * 0x1p53) << 11;
    /* 78913 / 2^18 is log10(2). The scaled value has 17 or 18 digits before its point. */
    int scale = 16 - (((exponent - 1) * 78913) >> 18);
    int fraction_bits = 127 - exponent - tw_binary_exponent(scale);
    uint64_t halves = (uint64_t)(tw_times_power(word, scale) >> (fraction_bits - 1));
    if (halves >= 2 * UINT64_C(100000000000000000)) {
        halves /= 10;
        scale--;
    }
    const uint64_t rounded[] = {(halves + 1) / 2, (halves + 10) / 20, (halves + 100) / 200};
    int dropped = 2;
    for (uint64_t bits; dropped > 0; dropped--)
        if (tw_round_quickly(rounded[dropped], dropped - scale, &bits) &&
            tw_signed_double(bits, false) == value)
            break;
    uint64_t digits = rounded[dropped];
    for (*power = dropped - scale; digits % 10 == 0; digits /= 10)
        ++*power;
    return digits;
}

static char *print_scientific(char *out, uint64_t digits, int power) {
    char *end = tw_print_whole(out + 1, digits);
    power += (int)(end - out) - 2;
    out[0] = out[1];
    out[1] = '.';
    end -= digits < 10;
    if (power == 0)
        return end;
    *end++ = 'e';
    if (power < 0)
        *end++ = '-';
    /* Aside, because tw_print_whole touches more than the room that is left. */
    char text[TW_DECIMAL_ROOM];
    int64_t length = tw_print_whole(text, abs(power)) - text;
    memcpy(end, text, sizeof "324");
    return end + length;
}

char *tw_print_double(char *out, double value) {
    *out = '-';
    out += signbit(value) != 0;
    value = fabs(value);
    if (!isfinite(value))
        return stpcpy(out, isnan(value) ? "nan" : "inf");
    if (value < 0x1p53 && value == (double)(int64_t)value)
        return tw_print_whole(out, (int64_t)value);
    int power;
    uint64_t digits = find_digits(value, &power);
    return print_scientific(out, digits, power);
}
