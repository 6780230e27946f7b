/* A list of files, of which only the last few used are open. */
#ifndef TW_IO_NETCDF_SHELF_H
#define TW_IO_NETCDF_SHELF_H

#include "io/netcdf/metadata.h"

enum { TW_MAX_FILES = 100000, TW_OPEN_FILES = 6 };

typedef struct tw_shelved {
    char *path;  /* as the user gave it */
    char *local; /* null until the file was first opened and checked */
} tw_shelved;

typedef struct tw_shelf {
    int64_t count;
    tw_shelved *files;
    int open_count;
    struct tw_open_file {
        int64_t file;
        int id;
    } open[TW_OPEN_FILES]; /* the latest first */
} tw_shelf;

/* Copies the paths. Free the shelf even if this fails. */
tw_status tw_shelf_create(const char *const *paths, int64_t count, tw_shelf *shelf);
void tw_shelf_free(tw_shelf *shelf);

/* Gives the file as the variable NC_GLOBAL. Its variables may be used until it is put back, or
 * TW_OPEN_FILES others were taken. Their ids last for good. */
tw_status tw_shelf_take(tw_shelf *shelf, int64_t file, tw_variable *global);
void tw_shelf_put_back(tw_shelf *shelf, int64_t file);

/* Whether an existing file starts as netCDF does. */
bool tw_looks_like_netcdf(const char *local);

#endif
