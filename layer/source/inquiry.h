/* Gets the reply to one request: from the cache, or from as many runs of the front end as the driver's macros need. */
#pragma once

#include "source/compiler.h"
#include "source/process.h"
#include "source/protocol.h"

#define MALFORMED_REPLY "the front end's reply was malformed"

struct inquiry {
    struct compiler compiler;
    struct text request; /* without the macros */
    struct text reply;
    const char *failure; /* lasting; why there is no reply to rely on. The reply may have a `failure` of its own */

    struct cache_key key;
    struct text macros;
    struct hidden_process run;
    bool is_running;
};

/* Writes the record `job`. The caller adds the rest of the request. */
void inquiry_prepare(struct inquiry *inquiry, struct compiler compiler, enum job job, const char *build_options);

/* Returns at once. inquiry_finish() must follow, and the struct stay where it is until then. */
void inquiry_start(struct inquiry *inquiry);

/* Leaves `failure`, and `reply` for the caller to free. Without `may_probe` the driver is not asked for its macros. */
void inquiry_finish(struct inquiry *inquiry, bool may_probe);
