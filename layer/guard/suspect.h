/* One argument of one launch whose memory is being checked. It outlives the kernel and the memory object. */
#pragma once

#include "guard/survey.h"
#include "state/guard.h"
#include "state/origin.h"
#include "state/parameter.h"

struct suspect {
    struct survey survey;
    struct guard *guard; /* held, or NULL once it has been judged */
    unsigned disturbances;
    bool needs_solitude; /* for its zones too */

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
void judge_suspect(const struct suspect *suspect, const struct outcome *outcome, cl_uint ticket);

/* Whether some kernel has written to the far end of a zone, and so perhaps into those of other memory. */
bool zones_were_breached(void);
