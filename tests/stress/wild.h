/* Arguments for random calls: mostly ones that work, so that calls get far, and otherwise anything at all. */
#pragma once

#include "random.h"

#include <CL/cl_icd.h>

/* wild_memory.c */

enum { LIST_LENGTH = 3, MAX_RESULTS = 1024 };

/* Before each call: decides how bad its arguments will be. */
void wild_prepare(bool may_misbehave);

/* Whether this argument is to be a bad one. */
bool misbehaves(void);

/* A copy, or zeros, followed by a page that cannot be read. It lasts until the next call. */
void *fenced(const void *bytes, size_t size);

/* Longer than any size that the test driver accepts. */
void *host_memory(void);
void *garbage(void);

/* `usual`, or an extreme. */
size_t near(size_t usual);

/* Of a list of LIST_LENGTH. */
cl_uint any_count(void);

#define SOME(type, ...) ((type)near((size_t)ONE_OF(type, __VA_ARGS__)))
#define MAYBE(pointer) (misbehaves() ? NULL : (pointer))
#define ARRAY(type, ...) MAYBE(fenced((type[]){__VA_ARGS__}, sizeof((type[]){__VA_ARGS__})))

/* wild_handles.c */

enum pool {
    PLATFORMS,
    DEVICES,
    CONTEXTS,
    QUEUES,
    BUFFERS,
    IMAGES,
    SAMPLERS,
    PROGRAMS,
    KERNELS,
    EVENTS,
    USER_EVENTS,
    SEMAPHORES,
    SHARED,
    MAPPED,
    POOL_COUNT
};

/* Offers a handle or pointer, if it is not null, to later calls. */
void keep(enum pool pool, void *handle);

/* May be null, released, of another kind or garbage. */
void *any_handle(enum pool pool);

/* The same, for a call that releases it. */
void *spare_handle(enum pool pool);

/* Takes any out of the pool. Null if it is empty. */
void *take_handle(enum pool pool);
