/* The lifetime of a guard. */
#include "instrument/guard/guard.h"

#include "base/allocate.h"
#include "driver/driver.h"
#include "instrument/hidden_references.h"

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
}
