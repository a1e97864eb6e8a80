/* What is known of the bytes of coarse-grained SVM, or of a buffer that was created without contents. The host lists
 * what commands write, and a shadow on the device gets that list, and what twins write. Both only ever grow, so the
 * order of writers is of no account: to call a byte written too early hides a fault, but makes none. */
#pragma once

#include "call/command.h"
#include "history/written.h"

/* A byte of shadow is this until something is stored there, and 0 once that is a value. See unwritten.cl. */
enum { SHADOW_UNWRITTEN = 0xff };

struct shadow;

/* The last twin that had the buffer as an output. */
struct shadow_writer {
    struct origin origin;
    size_t element_size; /* 0 if there is none, or if it may well have filled only a part */
};

/* A shadow that one thread has to itself while it enqueues. */
struct shadow_use {
    struct shadow *shadow;
    struct memory *root;
    cl_mem buffer;                 /* NULL if no launch has needed one */
    bool is_new;                   /* so all of it must be set to SHADOW_UNWRITTEN first */
    struct written_ranges lacking; /* written, though the buffer does not say so yet */
    struct shadow_writer writer;
};

void shadow_add(struct memory *root);

/* False as soon as all of it counts as written, which is for good. */
bool has_unwritten_bytes(const struct memory *root);

void shadow_note_written(struct memory *root, size_t start, size_t end);

/* All the bytes that may have been written, by twins too. */
struct written_ranges shadow_possible_writes(struct memory *root);

/* False unless the command surely runs after the last launch that had the shadow, and after all that write for it. */
bool shadow_take(struct memory *root, const struct moment *command, struct shadow_use *use);

/* If there is no room for a buffer, the root counts as written from then on, and the summary says so. */
bool shadow_create_buffer(struct shadow_use *use);

/* `launch` is the twin that was enqueued with it, after the fills that it needed; NULL for a use that changed nothing.
 */
void shadow_put_back(const struct shadow_use *use, const struct stamp *launch);

bool shadow_went_with(struct memory *root, struct stamp launch);

/* Gives the device memory of a context's shadows back to the program. */
void shadows_trim(const struct context *context);
