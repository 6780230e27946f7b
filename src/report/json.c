#include "report/json.h"

#include "report/text.h"

#include <math.h>
#include <stdlib.h>

json_t *tw_json_number(double value) { return isfinite(value) ? json_real(value) : json_null(); }

json_t *tw_json_text(const char *text) {
    char *printable = NULL;
    size_t bytes;
    FILE *stream = text ? open_memstream(&printable, &bytes) : NULL;
    if (!stream)
        return json_null();
    tw_write_printable(stream, text, INT_MAX);
    fclose(stream);
    json_t *string = json_string(printable);
    free(printable);
    return string;
}

void tw_json_set_number(json_t *object, const char *key, double value) {
    json_object_set_new(object, key, tw_json_number(value));
}

void tw_json_set_count(json_t *object, const char *key, int64_t value) {
    json_object_set_new(object, key, json_integer(value));
}

void tw_json_set_text(json_t *object, const char *key, const char *text) {
    json_object_set_new(object, key, tw_json_text(text));
}

void tw_json_set_flag(json_t *object, const char *key, int value) {
    json_object_set_new(object, key, json_boolean(value));
}

json_t *tw_json_add_object(json_t *object, const char *key) {
    json_t *child = json_object();
    return json_object_set_new(object, key, child) == 0 ? child : NULL;
}

json_t *tw_json_add_array(json_t *object, const char *key) {
    json_t *child = json_array();
    return json_object_set_new(object, key, child) == 0 ? child : NULL;
}

json_t *tw_json_append_object(json_t *array) {
    json_t *child = json_object();
    return json_array_append_new(array, child) == 0 ? child : NULL;
}

void tw_json_print(const json_t *value, FILE *stream) {
    json_dumpf(value, stream, JSON_INDENT(2));
    fputc('\n', stream);
}

json_t *tw_json_append_cache(json_t *array, int level, const tw_cache *cache) {
    json_t *object = tw_json_append_object(array);
    tw_json_set_count(object, "level", level + 1);
    tw_json_set_count(object, "bytes", cache->bytes);
    tw_json_set_count(object, "line_bytes", cache->line_bytes);
    tw_json_set_count(object, "ways", cache->ways);
    tw_json_set_count(object, "cores", cache->cores);
    return object;
}
