/* What all objects share: lifetime, callbacks, the lock and answers to queries. */
#include "driver.h"

#include <pthread.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;

void lock(void)
{
    pthread_mutex_lock(&mutex);
}

void unlock(void)
{
    pthread_mutex_unlock(&mutex);
}

void await_change(void)
{
    pthread_cond_wait(&changed, &mutex);
}

void announce_change(void)
{
    pthread_cond_broadcast(&changed);
}

static void restart_in_child(void)
{
    pthread_cond_init(&changed, NULL);
    unlock();
}

__attribute__((constructor)) static void prepare_for_fork(void)
{
    pthread_atfork(lock, unlock, restart_in_child);
}

void *refuse(cl_int *status, cl_int error)
{
    if (status)
        *status = error;
    return NULL;
}

void *object_create(enum kind kind, size_t size, void *parent, void (*destroy)(void *), cl_int *status)
{
    struct object *object = calloc(1, size);
    if (!object)
        return refuse(status, CL_OUT_OF_HOST_MEMORY);
    cl_context context = parent ? ((struct object *)parent)->context : NULL;
    *object = (struct object){&dispatch, kind, 1, 1, hold(parent), context, destroy, NULL};
    if (status)
        *status = CL_SUCCESS;
    return object;
}

bool is(const void *handle, enum kind kind)
{
    const struct object *object = handle;
    return object && object->dispatch == &dispatch && object->kind == kind;
}

void *hold(void *handle)
{
    struct object *object = handle;
    if (object)
        atomic_fetch_add_explicit(&object->references, 1, memory_order_relaxed);
    return object;
}

void drop(void *handle)
{
    for (struct object *object = handle, *parent; object && --object->references == 0; object = parent) {
        for (struct callback *callback = object->destructors, *next; callback; callback = next) {
            next = callback->next;
            ((void (*)(void *, void *))callback->function)(object, callback->data);
            free(callback);
        }
        if (object->destroy)
            object->destroy(object);
        parent = object->parent;
        free(object);
    }
}

cl_int retain(void *handle, enum kind kind)
{
    if (!is(handle, kind))
        return kind;
    struct object *object = hold(handle);
    atomic_fetch_add_explicit(&object->owned, 1, memory_order_relaxed);
    return CL_SUCCESS;
}

/* One release too many must not take away a child's reference. */
cl_int release(void *handle, enum kind kind)
{
    struct object *object = handle;
    if (!is(handle, kind))
        return kind;
    if (atomic_fetch_sub_explicit(&object->owned, 1, memory_order_relaxed) <= 0) {
        object->owned++;
        return kind;
    }
    drop(object);
    return CL_SUCCESS;
}

#define COUNTED(retain_name, release_name, type, kind) \
    cl_int retain_name(type handle)                    \
    {                                                  \
        return retain(handle, kind);                   \
    }                                                  \
    cl_int release_name(type handle)                   \
    {                                                  \
        return release(handle, kind);                  \
    }
COUNTED(clRetainContext, clReleaseContext, cl_context, CONTEXT)
COUNTED(clRetainCommandQueue, clReleaseCommandQueue, cl_command_queue, QUEUE)
COUNTED(clRetainMemObject, clReleaseMemObject, cl_mem, MEMORY)
COUNTED(clRetainSampler, clReleaseSampler, cl_sampler, SAMPLER)
COUNTED(clRetainProgram, clReleaseProgram, cl_program, PROGRAM)
COUNTED(clRetainKernel, clReleaseKernel, cl_kernel, KERNEL)
COUNTED(clRetainEvent, clReleaseEvent, cl_event, EVENT)
COUNTED(clRetainSemaphoreKHR, clReleaseSemaphoreKHR, cl_semaphore_khr, SEMAPHORE)

cl_int callback_add(struct callback **list, void (*function)(void), void *data)
{
    if (!function)
        return CL_INVALID_VALUE;
    struct callback *callback = malloc(sizeof *callback);
    if (!callback)
        return CL_OUT_OF_HOST_MEMORY;
    lock();
    *callback = (struct callback){function, data, *list};
    *list = callback;
    unlock();
    return CL_SUCCESS;
}

#define DESTRUCTIBLE(name, type, kind)                                                                                \
    cl_int name(type handle, void(CL_CALLBACK * function)(type, void *), void *data)                                  \
    {                                                                                                                 \
        return is(handle, kind) ? callback_add(&handle->object.destructors, (void (*)(void))function, data) : (kind); \
    }
DESTRUCTIBLE(clSetContextDestructorCallback, cl_context, CONTEXT)
DESTRUCTIBLE(clSetMemObjectDestructorCallback, cl_mem, MEMORY)
DESTRUCTIBLE(clSetProgramReleaseCallback, cl_program, PROGRAM)

cl_int reply(const struct answer *answers, size_t count, QUERY)
{
    for (const struct answer *answer = answers; answer < answers + count; answer++) {
        if (answer->name != name)
            continue;
        if (value && size < answer->size)
            return CL_INVALID_VALUE;
        if (value && answer->size)
            memcpy(value, answer->value, answer->size);
        if (size_ret)
            *size_ret = answer->size;
        return CL_SUCCESS;
    }
    return CL_INVALID_VALUE;
}
