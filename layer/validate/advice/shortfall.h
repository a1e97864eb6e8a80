/* The finding for a need that a target does not meet. */
#pragma once

#include "call/finding.h"
#include "target/needs.h"

/* The program has asked its device this. If it then needs what a target lacks, it may have adapted to the answer. */
void note_device_query(cl_device_info query);

/* Stands for clGetSupportedImageFormats. */
enum { QUERY_OF_IMAGE_FORMATS = 0x107f };

/* Who needs something, and where. */
struct needer {
    struct call *call;
    const char *kernel; /* or NULL */
    const char *noun;   /* "the buffer", unless there is a kernel */
    struct present_device present;
};

/* NULL if nothing is to be printed. `may_adapt` is a reason of the caller's own to make it a note. */
struct finding *open_shortfall(const struct needer *needer, const struct target *target, const struct need *need,
                               bool may_adapt);

/* Against all targets. */
void report_shortfalls(const struct needer *needer, const struct needs *needs);
