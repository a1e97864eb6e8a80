/* Points of a program at which a call is made, and the sites that they form. Both last as long as the process. */
#pragma once

#include "host/dwarf/module.h"
#include "host/stack/frame_rule.h"
#include "report/location.h"

/* A line of the source. Inlining gives one point many. */
struct source_frame {
    struct location location;
    bool is_library_code; /* in a system header or a binding, so not the line to blame */
};

struct point {
    struct point *next;
    uintptr_t return_address;
    struct module *module; /* NULL for generated code and for a line of a script */
    struct frame_rule rule;
    _Atomic(struct frame_layout *) layout;
    struct source_frame *frames; /* innermost first; see host/dwarf/symbolize.h */
    size_t frame_count;
    atomic_bool is_symbolized;
    _Atomic(struct point *) tail_call; /* see tail_call_behind(); the point itself if it has none */
};

enum { MAX_SITE_DEPTH = 32 };

struct site {
    struct site *next;
    _Atomic(const char *) result_name; /* see site_result_name() */
    size_t depth;
    struct point *points[]; /* innermost first */
};

/* These return NULL when memory has run out. */
struct point *point_at(uintptr_t return_address);
struct point *point_in_module(struct module *module, uintptr_t return_address);
struct point *point_in_script(const struct source_frame *line);
const struct site *site_of_points(struct point *const *points, size_t depth);

/* An address within the call instruction, as the module's file numbers it. */
static inline uintptr_t point_file_address(const struct point *point)
{
    return point->return_address - 1 - point->module->bias;
}
