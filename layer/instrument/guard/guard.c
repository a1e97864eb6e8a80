/* The lifetime of a guard, and the size of its zones. */
#include "instrument/guard/guard.h"

#include "base/allocate.h"
#include "base/sizes.h"
#include "driver/driver.h"
#include "instrument/hidden_references.h"
#include "report/config/options.h"

enum { MAX_SMALL_WITH_FULL_ZONES = 4096, REDUCED_ZONE = 128 };

static atomic_size_t small_count;

size_t guard_choose_zone(size_t size)
{
    bool is_reduced = size < options.guard_size && LOAD(small_count) >= MAX_SMALL_WITH_FULL_ZONES;
    return is_reduced ? size_min(options.guard_size, size_max(size, REDUCED_ZONE)) : options.guard_size;
}

void guard_set_zone(struct guard *guard, size_t zone_size, size_t size)
{
    guard->zone_size = zone_size;
    guard->is_small = size < options.guard_size;
    if (guard->is_small)
        small_count++;
}

struct guard *guard_create(struct context *context)
{
    struct guard *guard = allocate(1, sizeof *guard);
    if (!guard)
        return NULL;
    object_hold(&context->object);
    guard->context = context;
    STORE(guard->holds, 1);
    return guard;
}

struct guard *guard_hold(struct guard *guard)
{
    guard->holds++;
    return guard;
}

void guard_drop(struct guard *guard)
{
    if (--guard->holds)
        return;
    if (guard->svm_block)
        driver.clSVMFree(LOAD(guard->context->object.handle), guard->svm_block);
    free(guard->host_block);
    if (guard->is_small)
        small_count--;
    object_drop(&guard->context->object);
    free(guard);
}

static void detach(struct attachment *attachment, struct object *memory)
{
    (void)memory;
    struct attached_guard *attached = (struct attached_guard *)attachment;
    struct guard *guard = attached->guard;
    attached->guard = NULL;
    if (guard->outer) {
        driver.clReleaseMemObject(guard->inner);
        driver.clReleaseMemObject(guard->outer);
        hidden_references_add(&guard->context->object, -guard->shows_in_context);
    }
    guard_drop(guard);
}

const struct attachment_kind guard_attachment = {sizeof(struct attached_guard), detach};

void guard_attach(struct guard *guard, struct memory *memory)
{
    struct attached_guard *attached = attachment_get(&memory->object, &guard_attachment);
    if (attached)
        attached->guard = guard;
    memory->padding = (uint32_t)guard->zone_size;
}
