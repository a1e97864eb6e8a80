/* State that a feature keeps with an object, in a struct of its own, so that the records know none of the features. */
#pragma once

#include "objects/object.h"

/* The first member of such a struct. It stays readable for as long as the record is held. */
struct attachment {
    struct attachment *next;
    const struct attachment_kind *kind;
    bool is_from_emergency_store;
};

struct attachment_kind {
    size_t size;
    void (*dispose)(struct attachment *attachment, struct object *object); /* with the object; may be NULL */
};

/* NULL if the object has none of this kind. */
static inline void *attachment_find(const struct object *object, const struct attachment_kind *kind)
{
    struct attachment *attachment = atomic_load_explicit(&object->attachments, memory_order_acquire);
    while (attachment && attachment->kind != kind)
        attachment = attachment->next;
    return attachment;
}

/* Adds one that is all zero, if there is none. NULL when memory has run out. */
void *attachment_get(struct object *object, const struct attachment_kind *kind);

/* For object.c and registry.c: when the object has ceased to exist, and before its record is used again. */
void attachments_dispose(struct object *object);
void attachments_free(struct object *object);
