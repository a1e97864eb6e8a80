/* The check as an OpenCL kernel. It is given the outer buffers, and so stays within bounds wherever a driver may have
 * put their sub-buffers. */
#include "base/own_stack.h"
#include "base/sizes.h"
#include "driver/driver.h"
#include "instrument/batch.h"
#include "instrument/guard/check.h"
#include "instrument/hidden_references.h"
#include "report/unchecked.h"
#include "validate/api/handle.h"

#define QUOTE(...) #__VA_ARGS__
#define SOURCE(...) QUOTE(__VA_ARGS__)

/* With these a command stays within the 1,024 bytes of arguments that every device takes. */
#define ARGUMENTS_PER_COMMAND 8

enum { PARAMETER_RESULTS = ARGUMENTS_PER_COMMAND, PARAMETER_SETTINGS };

/* A work-item for each byte of a usual zone, since on a GPU each further one is another wait for memory. */
enum { LEAST_WIDTH = 1024, GREATEST_WIDTH = 1 << 17, BYTES_PER_ITEM = 256 };

struct settings {
    struct check_layout layouts[ARGUMENTS_PER_COMMAND];
    cl_uint first, serial, is_after, scratch;
};

// clang-format off
static const char *const source = SOURCE(
    typedef struct { long offset; uint length, expected; } byte_range;
    typedef struct { byte_range zones[2], in_parent[2]; ulong start, size; uint is_summed, is_ready; } check_layout;
    typedef struct { uint prepared, compared, sum, inverted_nearest[2], farthest[2]; } outcome;
    typedef struct { check_layout layouts[ARGUMENTS_PER_COMMAND]; uint first, serial, is_after, scratch; } settings;

    void note_change(global outcome *out, long at, ulong size)
    {
        uint side = at >= 0, distance = side ? at - size + 1 : -at;
        atomic_max(&out->inverted_nearest[side], ~distance);
        atomic_max(&out->farthest[side], distance);
    }

    void check_zone(global uchar *memory, byte_range zone, ulong size, uint is_after, global outcome *out)
    {
        for (uint i = get_global_id(0); i < zone.length; i += get_global_size(0)) {
            uchar expected = PATTERN(zone.expected + i);
            if (is_after && memory[zone.offset + i] == expected)
                continue;
            memory[zone.offset + i] = expected;
            if (is_after)
                note_change(out, zone.offset + i, size);
        }
    }

    void check_parent(global uchar *memory, byte_range range, ulong size, uint is_after, global uchar *scratch,
                         global outcome *out)
    {
        for (uint i = get_global_id(0); i < range.length; i += get_global_size(0)) {
            if (!is_after)
                scratch[range.expected + i] = memory[range.offset + i];
            else if (scratch[range.expected + i] != memory[range.offset + i])
                note_change(out, range.offset + i, size);
        }
    }

    uint scramble(uint word, ulong place)
    {
        word = (word ^ (uint)place * 0x9e3779b9u) * 0x85ebca6bu;
        word = (word ^ word >> 15) * 0xc2b2ae35u;
        return word ^ word >> 16;
    }

    uint share_of_sum(global uchar *bytes, ulong length)
    {
        uint sum = 0;
        for (ulong i = get_global_id(0); i < length / 16; i += get_global_size(0)) {
            uint4 words = vload4(i, (global uint *)bytes);
            sum += scramble(words.x, 4 * i) + scramble(words.y, 4 * i + 1) + scramble(words.z, 4 * i + 2) +
                   scramble(words.w, 4 * i + 3);
        }
        ulong odd = length / 16 * 16 + get_global_id(0);
        return odd < length ? sum + scramble(bytes[odd], odd) : sum;
    }

    kernel void focal_check(global uchar *m0, global uchar *m1, global uchar *m2, global uchar *m3, global uchar *m4,
                            global uchar *m5, global uchar *m6, global uchar *m7, global outcome *results, settings given)
    {
        uint n = get_global_id(1);
        global uchar *memory = n < 4 ? (n < 2 ? (n < 1 ? m0 : m1) : n < 3 ? m2 : m3)
                                     : (n < 6 ? (n < 5 ? m4 : m5) : n < 7 ? m6 : m7);
        global outcome *out = results + given.first + n;
        check_layout p = given.layouts[0];
        for (uint i = 1; i < ARGUMENTS_PER_COMMAND; i++) {
            if (i == n)
                p = given.layouts[i];
        }
        if (given.is_after && !p.is_ready && out->prepared != given.serial)
            return;
        if (get_global_id(0) == 0)
            *(given.is_after ? &out->compared : &out->prepared) = given.serial;
        memory += p.start;
        for (uint side = 0; side < 2; side++) {
            check_zone(memory, p.zones[side], p.size, given.is_after, out);
            check_parent(memory, p.in_parent[side], p.size, given.is_after, (global uchar *)results + given.scratch,
                            out);
        }
        uint sum = p.is_summed ? share_of_sum(memory, p.size) : 0;
        if (sum)
            atomic_add(&out->sum, given.is_after ? -sum : sum);
    }
);
// clang-format on

struct build {
    cl_context context;
    cl_program program;
};

static void build(void *argument)
{
    struct build *job = argument;
    const char *text = source;
    cl_program program = driver.clCreateProgramWithSource(job->context, 1, &text, NULL, NULL);
    if (program && driver.clBuildProgram(program, 0, NULL, "-w", NULL, NULL) == CL_SUCCESS)
        job->program = program;
    else if (program)
        driver.clReleaseProgram(program);
}

