/* A file that the build has put into the program, with tw_embed. */
#ifndef TW_BASE_EMBEDDED_H
#define TW_BASE_EMBEDDED_H

typedef struct tw_source {
    const char *name, *text;
} tw_source;

#endif
