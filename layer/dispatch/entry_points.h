/* The functions that the rows of the table of entry points become. */
#pragma once

#include "call/call.h"
#include "call/entry.h"

/* The rows of the dispatch table come first. */
enum {
#define ENTRY(function, ...) CORE_##function,
#include "call/entries/core.def"
#undef ENTRY
    CORE_ENTRY_COUNT
};

struct entry_point {
    any_function function; /* that the application calls */

    /* Calls the driver's `function` with arguments of the row's types. Returns its status or pointer. */
    uintptr_t (*invoke)(any_function function, struct call *call, const union api_value *arguments);
};

extern const struct entry_point entry_points[ENTRY_COUNT];

/* Those of the layer below, by row. */
extern any_function core_functions[CORE_ENTRY_COUNT];
