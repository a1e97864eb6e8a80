/* The accesses to one root that the host has not waited for. */
#pragma once

#include "base/region.h"
#include "objects/memory.h"
#include "objects/origin.h"
#include "order/clock.h"

/* One access by one command. */
struct touch {
    struct moment moment; /* a stored touch has its clock only if there are user events in it */
    struct origin origin;
    struct box box; /* within the root */
    size_t end;     /* of the box */
    struct certainty certain;
    enum use use;
    bool is_writable;     /* by the declaration of the kernel's parameter */
    bool has_event;       /* that the application asked for */
    bool is_open_ended;   /* a kernel was given a pointer, and the box is the rest of the allocation */
    bool is_self_ordered; /* by SVM atomics, which the layer cannot see */
    bool is_formal;       /* the unmap of a mapping for reading: it needs order, but moves no data */
};

/* Earlier touches that conflict with a new one, and that nothing orders before it. Each owns its moment. */
struct conflicts {
    size_t count;
    struct touch touches[16];
    struct origin polled; /* a write that is ordered before it only by a polled status, or all zero */
};

/* Compares, and with `remember` also stores the touch, dropping what it makes redundant. */
void history_visit(struct memory *root, const struct touch *touch, bool remember, struct conflicts *conflicts);

/* For a command that the driver refused. */
void history_retract(struct memory *root, struct stamp stamp);

/* A touch that needs the memory, is not known to be complete, and that `after` (or NULL) does not follow. It has no
 * clock. */
bool history_find_pending(struct memory *root, const struct moment *after, struct touch *pending);

/* Calls the commands in it complete, because the application will learn that in a way that the layer cannot see. */
void history_forget(struct memory *root);
