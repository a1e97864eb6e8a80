/* One run of the front end's program. Those that can fail return NULL, or the reason as a lasting string. */
#pragma once

#include "source/cache.h"
#include "source/process.h"

/* It is looked for beside the layer, unless this names another path, which must last. */
void helper_set_path(const char *path);

/* Adds what tells this build of the front end from others. */
const char *helper_identify(struct cache_key *key);

/* The request is the two texts in a row. If this succeeds, helper_finish() must follow. */
const char *helper_start(struct hidden_process *run, const struct text *first, const struct text *second);

/* `reply` must be empty. */
const char *helper_finish(struct hidden_process *run, struct text *reply);
