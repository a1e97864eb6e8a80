/* The check as an OpenCL kernel. It is given the outer buffers, and so stays within bounds wherever a driver may have
 * put their sub-buffers. */
#include "base/sizes.h"
#include "driver/driver.h"
#include "instrument/guard/round.h"
#include "report/report.h"
#include "validate/api/handle.h"

#define QUOTE(...) #__VA_ARGS__
#define SOURCE(...) QUOTE(__VA_ARGS__)

enum { ARGUMENT_LEDGER = ARGUMENTS_PER_CHECK, ARGUMENT_ORDERS };
enum { LEAST_WIDTH = 256, GREATEST_WIDTH = 1 << 17, BYTES_PER_ITEM = 256 };

struct orders {
    struct check_layout check_layouts[ARGUMENTS_PER_CHECK];
    cl_uint first, ticket, is_after, scratch;
};

// clang-format off
static const char *const source = SOURCE(
    typedef struct { long offset; uint length, reference; } stretch;
    typedef struct { stretch zones[2], neighbours[2]; ulong start, size; uint is_summed, is_ready; } check_layout;
    typedef struct { uint prepared, compared, sum, inverted_nearest[2], farthest[2]; } outcome;
    typedef struct { check_layout check_layouts[ARGUMENTS_PER_CHECK]; uint first, ticket, is_after, scratch; } orders;

    void note_change(global outcome *out, long at, ulong size)
    {
        uint side = at >= 0, distance = side ? at - size + 1 : -at;
        atomic_max(&out->inverted_nearest[side], ~distance);
        atomic_max(&out->farthest[side], distance);
    }

    void visit_zone(global uchar *memory, stretch zone, ulong size, uint is_after, global outcome *out)
    {
        for (uint i = get_global_id(0); i < zone.length; i += get_global_size(0)) {
            uchar expected = PATTERN(zone.reference + i);
            if (is_after && memory[zone.offset + i] == expected)
                continue;
            memory[zone.offset + i] = expected;
            if (is_after)
                note_change(out, zone.offset + i, size);
        }
    }

    void visit_neighbour(global uchar *memory, stretch neighbour, ulong size, uint is_after, global uchar *scratch,
                         global outcome *out)
    {
        for (uint i = get_global_id(0); i < neighbour.length; i += get_global_size(0)) {
            if (!is_after)
                scratch[neighbour.reference + i] = memory[neighbour.offset + i];
            else if (scratch[neighbour.reference + i] != memory[neighbour.offset + i])
                note_change(out, neighbour.offset + i, size);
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
                            global uchar *m5, global uchar *m6, global uchar *m7, global outcome *ledger, orders given)
    {
        uint n = get_global_id(1);
        global uchar *memory = n < 4 ? (n < 2 ? (n < 1 ? m0 : m1) : n < 3 ? m2 : m3)
                                     : (n < 6 ? (n < 5 ? m4 : m5) : n < 7 ? m6 : m7);
        global outcome *out = ledger + given.first + n;
        check_layout p = given.check_layouts[0];
        for (uint i = 1; i < ARGUMENTS_PER_CHECK; i++) {
            if (i == n)
                p = given.check_layouts[i];
        }
        if (given.is_after && !p.is_ready && out->prepared != given.ticket)
            return;
        if (get_global_id(0) == 0)
            *(given.is_after ? &out->compared : &out->prepared) = given.ticket;
        memory += p.start;
        for (uint side = 0; side < 2; side++) {
            visit_zone(memory, p.zones[side], p.size, given.is_after, out);
            visit_neighbour(memory, p.neighbours[side], p.size, given.is_after, (global uchar *)ledger + given.scratch,
                            out);
        }
        uint sum = p.is_summed ? share_of_sum(memory, p.size) : 0;
        if (sum)
            atomic_add(&out->sum, given.is_after ? -sum : sum);
    }
);
// clang-format on

static cl_program build(cl_context context)
{
    const char *text = source;
    cl_program program = driver.clCreateProgramWithSource(context, 1, &text, NULL, NULL);
    if (!program || driver.clBuildProgram(program, 0, NULL, "-w", NULL, NULL) == CL_SUCCESS)
        return program;
    driver.clReleaseProgram(program);
    return NULL;
}

static cl_program find_program(struct context *context)
{
    cl_program program = context->check_program;
    /* A callback is no place for a compiler. */
    if (program || context->cannot_check || callback_subject)
        return program;
    cl_program built = build(LOAD(context->object.handle));
    if (!built) {
        if (!atomic_exchange(&context->cannot_check, true))
            report_notice("kernels' writes are not checked on '%s', which cannot build the check",
                          context->devices[0]->name);
    } else if (atomic_compare_exchange_strong(&context->check_program, &program, built)) {
        context->hidden_children++;
    } else {
        driver.clReleaseProgram(built);
    }
    return context->check_program;
}

bool device_check_open(struct batch *batch)
{
    cl_program program = find_program(batch->context);
    batch->kernel = program ? driver.clCreateKernel(program, "focal_check", NULL) : NULL;
    if (!batch->kernel)
        return false;
    batch->ledger_buffer =
        driver.clCreateBuffer(LOAD(batch->context->object.handle), CL_MEM_READ_WRITE, sizeof batch->ledger, NULL, NULL);
    if (!batch->ledger_buffer) {
        driver.clReleaseKernel(batch->kernel);
        return false;
    }
    batch->context->hidden_children++;
    batch->bound = ARGUMENTS_PER_CHECK;
    batch->needs_clearing = true;
    driver.clSetKernelArg(batch->kernel, ARGUMENT_LEDGER, sizeof(cl_mem), &batch->ledger_buffer);
    return true;
}

/* With a command, since NVIDIA's driver waits for the whole queue to take contents from CL_MEM_COPY_HOST_PTR. */
bool device_check_clear(struct batch *batch)
{
    static const struct outcome zeros[BATCH_ARGUMENTS];
    if (driver.clEnqueueWriteBuffer(LOAD(batch->queue->object.handle), batch->ledger_buffer, CL_FALSE, 0, sizeof zeros,
                                    zeros, 0, NULL, &batch->cleared) != CL_SUCCESS)
        return false;
    batch_keep_event(batch, batch->cleared);
    driver.clReleaseEvent(batch->cleared);
    batch->needs_clearing = false;
    return true;
}

void device_check_close(struct batch *batch)
{
    driver.clReleaseKernel(batch->kernel);
    driver.clReleaseMemObject(batch->ledger_buffer);
    batch->context->hidden_children--;
}

static cl_int bind_memory(const struct round *round)
{
    struct batch *batch = round->batch;
    cl_int status = CL_SUCCESS;
    for (cl_uint i = 0; status == CL_SUCCESS && i < size_max(round->count, batch->bound); i++) {
        const struct checked_argument *checked_argument =
            i < round->count ? &batch->checked_arguments[round->first + i] : NULL;
        if (checked_argument && !checked_argument->buffer)
            status = driver.clSetKernelArgSVMPointer(batch->kernel, i, checked_argument->address);
        else
            status = driver.clSetKernelArg(batch->kernel, i, sizeof(cl_mem),
                                           checked_argument ? &checked_argument->buffer : NULL);
    }
    batch->bound = status == CL_SUCCESS ? round->count : ARGUMENTS_PER_CHECK;
    return status;
}

cl_int enqueue_round_on_device(const struct round *round, cl_uint num_waits, const cl_event *waits, cl_event *event)
{
    struct batch *batch = round->batch;
    struct orders orders = {.first = (cl_uint)round->first,
                            .ticket = batch->ticket,
                            .is_after = round->pass == PASS_AFTER,
                            .scratch = offsetof(struct ledger, scratch)};
    size_t size[] = {LEAST_WIDTH, round->count};
    for (size_t i = 0; i < round->count; i++) {
        const struct checked_argument *checked_argument = &batch->checked_arguments[round->first + i];
        orders.check_layouts[i] = checked_argument->check_layout;
        size_t bytes = size_max(checked_argument->check_layout.is_summed ? checked_argument->check_layout.size : 0,
                                checked_argument->guard->zone_size);
        while (size[0] < GREATEST_WIDTH && size[0] * BYTES_PER_ITEM < bytes)
            size[0] *= 2;
    }
    cl_int status = bind_memory(round);
    if (status == CL_SUCCESS)
        status = driver.clSetKernelArg(batch->kernel, ARGUMENT_ORDERS, sizeof orders, &orders);
    if (status == CL_SUCCESS)
        status = driver.clEnqueueNDRangeKernel(LOAD(batch->queue->object.handle), batch->kernel, LENGTH(size), NULL,
                                               size, NULL, num_waits, waits, event);
    return status;
}
