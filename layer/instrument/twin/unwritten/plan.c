/* Finds the shadows of a launch's buffers, and room for those of its local arguments. */
#include "instrument/twin/unwritten/plan.h"

#include "base/allocate.h"
#include "driver/driver.h"
#include "instrument/batch.h"
#include "instrument/twin/inputs.h"
#include "instrument/twin/unwritten/shadow.h"
#include "report/unchecked.h"
#include "validate/footprint/access.h"

/* The twin reads a shadow in words. A driver may round each local argument up to its largest type. */
enum { WORD = 4, LOCAL_SLACK = 128 };

struct launch_shadows {
    size_t count;
    struct shadow_use uses[]; /* one for each root */
};

#define FOR_EACH_INPUT(input, twin)                                     \
    for (const struct twin_input *(input) = (twin)->description.inputs; \
         (input) < (twin)->description.inputs + (twin)->description.header->input_count; (input)++)

static void report_without_shadow(struct twin *twin, const char *checks, const char *reason)
{
    if (!atomic_exchange(&twin->has_lacked_shadow, true))
        report_unchecked(checks, reason, twin->name);
}

static void plan_local_shadows(struct twin_launch *launch, const struct device *device, const struct kernel *original)
{
    size_t bytes = twin_local_bytes(launch, original);
    FOR_EACH_INPUT(input, launch->twin)
    {
        struct reached_memory *memory = &launch->memory[input->parameter];
        if (input->kind != TWIN_INPUT_LOCAL_SHADOW)
            continue;
        size_t size = (memory->size + WORD - 1) / WORD * WORD, needed = size_add(bytes, size_add(size, LOCAL_SLACK));
        if (needed <= device->limits.local_memory) {
            memory->local_shadow = size;
            bytes = needed;
        } else {
            report_without_shadow(launch->twin, "unwritten values in local memory", "there is no room for its shadow");
        }
    }
}

cl_int enlarge_local_arguments(const struct twin_launch *launch, cl_kernel kernel)
{
    cl_int status = CL_SUCCESS;
    for (cl_uint i = 0; status == CL_SUCCESS && i < launch->twin->description.header->parameter_count; i++) {
        if (launch->memory[i].local_shadow)
            status = driver.clSetKernelArg(kernel, i, 2 * launch->memory[i].local_shadow, NULL);
    }
    return status;
}

static struct shadow_use *take(struct twin_launch *launch, const struct command *command, struct memory *root)
{
    if (!launch->shadows)
        launch->shadows = allocate(1, sizeof *launch->shadows + command->access_count * sizeof(struct shadow_use));
    struct launch_shadows *shadows = launch->shadows;
    if (!shadows)
        return NULL;
    struct shadow_use *use = shadows->uses;
    for (; use < shadows->uses + shadows->count; use++) {
        if (use->root == root)
            return use;
    }
    if (!shadow_take(root, &command->moment, use)) {
        report_without_shadow(launch->twin, "unwritten values in some launches",
                              "they wait for a user event, or share a buffer with a launch that may run at once");
        return NULL;
    }
    if (!use->buffer && !shadow_create_buffer(use)) {
        shadow_put_back(use, NULL);
        return NULL;
    }
    launch->check.commands[PASS_BEFORE] += use->is_new + (unsigned)use->lacking.count;
    shadows->count++;
    return use;
}

/* Such a kernel often appends to a list, whose unused end the host reads along with the count. */
static bool has_atomic_update(const struct twin *twin)
{
    for (uint32_t i = 0; i < twin->description.header->site_count; i++) {
        if (twin->description.sites[i].action == TWIN_UPDATES_ATOMICALLY)
            return true;
    }
    return false;
}

void plan_unwritten_check(struct twin_launch *launch, const struct command *command, const struct kernel *original)
{
    plan_local_shadows(launch, command->queue->device, original);
    FOR_EACH_INPUT(input, launch->twin)
    {
        const struct access *access =
            input->kind == TWIN_INPUT_SHADOW && input->bytes ? access_of_parameter(command, input->parameter) : NULL;
        struct shadow_use *use =
            access && has_unwritten_bytes(access->memory->root) ? take(launch, command, access->memory->root) : NULL;
        if (!use)
            continue;
        launch->memory[input->parameter].shadow = use->buffer;
        if (!access->is_never_written)
            use->writer = (struct shadow_writer){
                launch->origin, access->use == USE_READ || has_atomic_update(launch->twin) ? 0 : input->bytes};
    }
}

cl_int enqueue_shadow_fill(const struct twin_launch *launch, unsigned index, struct command_events events)
{
    const struct shadow_use *use = launch->shadows->uses;
    for (; index >= use->is_new + use->lacking.count; use++)
        index -= use->is_new + (unsigned)use->lacking.count;
    bool is_first = use->is_new && !index;
    struct byte_range range =
        is_first ? (struct byte_range){0, use->root->size} : use->lacking.ranges[index - use->is_new];
    cl_uchar pattern = is_first ? SHADOW_UNWRITTEN : 0;
    return driver.clEnqueueFillBuffer(LOAD(launch->check.batch->queue->object.handle), use->buffer, &pattern,
                                      sizeof pattern, range.start, range.end - range.start, events.wait_count,
                                      events.waits, events.event);
}

void put_back_shadows(struct launch_shadows *shadows, const struct stamp *launch)
{
    for (size_t i = 0; shadows && i < shadows->count; i++)
        shadow_put_back(&shadows->uses[i], launch);
    free(shadows);
}
