/* Buffers, images, pipes and SVM allocations. */
#pragma once

#include "base/box.h"
#include "objects/content.h"
#include "objects/object.h"

/* Beside the CL_MEM_OBJECT_* types. */
enum { MEMORY_SVM = 1, MEMORY_USM };

/* Flags of extensions, which older headers lack: CL_MEM_IMMUTABLE_EXT, and CL_MEM_ACCESS_FLAGS_UNRESTRICTED_INTEL, with
 * which the planes of an image do not have the restrictions of the whole. */
enum { MEMORY_IMMUTABLE = 1 << 6, MEMORY_UNRESTRICTED_INTEL = 1 << 25 };

/* All images as if they had three dimensions. The layers of an array are its last. */
struct image_shape {
    cl_image_format format;
    size_t pixel_size;
    size_t extent[3];
    size_t row_pitch, slice_pitch; /* within the root */
    bool has_mipmaps;
};

enum use {
    USE_NONE,
    USE_READ,
    USE_MAYBE_WRITE, /* a kernel parameter that is not declared read-only */
    USE_WRITE,
};

struct memory {
    struct object object; /* the parent is what it is a view of, or else the context */
    cl_mem_flags flags;   /* with those that it inherits */
    size_t size;
    atomic_size_t spare; /* bytes at its end that a pool has not handed out */
    struct memory *root; /* what owns the bytes; often itself */
    size_t offset;       /* within the root */
    struct image_shape *image;
    cl_mem_object_type type;
    atomic_bool has_destructor;

    /* The rest is only used in roots. */
    uint32_t padding;                            /* bytes after its end that the layer has added to the allocation */
    atomic_bool is_written;                      /* all over; history/written.h has the parts */
    atomic_bool is_external;                     /* see memory_mark_external */
    atomic_bool has_lost_backing;                /* and that has been reported */
    _Atomic uint8_t content_class, content_size; /* the elements of the host array that filled it */
    atomic_bool content_is_repeated, content_is_pattern;
    atomic_bool content_is_unchecked; /* the program has said that it takes it for another type */
    _Atomic uint8_t result_size;      /* of the floating-point numbers that a kernel has left at its start, or 0 */
    _Atomic(const struct site *) result_made_at;
    _Atomic(const struct host_type *) content_record;
    atomic_bool content_was_used; /* by a kernel or the host */
    _Atomic(const struct site *) filled_at;
    struct history *history; /* under the lock */
    struct sleeping_lock mappings_lock;
    _Atomic(struct mappings *) mappings; /* NULL while there are none */
    struct backing *backing;             /* CL_MEM_USE_HOST_PTR */
};

/* `whole` is NULL unless it is a view of another. */
struct memory *memory_add(cl_mem handle, cl_mem_object_type type, cl_mem_flags flags, size_t size,
                          struct context *context, struct memory *whole, size_t offset, const char *api,
                          const struct site *site);
void memory_dispose(struct object *object);

/* Asks the driver. Leaves `image` NULL if it will not tell. */
void memory_learn_image_shape(struct memory *memory);

/* For memory that can be written and read without a command that names it: shared with another API, made with
 * properties that may mean that, or SVM that kernels reach through stored pointers. */
static inline void memory_mark_external(struct memory *memory)
{
    STORE(memory->root->is_written, true);
    STORE(memory->root->is_external, true);
}

const char *memory_name(const struct memory *memory);

static inline size_t memory_size_in_use(const struct memory *memory)
{
    return memory->size - LOAD(memory->spare);
}

static inline bool memory_is_image(const struct memory *memory)
{
    return memory->type >= CL_MEM_OBJECT_IMAGE2D && memory->type <= CL_MEM_OBJECT_IMAGE1D_BUFFER;
}

static inline bool memory_is_sub_buffer(const struct memory *memory)
{
    return memory->type == CL_MEM_OBJECT_BUFFER && memory->object.parent &&
           memory->object.parent->kind == OBJECT_MEMORY;
}

/* The bytes of a region of pixels, as if the image started at 0. */
struct box image_box(const struct image_shape *shape, const size_t origin[3], const size_t region[3]);

/* All of it, likewise. */
struct box memory_box(const struct memory *memory);

static inline struct content memory_content(const struct memory *memory)
{
    const struct memory *root = memory->root;
    return (struct content){{LOAD(root->content_class), LOAD(root->content_size)},
                            LOAD(root->content_is_repeated),
                            LOAD(root->content_is_pattern),
                            LOAD(root->content_record)};
}

void memory_set_content(struct memory *memory, struct content content, const struct site *site);
