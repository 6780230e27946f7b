#include "io/netcdf/pairing.h"

#include "base/arithmetic.h"

#include <stdio.h>
#include <string.h>

enum { MOST_CONTENDERS = 64 };

static const char *const components[2] = {"eastward (u) wind", "northward (v) wind"};
static const char *const options[2] = {"--u", "--v"};

/* The best piece of each name. */
typedef struct contenders {
    int count;
    const tw_piece *pieces[MOST_CONTENDERS];
} contenders;

static void list_fields(tw_variable global, char *list, size_t room) {
    size_t used = 0;
    for (int id = 0, count = tw_variable_count(global); id < count && used < room; id++) {
        tw_variable variable = tw_beside(global, id);
        if (tw_shape_of(variable).rank >= 2)
            used += (size_t)snprintf(list + used, room - used, "%s%s", used ? ", " : "",
                                     tw_name_of(variable).text);
    }
    if (used >= room)
        memcpy(list + room - sizeof "...", "...", sizeof "...");
}

tw_status tw_refuse_absent(tw_shelf *shelf, const char *what, const char *name,
                           const char *option) {
    tw_variable global;
    tw_status status = tw_shelf_take(shelf, 0, &global);
    if (status != TW_OK)
        return status;
    char fields[300] = "none";
    list_fields(global, fields, sizeof fields);
    const char *others = shelf->count > 1 ? " here or in the other files" : "";
    if (name)
        return tw_fail(TW_BAD_INPUT,
                       "%s: there is no variable '%s'%s, which %s names. Its fields "
                       "are: %s",
                       global.path, name, others, option, fields);
    return tw_fail(TW_BAD_INPUT,
                   "%s: no %s was found%s; add the file that has it, or name its variable with %s. "
                   "This file's fields are: %s",
                   global.path, what, others, option, fields);
}

static void gather(const tw_catalog *catalog, tw_quantity quantity, contenders *list) {
    *list = (contenders){0};
    for (int64_t i = 0; i < catalog->count; i++) {
        const tw_piece *piece = &catalog->pieces[i];
        if (piece->quantity != quantity)
            continue;
        int slot = 0;
        while (slot < list->count && strcmp(list->pieces[slot]->name.text, piece->name.text) != 0)
            slot++;
        if (slot == list->count && slot < MOST_CONTENDERS)
            list->pieces[list->count++] = piece;
        if (slot < list->count && piece->standing > list->pieces[slot]->standing)
            list->pieces[slot] = piece;
    }
}

/* How much is left of two names without their common start and end. */
static int64_t difference(const char *one, const char *other) {
    while (*one && *one == *other) {
        one++;
        other++;
    }
    int64_t left = (int64_t)strlen(one), right = (int64_t)strlen(other);
    while (left > 0 && right > 0 && one[left - 1] == other[right - 1]) {
        left--;
        right--;
    }
    return left + right;
}

/* Levels count most, then names that belong together, and then the metadata. */
static int64_t merit(const tw_piece *u, const tw_piece *v) {
    enum { RANGE = 2048 };
    int64_t levels = 2 * tw_min(u->standing, v->standing) + (u->standing == v->standing);
    return ((levels + 1) * RANGE - difference(u->name.text, v->name.text)) * RANGE + u->evidence +
           v->evidence;
}

static tw_status choose_pair(const contenders lists[2], const tw_piece *pair[2]) {
    const tw_piece *rivals[2] = {0};
    pair[0] = lists[0].pieces[0];
    pair[1] = lists[1].pieces[0];
    for (int i = 1; i < lists[0].count * lists[1].count; i++) {
        const tw_piece *u = lists[0].pieces[i / lists[1].count];
        const tw_piece *v = lists[1].pieces[i % lists[1].count];
        int64_t lead = merit(u, v) - merit(pair[0], pair[1]);
        if (lead >= 0) {
            const tw_piece **place = lead > 0 ? pair : rivals;
            rivals[0] = NULL;
            place[0] = u;
            place[1] = v;
        }
    }
    if (!rivals[0])
        return TW_OK;
    return tw_fail(
        TW_BAD_INPUT,
        "%s: the winds could be '%s' and '%s', or '%s' and '%s'; choose with --u and --v",
        pair[0]->path, pair[0]->name.text, pair[1]->name.text, rivals[0]->name.text,
        rivals[1]->name.text);
}

/* The 10 m winds must not stand in for winds aloft whose second file was forgotten. */
static tw_status check_for_orphans(const contenders lists[2], const tw_piece *const pair[2]) {
    for (int which = 0; which < 2; which++) {
        for (int slot = 0; slot < lists[which].count; slot++) {
            const tw_piece *piece = lists[which].pieces[slot];
            if (piece->standing > pair[which]->standing && piece->axes.of[TW_LEVEL].length > 1 &&
                pair[!which]->axes.of[TW_LEVEL].length == 1)
                return tw_fail(TW_BAD_INPUT,
                               "%s: '%s' has no %s on its levels; add the file that has it, or "
                               "choose a pair with --u and --v",
                               piece->path, piece->name.text, components[!which]);
        }
    }
    return TW_OK;
}

tw_status tw_choose_winds(tw_shelf *shelf, const tw_catalog *catalog,
                          const char *const names[TW_QUANTITIES], const tw_piece *pair[2]) {
    contenders lists[2];
    for (tw_quantity which = TW_WIND_U; which <= TW_WIND_V; which++) {
        gather(catalog, which, &lists[which]);
        if (lists[which].count == 0)
            return tw_refuse_absent(shelf, components[which], names[which], options[which]);
    }
    tw_status status = choose_pair(lists, pair);
    if (status == TW_OK && !names[TW_WIND_U] && !names[TW_WIND_V])
        status = check_for_orphans(lists, pair);
    if (status == TW_OK && strcmp(pair[0]->name.text, pair[1]->name.text) == 0)
        return tw_fail(TW_BAD_INPUT, "%s: '%s' cannot be both winds; choose with --u and --v",
                       pair[0]->path, pair[0]->name.text);
    return status;
}
