/* Replaces the C library's allocators, to fail those calls that come from certain libraries. */
#pragma once

#include <stdbool.h>

struct shortage {
    const char *library; /* a part of its file name */
    unsigned first;      /* of its allocations, counted from 0 */
    bool lasts;          /* all later ones fail too */
};

void shortage_plan(struct shortage shortage);
bool shortage_has_struck(void);
