/* Whether host memory that a command was given is still there later. */
#pragma once

#include "host/stack/site.h"

#include <stdbool.h>

/* Plain data, to be copied and dropped freely. All zero for memory whose end cannot be seen. */
struct lifetime {
    uintptr_t block, serial;                 /* a heap block */
    uintptr_t thread, frame, return_address; /* or a frame on a stack: its end, and the word just below that */
    uintptr_t outermost_frame;               /* which tells a thread's stack from that of a fiber within it */
};

enum lifetime_state { LIFETIME_ALIVE_OR_UNKNOWN, LIFETIME_FREED, LIFETIME_OUT_OF_SCOPE };

struct lifetime lifetime_of(const struct caller *caller, const void *pointer);

/* `caller` is the call now in progress, on any thread, or NULL. For LIFETIME_FREED, `freed_at` gets the site or NULL.
 */
enum lifetime_state lifetime_state_now(const struct lifetime *lifetime, const struct caller *caller,
                                       const struct site **freed_at);
