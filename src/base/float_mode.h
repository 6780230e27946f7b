/* A thread's floating-point mode: how it rounds, and what it does with subnormal numbers. */
#ifndef TW_BASE_FLOAT_MODE_H
#define TW_BASE_FLOAT_MODE_H

#include <stdint.h>

/* TW_FLUSH_SUBNORMALS are the bits that make them zero. Many processors take a hundred times
 * longer over one than over another number. TW_FLOAT_FLAGS are those that record exceptions, where
 * the mode holds them. */
#if defined(__x86_64__)
enum { TW_FLUSH_SUBNORMALS = 0x8040, TW_FLOAT_FLAGS = 0x3f };
static inline uint64_t tw_float_mode(void) { return __builtin_ia32_stmxcsr(); }
static inline void tw_set_float_mode(uint64_t mode) { __builtin_ia32_ldmxcsr((unsigned)mode); }
#elif defined(__aarch64__)
enum { TW_FLUSH_SUBNORMALS = 1 << 24, TW_FLOAT_FLAGS = 0 };

static inline uint64_t tw_float_mode(void) {
    uint64_t mode;
    __asm__ volatile("mrs %0, fpcr" : "=r"(mode));
    return mode;
}

static inline void tw_set_float_mode(uint64_t mode) {
    __asm__ volatile("msr fpcr, %0" ::"r"(mode));
}
#else
enum { TW_FLUSH_SUBNORMALS = 0, TW_FLOAT_FLAGS = 0 };
static inline uint64_t tw_float_mode(void) { return 0; }
static inline void tw_set_float_mode(uint64_t mode) { (void)mode; }
#endif

#endif
