#include "io/netcdf/catalog.h"

#include "base/memory.h"
#include "io/netcdf/members.h"
#include "io/netcdf/units.h"

#include <string.h>

enum { NAMED = 100 }; /* more evidence than metadata can give */

/* Winds on several levels that cannot be used rank above those on one, so that the user hears of
 * them, and does not silently get the 10 m winds. */
static int standing_of(tw_variable variable, const tw_piece *piece) {
    enum { UNREADABLE, OTHER_LEVEL, PRESSURE_LEVEL, UNUSABLE_LEVELS };
    if (!piece->readable)
        return tw_shape_of(variable).rank > 3 ? UNUSABLE_LEVELS : UNREADABLE;
    const tw_axis *axis = &piece->axes.of[TW_LEVEL];
    tw_variable level = tw_beside(variable, axis->coordinate);
    if (axis->length == 1)
        return tw_factor_of(level, "Pa") != 0 ? PRESSURE_LEVEL : OTHER_LEVEL;
    if (tw_is_foreign_level(level))
        return UNUSABLE_LEVELS;
    return UNUSABLE_LEVELS + (int)axis->length;
}

tw_status tw_inspect_piece(tw_variable variable, int64_t file, tw_piece *piece) {
    *piece = (tw_piece){
        .file = file, .path = variable.path, .variable = variable.id, .name = tw_name_of(variable)};
    tw_status status = tw_find_axes(variable, &piece->axes);
    if (status == TW_OK)
        status = tw_read_times(variable, &piece->axes, &piece->times);
    piece->readable = status == TW_OK;
    piece->standing = standing_of(variable, piece);
    const tw_axis *members = &piece->axes.of[TW_MEMBER];
    if (piece->readable && members->length == 1 && members->coordinate != TW_ABSENT)
        piece->member = tw_member_label(variable, members, 0);
    return status;
}

tw_status tw_take_piece(tw_shelf *shelf, const tw_piece *piece, tw_variable *variable) {
    tw_status status = tw_shelf_take(shelf, piece->file, variable);
    variable->id = piece->variable;
    return status;
}

static tw_status make_room(tw_catalog *catalog) {
    if (catalog->count < catalog->room)
        return TW_OK;
    tw_piece *pieces = tw_allocate(2 * catalog->room + 8, sizeof *pieces);
    if (!pieces)
        return tw_fail_memory("the list of variables");
    if (catalog->pieces)
        memcpy(pieces, catalog->pieces, catalog->count * sizeof *pieces);
    tw_free(catalog->pieces);
    catalog->pieces = pieces;
    catalog->room = 2 * catalog->room + 8;
    return TW_OK;
}

static tw_status add_piece(tw_catalog *catalog, tw_variable variable, int64_t file,
                           tw_quantity quantity, int evidence) {
    tw_status status = make_room(catalog);
    if (status != TW_OK)
        return status;
    tw_piece *piece = &catalog->pieces[catalog->count++];
    status = tw_inspect_piece(variable, file, piece);
    piece->quantity = quantity;
    piece->evidence = evidence;
    return status == TW_NO_MEMORY ? status : TW_OK;
}

/* Whether the levels of a wind from `first` on name the variable as their surface pressure. */
static bool is_linked(const tw_catalog *catalog, int64_t first, tw_variable variable) {
    for (int64_t i = first; i < catalog->count && catalog->pieces[i].quantity == TW_WIND_U; i++) {
        tw_variable level = tw_beside(variable, catalog->pieces[i].axes.of[TW_LEVEL].coordinate);
        if (strcmp(tw_linked_pressure(level).text, tw_name_of(variable).text) == 0)
            return true;
    }
    return false;
}

static tw_status scan_file(tw_catalog *catalog, tw_variable global, int64_t file,
                           const char *const names[TW_QUANTITIES]) {
    int64_t first = catalog->count;
    tw_status status = TW_OK;
    for (tw_quantity quantity = 0; quantity < TW_QUANTITIES; quantity++) {
        for (int id = 0, count = tw_variable_count(global); status == TW_OK && id < count; id++) {
            tw_variable variable = tw_beside(global, id);
            int evidence = 0;
            if (names[quantity])
                evidence = NAMED * (strcmp(tw_name_of(variable).text, names[quantity]) == 0);
            else if (quantity == TW_SURFACE_PRESSURE && is_linked(catalog, first, variable))
                evidence = NAMED;
            else
                evidence = tw_evidence(variable, quantity);
            if (evidence > 0)
                status = add_piece(catalog, variable, file, quantity, evidence);
        }
    }
    return status;
}

tw_status tw_catalog_create(tw_shelf *shelf, const char *const names[TW_QUANTITIES],
                            tw_catalog *catalog) {
    *catalog = (tw_catalog){0};
    tw_status status = TW_OK;
    for (int64_t file = 0; status == TW_OK && file < shelf->count; file++) {
        tw_variable global;
        status = tw_shelf_take(shelf, file, &global);
        if (status == TW_OK)
            status = scan_file(catalog, global, file, names);
    }
    return status;
}

void tw_catalog_free(tw_catalog *catalog) {
    for (int64_t i = 0; i < catalog->count; i++)
        tw_free(catalog->pieces[i].times.moments);
    tw_free(catalog->pieces);
}
