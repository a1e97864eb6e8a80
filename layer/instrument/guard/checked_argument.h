/* One argument of one launch whose memory is being checked. It outlives the kernel and the memory object. */
#pragma once

#include "instrument/guard/check_layout.h"
#include "instrument/guard/guard.h"
#include "objects/origin.h"
#include "objects/parameter.h"

struct checked_argument {
    struct check_layout check_layout;
    struct guard *guard; /* held, or NULL once it has been judged */
    unsigned disturbances;
    bool needs_exclusive_use; /* for its zones too */

    /* Only valid while the launch is being enqueued: the buffer that has the zones, or else the start of an SVM
     * allocation. */
    cl_mem buffer;
    char *address; /* valid throughout where the guards are on the host */

    struct origin launch;
    struct parameter parameter;
    const char *noun;
    bool is_over_host_memory;
    const struct site *created, *parent_created;
    size_t work_items, elements; /* 0 if not known */
};

/* Reports what the passes with this ticket have found. */
void report_checked_argument(const struct checked_argument *checked_argument, const struct outcome *outcome,
                             cl_uint ticket);

/* Whether some kernel has written to the far end of a zone, and so perhaps into those of other memory. */
bool zones_were_breached(void);
