/* A launch that is proven safe runs no twin, and one that differs from it by a mistake does. */
#include "instrument/twin/kernels.h"

#include <sched.h>

#define PROVING .kernel = true, .options = "always_twins=0"
#define FINDS(name) .rule = "kernel/" name, PROVING

static const char source[] = "#define KERNEL(name) kernel void name(global const int *in, global int *out, int n)\n"
                             "#define ID int i = get_global_id(0)\n"
                             "KERNEL(guarded) { ID; if (i < n) out[i] = in[i]; }\n"
                             "KERNEL(next) { ID; if (i + n < 256) out[i] = in[i + n]; }\n"
                             "KERNEL(divide) { ID; out[i] = in[i] / n; }\n"
                             "KERNEL(divide_by_less) { ID; n--; out[i] = in[i] / n; }\n"
                             "KERNEL(scatter) { ID; out[i * n] = i; }\n"
                             "KERNEL(rows) { ID; out[i] = get_global_id(1); }\n"
                             "KERNEL(grid) { ID; out[get_global_id(1) * n + i] = i; }\n"
                             "KERNEL(pairs) { ID; if (i < 64) out[2 * i] = out[2 * i + n]; }\n"
                             "KERNEL(stride) { ID; for (int k = i; k < 256; k += n) out[k] = i; }\n"
                             "KERNEL(in_turn) { ID; if (i == 0) out[0] = 1; if (i == 1) out[n] = 2; }\n"
                             "KERNEL(unset) { ID; int x; if (n) x = 1; out[i] = x; }\n"
                             "KERNEL(unset_array) { ID; int x[2]; x[0] = 1; out[i] = x[n & 1]; }\n"
                             "KERNEL(cast) { ID; out[i] = *(global const int *)((global const char *)in + n); }\n"
                             "KERNEL(add) { ID; out[i] = in[i] + n; }\n";

static cl_kernel prepare(const char *name, cl_mem in, cl_mem out, cl_int n)
{
    cl_kernel kernel = make_named_kernel(make_program(source, ""), name);
    EXPECT(!SET_ARGUMENT(kernel, 0, in) && !SET_ARGUMENT(kernel, 1, out) && !SET_ARGUMENT(kernel, 2, n));
    return kernel;
}

static cl_mem zeros(void)
{
    return make_buffer(CL_MEM_READ_WRITE, BYTES);
}

static void run(cl_kernel kernel)
{
    EXPECT(!BLAME(LAUNCH(queue, kernel)));
    clFinish(queue);
}

SCENARIO(guard_lets_too_many_pass, FINDS("out-of-bounds"))
{
    run(prepare("guarded", make_buffer(CL_MEM_READ_WRITE, BYTES / 2), zeros(), COUNT / 2 + faulty));
}

SCENARIO(null_input, FINDS("null"))
{
    run(prepare("guarded", NULL, zeros(), faulty));
}

SCENARIO(read_only_output, FINDS("read-only-written"))
{
    run(prepare("guarded", zeros(), make_buffer(CL_MEM_READ_ONLY, BYTES), faulty));
}

SCENARIO(misaligned_cast, FINDS("misaligned"))
{
    run(prepare("cast", zeros(), zeros(), faulty ? 2 : 4));
}

SCENARIO(zero_as_divisor, FINDS("division-by-zero"))
{
    run(prepare("divide", zeros(), zeros(), !faulty));
}

SCENARIO(divisor_that_is_changed, FINDS("division-by-zero"))
{
    run(prepare("divide_by_less", zeros(), zeros(), faulty ? 1 : 2));
}

SCENARIO(input_is_the_output, FINDS("race"))
{
    cl_mem out = zeros();
    run(prepare("next", faulty ? out : zeros(), out, 1));
}

SCENARIO(all_write_one_element, FINDS("race"))
{
    run(prepare("scatter", zeros(), zeros(), !faulty));
}

SCENARIO(rows_write_the_same_elements, FINDS("race"))
{
    cl_kernel kernel = prepare("rows", zeros(), zeros(), 0);
    BLAME(clEnqueueNDRangeKernel(queue, kernel, 2, NULL, (size_t[]){COUNT, 1 + faulty}, NULL, 0, NULL, NULL));
    clFinish(queue);
}

SCENARIO(rows_overlap, FINDS("race"))
{
    cl_kernel kernel = prepare("grid", zeros(), zeros(), 16 - faulty);
    BLAME(clEnqueueNDRangeKernel(queue, kernel, 2, NULL, (size_t[]){16, 16}, NULL, 0, NULL, NULL));
    clFinish(queue);
}

SCENARIO(read_reaches_the_next_pair, FINDS("race"))
{
    run(prepare("pairs", zeros(), zeros(), 1 + faulty));
}

SCENARIO(loop_steps_too_little, FINDS("race"))
{
    run(prepare("stride", zeros(), zeros(), COUNT - faulty));
}

SCENARIO(two_chosen_items_meet, FINDS("race"))
{
    run(prepare("in_turn", zeros(), zeros(), !faulty));
}

SCENARIO(variable_without_a_value, FINDS("unwritten"))
{
    run(prepare("unset", zeros(), zeros(), !faulty));
}

SCENARIO(element_without_a_value, FINDS("unwritten"))
{
    run(prepare("unset_array", zeros(), zeros(), faulty));
}

SCENARIO(earlier_launch_leaves_one_out, FINDS("unwritten"))
{
    cl_mem between = clCreateBuffer(context, CL_MEM_READ_WRITE, BYTES, NULL, NULL);
    LAUNCH(queue, prepare("guarded", zeros(), between, COUNT - faulty));
    run(prepare("add", between, zeros(), 1));
    clReleaseMemObject(between);
}

static _Atomic bool has_launched;

static void CL_CALLBACK launch_from_callback(cl_event event, cl_int status, void *kernel)
{
    (void)event;
    EXPECT(status == CL_COMPLETE && !LAUNCH(queue, kernel));
    has_launched = true;
}

/* No twin can be built in a callback, so the summary tells whether the first launch has had one built. */
static size_t misses_in_callback(cl_kernel kernel)
{
    cl_event gate = clCreateUserEvent(context, NULL);
    clSetEventCallback(gate, CL_COMPLETE, launch_from_callback, kernel);
    has_launched = false;
    clSetUserEventStatus(gate, CL_COMPLETE);
    while (!has_launched)
        sched_yield();
    clFinish(queue);
    clReleaseEvent(gate);
    return scenario_unchecked("launched from a callback");
}

SCENARIO(twin_is_built_only_when_needed, .options = "level=kernel:always_twins=0")
{
    cl_mem in = zeros(), fresh = clCreateBuffer(context, CL_MEM_READ_WRITE, BYTES, NULL, NULL);
    cl_kernel kernel = prepare("divide", in, fresh, 3);
    run(kernel);
    EXPECT(misses_in_callback(kernel) == 0);
    cl_int *shared = make_svm(BYTES);
    EXPECT(!clSetKernelArgSVMPointer(kernel, 1, shared));
    EXPECT(misses_in_callback(kernel) == 1);
    clReleaseMemObject(fresh);
}
