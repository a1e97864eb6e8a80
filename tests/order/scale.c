/* Long programs that never wait must run in flat memory. ORDER_STEPS sets how long. */
#include "order/commands.h"

#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>

/* The warm-up must fill the capped history of every queue. */
enum { DEFAULT_STEPS = 30000, WARM_UP_STEPS = 30000, SAMPLE_PERIOD = 997, QUEUES = 20 };

static cl_command_queue queues[QUEUES];
static cl_mem buffer;
static cl_event last;

static size_t heap_in_use(void)
{
    struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
}

static size_t peak_of(void (*step)(size_t index), size_t first, size_t count)
{
    size_t peak = 0;
    for (size_t index = first; index < first + count; index++) {
        step(index);
        if (index % SAMPLE_PERIOD == 0 && heap_in_use() > peak)
            peak = heap_in_use();
    }
    return peak;
}

static void expect_flat_memory(void (*step)(size_t index))
{
    const char *wanted = getenv("ORDER_STEPS");
    size_t steps = wanted ? strtoul(wanted, NULL, 10) : DEFAULT_STEPS;
    buffer = make_buffer(CL_MEM_READ_WRITE, 1 << 20);
    clEnqueueMarkerWithWaitList(queue, NO_WAIT, &last);
    clFlush(queue);
    if (!heap_in_use())
        scenario_skip("a sanitizer has replaced malloc");
    size_t early = peak_of(step, 0, WARM_UP_STEPS), late = peak_of(step, WARM_UP_STEPS, steps);
    printf("the heap's peak was %zu bytes, and %zu in %zu further steps\n", early, late, steps);
    /* Steady growth would double it. The peak of a history that is pruned in batches varies by a quarter. */
    EXPECT(late < early + early / 2);
    clReleaseEvent(last);
}

/* No write covers a recent one, so none makes another redundant. */
static void write_a_word(cl_command_queue target, size_t index, cl_uint wait_count, cl_event *event)
{
    static const cl_int word = 7;
    size_t offset = index * sizeof word % (1 << 20);
    EXPECT(clEnqueueWriteBuffer(target, buffer, CL_FALSE, offset, sizeof word, &word, wait_count,
                                wait_count ? &last : NULL, event) == CL_SUCCESS);
}

static void write_after_the_last(cl_command_queue target, size_t index)
{
    cl_event written;
    write_a_word(target, index, 1, &written);
    clReleaseEvent(last);
    last = written;
}

static void write_to_first_queue(size_t index)
{
    write_a_word(queues[0], index, 0, NULL);
}

SCENARIO(in_order_queue, .driver = "plain")
{
    queues[0] = queue;
    expect_flat_memory(write_to_first_queue);
}

SCENARIO(out_of_order_queue, .driver = "plain")
{
    queues[0] = make_queue(OUT_OF_ORDER);
    expect_flat_memory(write_to_first_queue);
}

static void write_between_barriers(size_t index)
{
    write_to_first_queue(index % 4);
    if (index % 4 == 3)
        clEnqueueBarrierWithWaitList(queues[0], NO_WAIT, NULL);
}

SCENARIO(barriers, .driver = "plain")
{
    queues[0] = make_queue(OUT_OF_ORDER);
    expect_flat_memory(write_between_barriers);
}

static void write_to_next_queue(size_t index)
{
    write_after_the_last(queues[index % QUEUES], index);
}

SCENARIO(many_queues, .driver = "plain", .leaks = true)
{
    for (size_t i = 0; i < QUEUES; i++)
        queues[i] = clCreateCommandQueue(context, device, 0, NULL);
    expect_flat_memory(write_to_next_queue);
}

static void write_to_new_queue(size_t index)
{
    cl_command_queue brief = clCreateCommandQueue(context, device, index % 2 ? OUT_OF_ORDER : 0, NULL);
    write_after_the_last(brief, index);
    clReleaseCommandQueue(brief);
}

SCENARIO(short_lived_queues, .driver = "plain")
{
    expect_flat_memory(write_to_new_queue);
}

static void write_behind_a_gate(size_t index)
{
    clReleaseEvent(last);
    last = make_gate();
    write_a_word(queue, index, 1, NULL);
    clSetUserEventStatus(last, CL_COMPLETE);
}

SCENARIO(user_events, .driver = "plain")
{
    expect_flat_memory(write_behind_a_gate);
}

SCENARIO(forgetting_is_admitted, .driver = "plain")
{
    const char *const reason = "more than 1,024 unordered commands";
    queues[0] = make_queue(OUT_OF_ORDER);
    buffer = make_buffer(CL_MEM_READ_WRITE, 1 << 20);
    for (size_t i = 0; i < 1024; i++)
        write_to_first_queue(i);
    EXPECT(scenario_unchecked(reason) == 0);
    write_to_first_queue(1024);
    EXPECT(scenario_unchecked(reason) == 1);
    clFinish(queues[0]);
}
