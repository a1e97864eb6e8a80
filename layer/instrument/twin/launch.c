/* Plans the launch of a twin, and takes in its results. */
#include "instrument/twin/launch.h"

#include "base/allocate.h"
#include "base/own_stack.h"
#include "base/sizes.h"
#include "driver/unseen_effects.h"
#include "instrument/batch.h"
#include "instrument/twin/findings/report.h"
#include "instrument/twin/inputs.h"
#include "instrument/twin/races/plan.h"
#include "instrument/twin/races/record.h"
#include "instrument/twin/unwritten/plan.h"
#include "report/report.h"

#include <string.h>

/* The driver may only now be compiling the twin for its work-group size. */
enum { FINAL_WAIT_MS = 10000 };

struct arrival {
    const struct twin_launch *launch;
    const struct twin_results *results;
};

static void report_faults(void *argument)
{
    const struct arrival *arrival = argument;
    const struct twin_launch *launch = arrival->launch;
    const struct twin_header *header = launch->twin->description.header;
    size_t count = size_min(arrival->results->record_count, launch->check.scratch_size / sizeof(struct twin_record));
    struct twin_record *records = allocate(count, sizeof *records);
    struct twin_fault *faults = allocate(header->site_count, sizeof *faults);
    if (!records || !faults ||
        (count && !batch_read(launch->check.batch, launch->check.scratch_offset, count * sizeof *records, records))) {
        report_loss("what a kernel's twin had found could not be read from the device");
    } else {
        struct twin_output output = {arrival->results, records, count, size_product(launch->global, 3),
                                     launch->allocation_count};
        if (!twin_faults_select(&launch->twin->description, &output, faults))
            report_loss("a kernel has overwritten the results of its own checks");
        for (uint32_t site = 0; site < header->site_count; site++) {
            if (faults[site].work_items && !repeats_earlier_race(faults, site))
                twin_report_fault(launch, &faults[site]);
        }
    }
    free(faults);
    free(records);
}

static bool is_all_zero(const unsigned char *bytes, size_t size)
{
    return !bytes[0] && memcmp(bytes, bytes + 1, size - 1) == 0;
}

static bool report(struct check *check, const void *results)
{
    if (LIKELY(is_all_zero(results, check->results_size)))
        return false;
    if (!run_on_own_stack(report_faults, &(struct arrival){(struct twin_launch *)check, results}))
        report_loss("there was no memory for a finding inside a kernel");
    return true;
}

static void give_up(struct check *check)
{
    twin_report_missed(((struct twin_launch *)check)->twin, LAUNCH_HAD_NOT_ENDED);
}

static void destroy(struct check *check)
{
    twin_drop(((struct twin_launch *)check)->twin);
    free(check);
}

static cl_int enqueue(struct check *check, enum pass pass, unsigned index, struct command_events events)
{
    (void)pass;
    const struct twin_launch *launch = (struct twin_launch *)check;
    cl_command_queue queue = LOAD(check->batch->queue->object.handle);
    unsigned clearings = fill_command_count(clearing_of_cells(launch));
    return index < clearings ? fill_enqueue(queue, clearing_of_cells(launch), index, events)
                             : enqueue_shadow_fill(queue, launch->shadows, index - clearings, events);
}

static const struct checker checker = {
    .index = CHECKER_TWINS,
    .final_wait_ms = FINAL_WAIT_MS,
    .enqueue = enqueue,
    .report = report,
    .give_up = give_up,
    .destroy = destroy,
};

static void copy_range(struct twin_launch *planned, const struct launch *launch)
{
    planned->dimensions = launch->dimensions;
    for (cl_uint i = 0; i < LENGTH(planned->global); i++) {
        bool is_used = i < launch->dimensions;
        planned->offset[i] = is_used && launch->offset ? launch->offset[i] : 0;
        planned->global[i] = is_used ? launch->global[i] : 1;
        planned->local[i] = !launch->local ? 0 : is_used ? launch->local[i] : 1;
    }
}

/* A site gets at most one for each work-item, so that tiny launches need little memory. */
static size_t most_records(const struct twin_header *header, const struct launch *launch)
{
    size_t work_items = size_product(launch->global, launch->dimensions);
    return size_min(header->record_capacity, size_multiply(header->site_count, work_items));
}

struct twin_launch *twin_launch_plan(struct twin *twin, struct command *command, const struct launch *launch)
{
    struct twin_launch *planned = twin_launch_create(twin, launch->kernel);
    if (!planned)
        return NULL;
    const struct twin_header *header = twin->description.header;
    planned->check = (struct check){.checker = &checker,
                                    .results_size = twin_results_size(header),
                                    .scratch_size = most_records(header, launch) * sizeof(struct twin_record)};
    planned->twin = twin_hold(twin);
    planned->origin = command_origin(command);
    copy_range(planned, launch);

    /* Some drivers would take the launch all the same, and crash. */
    if (twin_local_bytes(planned, launch->kernel) <= command->queue->device->limits.local_memory) {
        plan_race_check(planned, command, launch->kernel);
        plan_unwritten_check(planned, command, launch->kernel);
        return planned;
    }
    twin_report_missed(twin, "the device has too little local memory for the twin");
    destroy(&planned->check);
    return NULL;
}

cl_int twin_launch_set_arguments(const struct twin_launch *launch, struct twin_kernel *kernel, struct kernel *original)
{
    cl_int status = twin_kernel_copy_arguments(kernel, original);
    if (status == CL_SUCCESS)
        status = enlarge_local_arguments(launch, kernel->handle);
    return status == CL_SUCCESS ? twin_set_inputs(launch, kernel, original) : status;
}

bool twin_can_copy_arguments(struct twin *twin, const struct kernel *original)
{
    const char *obstacle = may_have_unseen(UNSEEN_ARGUMENTS) ? "an unknown extension may have set arguments" : NULL;
    for (cl_uint i = 0; !obstacle && i < original->signature->count; i++) {
        const struct argument *argument = &original->arguments[i];
        const struct object *object = LOAD(argument->object);
        if (LOAD(argument->state) != ARGUMENT_SET)
            return false;
        if (object && !object_is_referenced(object))
            obstacle = "an argument had been released before the launch";
    }
    if (obstacle)
        twin_report_missed(twin, obstacle);
    return !obstacle;
}

bool twin_replaces_guards(const struct twin *twin)
{
    const struct twin_header *header = twin->description.header;
    bool has_bounds = header->checks & TWIN_CHECK_BIT(TWIN_CHECK_BOUNDS);
    return has_bounds && !header->unchecked_accesses;
}
