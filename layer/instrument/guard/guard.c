#include "instrument/guard/guard.h"

#include "base/allocate.h"
#include "driver/driver.h"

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
    object_drop(&guard->context->object);
    free(guard);
}

void guard_dispose(struct guard *guard)
{
    if (guard->outer) {
        driver.clReleaseMemObject(guard->inner);
        driver.clReleaseMemObject(guard->outer);
        guard->context->hidden_children -= guard->shows_in_context;
    }
    guard_drop(guard);
}