struct check_program {
    struct attachment attachment;
    _Atomic(cl_program) program;
    atomic_bool cannot_be_built;
};

static void release_program(struct attachment *attachment, struct object *context)
{
    (void)context;
    cl_program program = ((struct check_program *)attachment)->program;
    if (program)
        driver.clReleaseProgram(program);
}

static cl_program find_program(struct context *context)
{
    static const struct attachment_kind kind = {sizeof(struct check_program), release_program};
    struct check_program *own = attachment_get(&context->object, &kind);
    cl_program program = own ? own->program : NULL;
    /* A callback is no place for a compiler. */
    if (!own || program || own->cannot_be_built || callback_subject)
        return program;
    struct build job = {.context = LOAD(context->object.handle)};
    run_on_own_stack(build, &job);
    cl_program built = job.program;
    if (!built) {
        if (!atomic_exchange(&own->cannot_be_built, true))
            report_unchecked("guard zones", "the device cannot build the kernel that checks them",
                             context->devices[0]->name);
    } else if (atomic_compare_exchange_strong(&own->program, &program, built)) {
        hidden_references_add(&context->object, 1);
    } else {
        driver.clReleaseProgram(built);
    }
    return own->program;
}

static cl_int create_kernel(struct batch *batch)
{
    cl_int status = CL_SUCCESS;
    batch->kernel = driver.clCreateKernel(find_program(batch->context), "focal_check", &status);
    return batch->kernel ? driver.clSetKernelArg(batch->kernel, PARAMETER_RESULTS, sizeof(cl_mem), &batch->buffer)
                         : status;
}

static cl_int set_memory(cl_kernel kernel, const struct checked_argument *arguments, size_t count)
{
    cl_int status = CL_SUCCESS;
    for (cl_uint i = 0; status == CL_SUCCESS && i < ARGUMENTS_PER_COMMAND; i++) {
        if (i < count && !arguments[i].buffer)
            status = driver.clSetKernelArgSVMPointer(kernel, i, arguments[i].address);
        else
            status = driver.clSetKernelArg(kernel, i, sizeof(cl_mem), i < count ? &arguments[i].buffer : NULL);
    }
    return status;
}

static cl_int enqueue(struct check *base, enum pass pass, unsigned index, struct command_events events)
{
    const struct guard_check *check = (const struct guard_check *)base;
    struct batch *batch = base->batch;
    size_t first = (size_t)index * ARGUMENTS_PER_COMMAND, count = size_min(check->count - first, ARGUMENTS_PER_COMMAND);
    const struct checked_argument *arguments = &check->arguments[first];
    struct settings settings = {.first = (cl_uint)(base->results_offset / sizeof(struct outcome) + first),
                                .serial = batch->serial,
                                .is_after = pass == PASS_AFTER,
                                .scratch = (cl_uint)base->scratch_offset};
    size_t size[] = {LEAST_WIDTH, count};
    for (size_t i = 0; i < count; i++) {
        const struct check_layout *layout = &arguments[i].layout;
        settings.layouts[i] = *layout;
        size_t bytes = size_max(layout->is_summed ? layout->size : 0, arguments[i].guard->zone_size);
        while (size[0] < GREATEST_WIDTH && size[0] * BYTES_PER_ITEM < bytes)
            size[0] *= 2;
    }
    cl_int status = batch->kernel ? CL_SUCCESS : create_kernel(batch);
    if (status == CL_SUCCESS)
        status = set_memory(batch->kernel, arguments, count);
    if (status == CL_SUCCESS)
        status = driver.clSetKernelArg(batch->kernel, PARAMETER_SETTINGS, sizeof settings, &settings);
    if (status == CL_SUCCESS)
        status = driver.clEnqueueNDRangeKernel(LOAD(batch->queue->object.handle), batch->kernel, LENGTH(size), NULL,
                                               size, NULL, events.wait_count, events.waits, events.event);
    return status;
}

static bool report(struct check *base, const void *results)
{
    const struct guard_check *check = (const struct guard_check *)base;
    const struct outcome *outcome = results;
    bool needs_clearing = false;
    for (size_t i = 0; i < check->count; i++, outcome++) {
        if (outcome->compared == base->batch->serial)
            report_outcome(check, &check->arguments[i], outcome);
        needs_clearing |= outcome->sum || outcome->farthest[SIDE_FRONT] || outcome->farthest[SIDE_BACK];
    }
    return needs_clearing;
}

bool prepare_check_on_device(struct guard_check *check, bool needs_first_pass, struct context *context)
{
    static const struct checker checker = {
        .index = CHECKER_GUARDS,
        .final_wait_ms = GUARD_FINAL_WAIT_MS,
        .enqueue = enqueue,
        .report = report,
        .give_up = guard_check_give_up,
        .destroy = guard_check_destroy,
    };
    unsigned commands = (unsigned)((check->count + ARGUMENTS_PER_COMMAND - 1) / ARGUMENTS_PER_COMMAND);
    check->check = (struct check){.checker = &checker,
                                  .commands = {needs_first_pass ? commands : 0, commands},
                                  .results_size = check->count * sizeof(struct outcome),
                                  .scratch_size = check->scratch_used};
    return find_program(context);
}
