/* An order between commands that rests on a polled status alone. */
#include "order/commands.h"

static cl_int host[COUNT];

static cl_event polled_fill(cl_command_queue on, cl_mem buffer)
{
    cl_event filled;
    FILL(on, buffer, NO_WAIT, &filled);
    clFlush(on);
    poll_until_complete(filled);
    return filled;
}

SCENARIO(poll_without_a_wait, .rule = "sync/polled-order", .says = {"after clEnqueueFillBuffer"}, .leaks = true)
{
    cl_mem buffer = plain_buffer();
    cl_event filled = polled_fill(make_queue(0), buffer);
    if (!faulty)
        clWaitForEvents(1, &filled);
    BLAME(READ(queue, buffer, CL_TRUE, host, NO_WAIT, NULL));
}

SCENARIO(poll_in_an_unordered_queue, .rule = "sync/polled-order", .leaks = true)
{
    cl_command_queue unordered = make_queue(OUT_OF_ORDER);
    cl_mem buffer = plain_buffer();
    cl_event filled = polled_fill(unordered, buffer);
    BLAME(READ(unordered, buffer, CL_TRUE, host, AFTER_IF(!faulty, filled), NULL));
}

SCENARIO(poll_in_the_same_queue, .leaks = true)
{
    cl_mem buffer = plain_buffer();
    polled_fill(queue, buffer);
    READ(queue, buffer, CL_TRUE, host, NO_WAIT, NULL);
}

SCENARIO(poll_of_a_read, .leaks = true)
{
    cl_command_queue other = make_queue(0);
    cl_mem buffer = plain_buffer();
    cl_event read;
    READ(other, buffer, CL_FALSE, host, NO_WAIT, &read);
    clFlush(other);
    poll_until_complete(read);
    FILL(queue, buffer, NO_WAIT, NULL);
    clFinish(queue);
}

/* The wait is for a later command, so the polled one is found through its clock. */
SCENARIO(wait_for_what_follows_a_poll, .leaks = true)
{
    cl_command_queue other = make_queue(0);
    cl_mem buffer = plain_buffer();
    cl_event filled = polled_fill(make_queue(0), buffer);
    clEnqueueMarkerWithWaitList(other, AFTER(filled), NULL);
    clFinish(other);
    READ(queue, buffer, CL_TRUE, host, NO_WAIT, NULL);
}
