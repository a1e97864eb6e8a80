/* Whether the front end works on this machine. */
#pragma once

#include <jansson.h>

/* Has it read a small kernel. Returns {"path"}, or a "problem". */
json_t *try_frontend(void);
