/* What the application may have done behind the layer's back, through an extension that the layer does not know.
 * A check that depends on one of these stays silent from then on. */
#pragma once

#include <stdbool.h>

enum doubt {
    DOUBT_OBJECTS = 1 << 0,     /* created objects */
    DOUBT_POINTERS = 1 << 1,    /* allocated or freed shared memory */
    DOUBT_ARGUMENTS = 1 << 2,   /* set kernel arguments */
    DOUBT_ORDER = 1 << 3,       /* ordered, flushed or waited for commands */
    DOUBT_CONTENTS = 1 << 4,    /* wrote device memory */
    DOUBT_MAPPINGS = 1 << 5,    /* mapped or unmapped it */
    DOUBT_REFERENCES = 1 << 6,  /* retained or released objects */
    DOUBT_HOST_MEMORY = 1 << 7, /* let commands write host memory other than a destination */
    DOUBT_EVERYTHING = (1 << 8) - 1,
};

void doubt_add(unsigned doubts);

/* About any of them. */
bool in_doubt(unsigned doubts);
