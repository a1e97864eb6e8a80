/* Transfers must stay inside what they name. Each of these checks one side of a command and adds it to the
 * description. The record of a memory object may be NULL. */
#pragma once

#include "call/command.h"

/* One side of clEnqueue*Rect, or the host's side of an image transfer. */
struct rectangle {
    const size_t *origin, *region;
    size_t row_pitch, slice_pitch;
};

/* For a transfer that reads one side and writes the other. */
static inline enum use use_of_other_side(enum use use)
{
    return use == USE_READ ? USE_WRITE : USE_READ;
}

void command_uses_buffer(struct command *command, struct memory *memory, struct box box, enum use use);
void command_uses_image(struct command *command, struct memory *memory, const size_t *origin, const size_t *region,
                        enum use use);

/* Plain host memory or SVM, after the memory object on the other side. Returns the SVM allocation, if it is one. */
struct memory *command_uses_pointer(struct command *command, const char *name, const void *pointer, struct box box,
                                    enum use use);

/* An empty box if the rectangle is bad. `side` starts the names of its parameters, as in "host_". */
struct box check_rectangle(struct command *command, const char *side, const struct rectangle *rectangle);
struct box check_image_on_host(struct command *command, const struct memory *image, const size_t *region,
                               size_t row_pitch, size_t slice_pitch);

/* The same, for pitches that the driver has chosen. */
struct box image_on_host(const struct command *command, const struct memory *image, const size_t *region,
                         size_t row_pitch, size_t slice_pitch);

/* The size of the pixels of a region that command_uses_image() has accepted, or 0. */
size_t packed_image_size(const struct command *command, const struct memory *image, const size_t *region);

/* `verb` is what the call does with those bytes. */
bool check_inside(struct call *call, const char *verb, const struct memory *memory, struct box box);

void check_copy(struct command *command);
void check_sub_buffer_region(struct call *call, const struct memory *parent, const cl_buffer_region *region);

/* The memory object behind a handle that must be of this type; CL_MEM_OBJECT_IMAGE2D stands for any image. */
struct memory *check_memory(struct call *call, const char *name, cl_mem handle, cl_mem_object_type type);
