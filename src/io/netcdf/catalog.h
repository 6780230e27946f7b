/* The variables in all the files that may be winds or surface pressures. */
#ifndef TW_IO_NETCDF_CATALOG_H
#define TW_IO_NETCDF_CATALOG_H

#include "io/netcdf/recognise.h"
#include "io/netcdf/shelf.h"
#include "io/netcdf/times.h"

/* One variable in one file. */
typedef struct tw_piece {
    int64_t file;
    const char *path;
    int variable;
    tw_words name;
    tw_quantity quantity;
    int evidence;
    int standing; /* winds on more and better levels have more */
    /* Its axes and times could be read. If not, that matters only if it is chosen. */
    bool readable;
    tw_axes axes;
    tw_times times;
    tw_words member; /* of an ensemble, if it holds just one that is named */
} tw_piece;

typedef struct tw_catalog {
    int64_t count, room;
    tw_piece *pieces; /* in the order of the files */
} tw_catalog;

/* `names` are those that the user gave, or null. Free the catalog even if this fails. */
tw_status tw_catalog_create(tw_shelf *shelf, const char *const names[TW_QUANTITIES],
                            tw_catalog *catalog);
void tw_catalog_free(tw_catalog *catalog);

/* Fills in all but the quantity and evidence, as far as it can. Free `times.moments` afterwards. */
tw_status tw_inspect_piece(tw_variable variable, int64_t file, tw_piece *piece);

/* Opens its file. */
tw_status tw_take_piece(tw_shelf *shelf, const tw_piece *piece, tw_variable *variable);

#endif
