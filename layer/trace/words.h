/* Call sites and names as text, worked out once and then found without a lock. The results last as long as the
 * process, and are never NULL. */
#pragma once

#include "host/stack/site.h"

struct words {
    const char *plain; /* on one line */
    const char *json;  /* with its quotes */
    size_t json_length;
};

/* "main.c:12". Accepts NULL. Hold no lock. */
const struct words *words_of_site(const struct site *site);

/* For a string that lasts, such as an interned one. */
const struct words *words_of_name(const char *name);
