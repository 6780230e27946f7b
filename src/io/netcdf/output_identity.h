/* Digests of all that decides a run's result, so that a run resumes only its own output. */
#ifndef TW_IO_NETCDF_OUTPUT_IDENTITY_H
#define TW_IO_NETCDF_OUTPUT_IDENTITY_H

#include "tilewright/transport_output.h"

enum { TW_CF_ASPECTS = 12 };

typedef struct tw_cf_identity {
    uint64_t digests[TW_CF_ASPECTS];
} tw_cf_identity;

tw_status tw_cf_identify(const tw_transport_output_setup *setup, tw_cf_identity *identity);

/* The first difference in words, such as "another scheme", or null if there is none. */
const char *tw_cf_difference(const tw_cf_identity *a, const tw_cf_identity *b);

/* Continues a digest over more bytes. It finds accidents, not forgeries. */
uint64_t tw_cf_digest(uint64_t digest, const void *data, size_t bytes);

#endif
