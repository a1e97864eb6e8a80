/* From handles to records. A released object's record stays until its address is reused, or it has grown old.
 *
 * Finding a known handle takes no lock. That is safe because records are recycled within their kind and never freed. */
#pragma once

#include "objects/registry_table.h"

static HOT_INLINE struct object *registry_find(const void *handle)
{
    struct object *object = handle ? registry_search(handle) : NULL;
    return LIKELY(object) ? object : registry_search_under_lock(handle);
}

/* Whether `handle` points at something that starts as the objects of a known driver do. Safe on garbage; slow. */
bool registry_resembles_object(const void *handle);

/* Every object of the kind that exists, each kept until the caller's object_remove_dependent(). Free the array. */
struct object **registry_collect(enum object_kind kind, size_t *count);

/* For object.c. */
struct object *registry_take_record(enum object_kind kind, const void *handle);
void registry_insert(struct object *object, void *handle);
void registry_return_record(struct object *object);
