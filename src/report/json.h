/* JSON through Jansson, which by itself refuses NaN and bytes that are not UTF-8. */
#ifndef TW_REPORT_JSON_H
#define TW_REPORT_JSON_H

#include "tilewright/machine.h"

#include <jansson.h>
#include <stdint.h>
#include <stdio.h>

/* null for NaN and Inf. */
json_t *tw_json_number(double value);

/* Any bytes, spelt as tw_write_printable spells them; null for a null pointer. */
json_t *tw_json_text(const char *text);

void tw_json_set_number(json_t *object, const char *key, double value);
void tw_json_set_count(json_t *object, const char *key, int64_t value);
void tw_json_set_text(json_t *object, const char *key, const char *text);
void tw_json_set_flag(json_t *object, const char *key, int value);

/* Each adds an empty container and returns it; the parent owns it. */
json_t *tw_json_add_object(json_t *object, const char *key);
json_t *tw_json_add_array(json_t *object, const char *key);
json_t *tw_json_append_object(json_t *array);

void tw_json_print(const json_t *value, FILE *stream);

/* Appends the geometry of a cache, with its level counted from 1, and gives that object. */
json_t *tw_json_append_cache(json_t *array, int level, const tw_cache *cache);

#endif
