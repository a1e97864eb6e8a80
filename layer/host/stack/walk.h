/* One walk up the application's stack. */
#pragma once

#include "host/stack/point.h"
#include "host/stack/site.h"
#include "host/stack/thread.h"

struct frame {
    struct point *point;
    uintptr_t sp;
    uintptr_t fp;  /* 0 unless the function keeps a frame pointer */
    uintptr_t cfa; /* where the frame ends; 0 if not known */
};

/* A word of the stack that the walk depended on. */
struct load {
    uintptr_t address, value;
};

enum { MAX_WALK_DEPTH = MAX_SITE_DEPTH + 16 }; /* with the frames of the loader and of layers */

struct walk {
    size_t depth, load_count;
    bool repeatable; /* while the loads give the same values, another walk would find the same frames */
    struct frame frames[MAX_SITE_DEPTH];
    struct load loads[3 * MAX_WALK_DEPTH];
};

/* Leaves out the loader and layers. Ends where the stack cannot be followed, and where it starts to recurse. */
void walk_stack(const struct host_thread *thread, const struct caller *caller, struct walk *walk);
