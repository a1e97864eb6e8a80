/* Objects are called by their variables, and a place inside a helper comes with its caller. */
#include "kernels.h"

#define NOINLINE __attribute__((noinline))
#define TOO_FAR .rule = "range/out-of-bounds", .leaks = true
#define CHECKED(assignment) ((assignment) ? (void)0 : scenario_fail(__FILE__, __LINE__, "no object"))

/* The finding's caller is the scenario. */
NOINLINE static void write_all(cl_mem buffer, bool too_far)
{
    static char data[2 * BYTES];
    BLAME(WRITE(buffer, too_far ? 2 * BYTES : BYTES, data));
}

NOINLINE static cl_mem create(size_t size)
{
    return clCreateBuffer(context, CL_MEM_READ_WRITE, size, NULL, NULL);
}

NOINLINE static cl_mem create_and_check(size_t size)
{
    cl_mem result = create(size);
    EXPECT(result);
    return result;
}

NOINLINE static void create_into(cl_mem *out)
{
    *out = clCreateBuffer(context, CL_MEM_READ_WRITE, BYTES, NULL, NULL);
}

SCENARIO(plain_variable, TOO_FAR, .says = {"'input' was created here", "'write_all' was called here"})
{
    cl_mem input = clCreateBuffer(context, CL_MEM_READ_WRITE, BYTES, NULL, NULL); /* not clCreateImage */
    write_all(input, faulty);
    EXPECT(scenario_prints("'plain_variable' was called here") == faulty);
}

SCENARIO(member_in_a_macro, TOO_FAR, .says = {"'state->rows[1]' was created here"})
{
    struct {
        cl_mem rows[2];
    } storage, *state = &storage;
    CHECKED(state->rows[1] = (cl_mem)clCreateBuffer(context, CL_MEM_READ_WRITE, BYTES, NULL, NULL));
    write_all(state->rows[1], faulty);
}

SCENARIO(returned_through_helpers, TOO_FAR,
         .says = {"'output' was created here", "'create' was called here", "'create_and_check' was called here"})
{
    cl_mem output = create_and_check(BYTES);
    write_all(output, faulty);
}

SCENARIO(two_on_one_line, TOO_FAR, .says = {"the buffer was created here"})
{
    cl_mem first = create(BYTES), second = create(BYTES);
    write_all(first, faulty);
    clReleaseMemObject(second);
}

SCENARIO(stored_through_a_pointer, TOO_FAR, .says = {"the buffer was created here", "'create_into' was called here"})
{
    cl_mem buffer;
    create_into(&buffer);
    write_all(buffer, faulty);
}

SCENARIO(event_of_a_command, .rule = "handle/released", .says = {"'done' was created here"}, .leaks = true)
{
    cl_event done;
    cl_int status = clEnqueueMarkerWithWaitList(queue, 0, NULL, &done);
    EXPECT(status == CL_SUCCESS && clFinish(queue) == CL_SUCCESS);
    if (faulty)
        clReleaseEvent(done);
    BLAME(clWaitForEvents(1, &done));
}

SCENARIO(wrappers_are_skipped, TOO_FAR, .options = "wrappers=write_all,create*", .says = {"'output' was created here"})
{
    cl_mem output = create_and_check(BYTES);
    write_all(output, faulty), scenario_blame(__LINE__);
    EXPECT(scenario_findings("'create' was called") + scenario_findings("'write_all' was called") == 0);
}
