/* Sites that carry the name which a program has given to the object created there. */
#pragma once

#include "host/stack/site.h"

/* A lasting site with the same stack, for which site_result_name() is `name`, an interned string. When memory has run
 * out it is `site` itself. */
const struct site *site_with_result_name(const struct site *site, const char *name);
