/* What the application may have done behind the layer's back, through an extension that the layer does not know.
 * A check that depends on one of these stays silent from then on. */
#pragma once

#include <stdbool.h>

enum unseen_effect {
    UNSEEN_OBJECTS = 1 << 0,     /* created objects */
    UNSEEN_POINTERS = 1 << 1,    /* allocated or freed shared memory */
    UNSEEN_ARGUMENTS = 1 << 2,   /* set kernel arguments */
    UNSEEN_ORDER = 1 << 3,       /* ordered, flushed or waited for commands */
    UNSEEN_CONTENTS = 1 << 4,    /* wrote device memory */
    UNSEEN_MAPPINGS = 1 << 5,    /* mapped or unmapped it */
    UNSEEN_REFERENCES = 1 << 6,  /* retained or released objects */
    UNSEEN_HOST_MEMORY = 1 << 7, /* let commands write host memory other than a destination */
    UNSEEN_EVERYTHING = (1 << 8) - 1,
};

/* If that turns further checks off, the summary names them, with `reason` after "because". Hold no spin lock. */
void unseen_effects_add_because(unsigned effects, const char *reason);

/* For what follows from an object or argument that is missing from the records, for a reason that has been given. */
void unseen_effects_add(unsigned effects);

/* For an extension function that the program has looked up. The summary lists each. */
void unseen_effects_add_function(unsigned effects, const char *name);

/* About any of them. */
bool may_have_unseen(unsigned effects);
