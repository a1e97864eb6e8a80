/* The twins of each program. */
#include "instrument/twin/twin.h"

#include "base/allocate.h"
#include "base/sizes.h"
#include "driver/driver.h"
#include "instrument/hidden_references.h"
#include "instrument/twin/build.h"
#include "instrument/twin/checks.h"
#include "instrument/twin/findings/place.h"
#include "instrument/twin/stable_inputs.h"
#include "objects/attachment.h"
#include "report/unchecked.h"

#include <time.h>

enum { NAP_NS = 1000000 };

struct program_twins {
    struct attachment attachment;
    struct twin *first; /* under the program's lock */
};

struct twin *twin_hold(struct twin *twin)
{
    twin->holds++;
    return twin;
}

void twin_drop(struct twin *twin)
{
    if (--twin->holds)
        return;
    twin_places_free(twin);
    translation_drop(twin->translation);
    object_drop(&twin->context->object);
    free(twin->bytes);
    free(twin);
}

/* No kernel of the program is left, so nothing can launch them any more. */
static void dispose(struct attachment *attachment, struct object *program)
{
    struct program_twins *twins = (struct program_twins *)attachment;
    lock_acquire(&program->lock);
    struct twin *list = twins->first;
    twins->first = NULL;
    lock_release(&program->lock);
    for (struct twin *twin; (twin = list);) {
        list = twin->next;
        if (twin->program) {
            driver.clReleaseProgram(twin->program);
            hidden_references_add(&twin->context->object, -1);
        }
        twin_drop(twin);
    }
}

static const struct attachment_kind kind = {sizeof(struct program_twins), dispose};

void twins_forget(struct program *program)
{
    struct attachment *twins = attachment_find(&program->object, &kind);
    if (twins && !program->kernel_count)
        dispose(twins, &program->object);
}

void twin_report_missed(struct twin *twin, const char *reason)
{
    if (!LOAD(twin->has_missed_launch) && !atomic_exchange(&twin->has_missed_launch, true))
        report_unchecked("the inside of kernels", reason, twin->name);
}

const struct twin_input *twin_find_input(const struct twin *twin, enum twin_input_kind kind, uint32_t parameter)
{
    const struct twin_description *description = &twin->description;
    for (const struct twin_input *input = description->inputs;
         input < description->inputs + description->header->input_count; input++) {
        if (input->kind == kind && input->parameter == parameter)
            return input;
    }
    return NULL;
}

size_t local_argument_bytes(const struct kernel *kernel)
{
    size_t bytes = 0;
    for (cl_uint i = 0; i < kernel->signature->count; i++) {
        if (!LOAD(kernel->arguments[i].object))
            bytes = size_add(bytes, LOAD(kernel->arguments[i].amount));
    }
    return bytes;
}

static struct twin *create(const struct kernel *kernel, const struct device *device)
{
    struct program *program = kernel->signature->program;
    struct twin *twin = allocate(1, sizeof *twin);
    if (!twin)
        return NULL;
    twin->holds = 1;
    twin->name = kernel->signature->name;
    twin->device = device;
    twin->context = program->object.context;
    object_hold(&twin->context->object);
    twin->program_created = program->object.created;
    return twin;
}

/* Lists `created`, which may be NULL, and takes its hold, unless another thread was faster. The result is held.
 * A kernel's first twin counts on the stable inputs of its first launch. A second counts on none, so it is the last. */
static struct twin *find_or_add(struct program_twins *twins, const struct kernel *kernel, const struct device *device,
                                uint64_t stable_inputs, struct twin *created)
{
    struct program *program = kernel->signature->program;
    lock_acquire(&program->object.lock);
    struct twin *twin = twins->first;
    while (twin && (twin->name != kernel->signature->name || twin->device != device))
        twin = twin->next;
    bool has_other = twin && (twin->stable_inputs & ~stable_inputs);
    twin = has_other ? NULL : twin;
    if (!twin && created) {
        created->stable_inputs = has_other ? 0 : stable_inputs;
        created->next = twins->first;
        twin = twins->first = created;
    }
    if (twin)
        twin_hold(twin);
    lock_release(&program->object.lock);
    return twin;
}

/* Returns whether the step has succeeded. A callback is no place for a compiler, nor for waiting for one. */
static bool take_or_await(_Atomic(enum twin_step) *step, bool (*work)(struct twin *, struct kernel *),
                          struct twin *twin, struct kernel *kernel)
{
    enum twin_step not_begun = STEP_NOT_BEGUN;
    if (LIKELY(*step >= STEP_DONE))
        return *step == STEP_DONE;
    if (callback_subject) {
        twin_report_missed(twin, "the kernel was launched from a callback, where no twin can be built");
        return false;
    }
    if (atomic_compare_exchange_strong(step, &not_begun, STEP_RUNNING))
        *step = work(twin, kernel) ? STEP_DONE : STEP_FAILED;
    while (*step == STEP_RUNNING)
        nanosleep(&(struct timespec){.tv_nsec = NAP_NS}, NULL);
    return *step == STEP_DONE;
}

bool twin_prepare(struct twin *twin, struct kernel *kernel)
{
    return take_or_await(&twin->building, twin_build, twin, kernel);
}

struct twin *twin_find(struct kernel *kernel, const struct device *device)
{
    struct program_twins *twins = attachment_get(&kernel->signature->program->object, &kind);
    uint32_t affected = TWIN_CHECK_BIT(TWIN_CHECK_RACE) | TWIN_CHECK_BIT(TWIN_CHECK_UNWRITTEN);
    uint64_t stable_inputs = wanted_twin_checks() & affected ? find_stable_inputs(kernel) : 0;
    struct twin *twin = twins ? find_or_add(twins, kernel, device, stable_inputs, NULL) : NULL;
    struct twin *created = twins && !twin ? create(kernel, device) : NULL;
    if (created) {
        twin = find_or_add(twins, kernel, device, stable_inputs, created);
        if (twin != created)
            twin_drop(created);
    }
    if (!twin || take_or_await(&twin->describing, twin_describe, twin, kernel))
        return twin;
    twin_drop(twin);
    return NULL;
}
