/* What the layer records about every OpenCL object. The record of each kind starts with one of these. */
#pragma once

#include "base/lock.h"
#include "base/relaxed.h"
#include "host/stack/site.h"

#include <CL/cl.h>

enum object_kind {
    OBJECT_PLATFORM,
    OBJECT_DEVICE,
    OBJECT_CONTEXT,
    OBJECT_QUEUE,
    OBJECT_MEMORY,
    OBJECT_SAMPLER,
    OBJECT_PROGRAM,
    OBJECT_KERNEL,
    OBJECT_EVENT,
    OBJECT_SVM,
    OBJECT_COMMAND_BUFFER,
    OBJECT_SEMAPHORE,
    OBJECT_KIND_COUNT
};

/* An object has three counts. While one is above zero, it adds one to the next:
 *   references  the application's own; it may use the handle
 *   dependents     children and pending callbacks; the object exists in the driver, and the rest of the record is valid
 *   holds       the registry and other records; this header is valid, and says where the object was released */
struct object {
    _Atomic(struct object *) next; /* the registry's */
    _Atomic(void *) handle;
    struct object *parent;   /* kept by this one */
    struct context *context; /* NULL if there is none, or the layer did not see it created */
    const char *api;         /* that created it */
    const struct site *created;
    _Atomic(const struct site *) released;
    _Atomic(struct attachment *) attachments;
    atomic_uint references, dependents, holds;
    struct lock lock;
    uint16_t generation;     /* of the process that created it */
    uint8_t kind;            /* enum object_kind */
    bool aged;               /* the registry's */
    atomic_bool is_complete; /* the call that creates it has filled in the whole record; see registry_collect() */
    bool permanent;          /* retain and release do nothing: platforms and root devices */
};

struct kind_info {
    const char *name;
    const char *release_api;
    cl_int invalid; /* the error code for a bad handle */
    size_t size;
    void (*dispose)(struct object *object); /* when the last dependent has gone */
};

extern const struct kind_info kinds[OBJECT_KIND_COUNT];

/* Records a new object with one reference. The rest of the record is zero. NULL when memory has run out. */
void *object_add(enum object_kind kind, void *handle, struct object *parent, const char *api, const struct site *site);

/* "buffer", "image", "event" and so on. */
const char *object_name(const struct object *object);

static inline bool object_is_referenced(const struct object *object)
{
    return LOAD(object->references) > 0;
}

static inline bool object_exists(const struct object *object)
{
    return LOAD(object->dependents) > 0;
}

static inline bool object_is_inherited(const struct object *object)
{
    return object->generation != (uint16_t)process_generation && object->kind > OBJECT_DEVICE;
}

static inline void object_mark_complete(struct object *object)
{
    atomic_store_explicit(&object->is_complete, true, memory_order_release);
}

void object_retain(struct object *object);

/* Drops a reference. After the last one it returns true, and the caller owes an object_remove_dependent(). */
bool object_release(struct object *object);

void object_add_dependent(struct object *object);
bool object_try_add_dependent(struct object *object);
void object_remove_dependent(struct object *object);

/* These accept NULL. */
void object_hold(struct object *object);
void object_drop(struct object *object);

/* How a feature frees the state that it has hung on a record. It runs before the record's own dispose(). */
struct disposal {
    void (*dispose)(struct object *object);
    struct disposal *next;
};

/* Only for constructors. */
void object_add_disposal(enum object_kind kind, struct disposal *disposal);

/* The further arguments are kinds. */
#define ON_DISPOSAL(function, ...)                                     \
    __attribute__((constructor)) static void register_##function(void) \
    {                                                                  \
        static const enum object_kind wanted[] = {__VA_ARGS__};        \
        static struct disposal disposals[LENGTH(wanted)];              \
        for (size_t i = 0; i < LENGTH(wanted); i++) {                  \
            disposals[i].dispose = function;                           \
            object_add_disposal(wanted[i], &disposals[i]);             \
        }                                                              \
    }
