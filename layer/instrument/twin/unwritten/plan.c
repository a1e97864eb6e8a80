/* Finds the shadows of a launch's buffers, and room for those of its local arguments. */
#include "instrument/twin/unwritten/plan.h"

#include "base/allocate.h"
#include "driver/driver.h"
#include "instrument/fill.h"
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

/* Step 0 marks a new shadow as unwritten, and each further one marks a range that it lacks as written. */
static struct fill fill_of(const struct shadow_use *use, size_t step)
{
    if (!step)
        return (struct fill){use->buffer, 0, use->is_new ? use->root->size : 0, SHADOW_UNWRITTEN};
    return (struct fill){use->buffer, use->lacking.ranges[step - 1].start, use->lacking.ranges[step - 1].end, 0};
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
    for (size_t step = 0; step <= use->lacking.count; step++)
        launch->check.commands[PASS_BEFORE] += fill_command_count(fill_of(use, step));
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

cl_int enqueue_shadow_fill(cl_command_queue queue, const struct launch_shadows *shadows, unsigned index,
                           struct command_events events)
{
    for (const struct shadow_use *use = shadows->uses;; use++) {
        for (size_t step = 0; step <= use->lacking.count; step++) {
            struct fill fill = fill_of(use, step);
            if (index < fill_command_count(fill))
                return fill_enqueue(queue, fill, index, events);
            index -= fill_command_count(fill);
        }
    }
}

void put_back_shadows(struct launch_shadows *shadows, const struct stamp *launch)
{
    for (size_t i = 0; shadows && i < shadows->count; i++)
        shadow_put_back(&shadows->uses[i], launch);
    free(shadows);
}
