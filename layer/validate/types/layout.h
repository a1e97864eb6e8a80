/* Compares a host's struct with a kernel's, member by member. The host's type may come from any language. */
#pragma once

#include "host/variables/type.h"
#include "objects/facts.h"

/* Returns whether they certainly differ, and appends the first difference to `words`. `is_repeated` says that there are
 * several in a row, so that the sizes must agree as well. */
bool layouts_differ(const struct host_type *host, const struct type_facts *device, bool is_repeated,
                    struct text *words);
