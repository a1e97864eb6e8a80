/* Uses of values that nothing has written, and what counts as writing. */
#include "instrument/twin/kernels.h"

#define UNWRITTEN .rule = "kernel/unwritten", .kernel = true
#define LEFT_OUT .rule = "memory/unwritten", .kernel = true

enum { HALF = BYTES / 2, GROUP = 16 };

/* The lower levels warn of any certain read, even if the value is not used, so rotate() hides some indices. */
static const char source[] =
    "#pragma clang diagnostic ignored \"-Wuninitialized\"\n"
    "kernel void twice(global const int *in, global int *out, int count)\n"
    "{ int i = get_global_id(0); if (i < count) out[i] = 2 * in[i]; }\n"
    "kernel void move(global const int *in, global int *out, int count)\n"
    "{ int i = get_global_id(0), value = in[rotate(i, 0)]; if (i < count) out[i] = value; }\n"
    "int sum_of(local const int *all) { int sum = 0; for (int k = 0; k < 16; k++) sum += all[k];\n"
    "  return sum; }\n"
    "void set(int *to, int unless) { if (!unless) *to = 1; }\n"
    "kernel void own(global int *out, local int *tile, int fault)\n"
    "{ int l = get_local_id(0), table[2], flag, at;\n"
    "  local int count;\n"
    "  if (l != 3 || fault != 1) tile[l] = 1;\n"
    "  if (l == 0 && fault != 2) count = 0;\n"
    "  table[0] = 0; set(&table[1], fault == 3);\n"
    "  if (fault != 4) flag = 1;\n"
    "  if (fault != 5) at = 0;\n"
    "  barrier(CLK_LOCAL_MEM_FENCE); atomic_inc(&count); barrier(CLK_LOCAL_MEM_FENCE);\n"
    "  if (flag) table[0] = 0;\n"
    "  out[get_global_id(0)] = sum_of(tile) + count + table[1] + table[at]; }\n"
    "kernel void through(global const ulong *address, global const int *reached)\n"
    "{ ((global int *)*address)[get_global_id(0)] = 1; }\n"
    "typedef struct { char tag; int value; } padded;\n"
    "kernel void harmless(global const int *in, global int *out, int count)\n"
    "{ int i = get_global_id(0), unset, bits, loaded = in[rotate(i, 0)];\n"
    "  float cosine, sine = sincos(0.0f, &cosine);\n"
    "  float4 point; point.xyz = 1;\n"
    "  padded a, b; a.tag = 1; a.value = 2;\n"
    "  for (int k = 0; k < sizeof a; k++) ((char *)&b)[k] = ((char *)&a)[k];\n"
    "  if (count < 0) unset = bits = 0;\n"
    "  bits = bits & ~1 | 1;\n"
    "  int sum = (i < count ? loaded + 1 : 0) + select(unset, 1, i >= 0) + (i < count) * loaded;\n"
    "  if (loaded > 0 && i < count) sum++;\n"
    "  out[i] = sum + (bits & 1) + b.value + (point * 2).y + sine + cosine; }\n";

static const cl_int zeros[COUNT];

static cl_kernel make(const char *name)
{
    static cl_program program;
    if (!program)
        program = make_program(source, "");
    return make_named_kernel(program, name);
}

static cl_kernel with(const char *name, cl_mem in, cl_mem out, cl_int count)
{
    cl_kernel kernel = make(name);
    EXPECT(!SET_ARGUMENT(kernel, 0, in) && !SET_ARGUMENT(kernel, 1, out) && !SET_ARGUMENT(kernel, 2, count));
    return kernel;
}

static cl_mem blank(size_t size)
{
    return clCreateBuffer(context, CL_MEM_READ_WRITE, size, NULL, NULL);
}

static cl_mem zeroed(void)
{
    return make_buffer(CL_MEM_READ_WRITE, BYTES);
}

static cl_mem written_up_to(size_t size)
{
    cl_mem buffer = blank(BYTES);
    EXPECT(!clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, size, zeros, 0, NULL, NULL));
    return buffer;
}

/* Reads the first `count` elements, and releases the buffer. */
#define USE(buffer, count) \
    (BLAME(LAUNCH(queue, with("twice", buffer, zeroed(), count))), clFinish(queue), clReleaseMemObject(buffer))

SCENARIO(past_what_the_host_wrote, UNWRITTEN,
         .says = {"stores a value from in[128], which nothing has written", "in work-item 128", "was created here"})
{
    cl_mem in = written_up_to(HALF);
    USE(in, COUNT / 2 + faulty);
    expect_twins();
}

SCENARIO(after_a_launch_whose_input_was_whole, UNWRITTEN, .says = {"in[128]"})
{
    LAUNCH(queue, with("twice", zeroed(), zeroed(), COUNT));
    cl_mem in = written_up_to(HALF);
    USE(in, COUNT / 2 + faulty);
    expect_twins();
}

SCENARIO(one_byte_missing, UNWRITTEN, .says = {"in[127], which is only partly written"})
{
    cl_mem in = written_up_to(HALF - faulty);
    USE(in, COUNT / 2);
}

SCENARIO(left_out_by_an_earlier_launch, UNWRITTEN, .says = {"in[99]"})
{
    cl_mem between = blank(BYTES);
    LAUNCH(queue, with("twice", zeroed(), between, 100 - faulty));
    USE(between, 100);
}

SCENARIO(moved_by_a_kernel_and_then_used, UNWRITTEN, .says = {"in[128]"})
{
    cl_mem in = written_up_to(HALF), between = blank(BYTES);
    LAUNCH(queue, with("move", in, between, COUNT));
    USE(between, COUNT / 2 + faulty);
    clReleaseMemObject(in);
}

SCENARIO(copied_by_the_host_and_then_used, UNWRITTEN, .says = {"in[127]"})
{
    cl_mem in = written_up_to(HALF), copy = blank(BYTES);
    EXPECT(!clEnqueueCopyBuffer(queue, in, copy, sizeof(cl_int), 0, BYTES - sizeof(cl_int), 0, NULL, NULL));
    USE(copy, COUNT / 2 - 1 + faulty);
    clReleaseMemObject(in);
}

SCENARIO(filled_and_mapped_in_another_queue_after_a_launch, UNWRITTEN, .says = {"in[192]"})
{
    cl_mem in = blank(BYTES);
    cl_command_queue other = make_queue(0);
    LAUNCH(queue, with("twice", zeroed(), in, COUNT / 4));
    clFinish(queue);
    EXPECT(!clEnqueueFillBuffer(other, in, zeros, sizeof *zeros, BYTES / 4, BYTES / 4, 0, NULL, NULL));
    cl_int *mapped =
        clEnqueueMapBuffer(other, in, CL_TRUE, CL_MAP_WRITE_INVALIDATE_REGION, HALF, BYTES / 4, 0, NULL, NULL, NULL);
    for (size_t i = 0; i < COUNT / 4; i++)
        mapped[i] = 0;
    EXPECT(!clEnqueueUnmapMemObject(other, in, mapped, 0, NULL, NULL) && !clFinish(other));
    USE(in, 3 * COUNT / 4 + faulty);
}

SCENARIO(written_through_another_sub_buffer, UNWRITTEN, .says = {"in[0]"})
{
    cl_mem whole = blank((size_t)2 * BYTES);
    LAUNCH(queue, with("twice", zeroed(), make_sub_buffer(whole, faulty ? BYTES : 0, BYTES), COUNT));
    USE(whole, COUNT);
}

SCENARIO(kernel_without_a_twin_counts_as_writing, UNWRITTEN, .options = "skip_kernels=move")
{
    cl_mem between = blank(BYTES);
    LAUNCH(queue, with(faulty ? "twice" : "move", zeroed(), between, faulty ? 1 : COUNT));
    USE(between, COUNT);
}

SCENARIO(written_while_the_launch_waits, AT_LEVEL_KERNEL)
{
    cl_mem in = blank(BYTES);
    cl_event go = clCreateUserEvent(context, NULL);
    EXPECT(!clEnqueueNDRangeKernel(queue, with("twice", in, zeroed(), COUNT), 1, NULL, &(size_t){COUNT}, NULL, 1, &go,
                                   NULL));
    EXPECT(!clEnqueueWriteBuffer(make_queue(0), in, CL_TRUE, 0, BYTES, zeros, 0, NULL, NULL));
    EXPECT(!clSetUserEventStatus(go, CL_COMPLETE) && !clFinish(queue));
    clReleaseEvent(go);
    clReleaseMemObject(in);
}

static cl_kernel with_svm(cl_uint index, const cl_int *shared, cl_int count)
{
    cl_kernel kernel = with("twice", zeroed(), zeroed(), count);
    EXPECT(!clSetKernelArgSVMPointer(kernel, index, shared));
    return kernel;
}

#define USE_SVM(shared, count) (BLAME(LAUNCH(queue, with_svm(0, shared, count))), clFinish(queue))

SCENARIO(svm_after_each_kind_of_write, UNWRITTEN, .says = {"nothing has written", "in work-item 159"})
{
    enum { PART = 32, SIZE = PART * sizeof(cl_int) };
    cl_int *shared = make_svm((size_t)2 * BYTES), *at = shared;
    LAUNCH(queue, with_svm(1, at, PART));
    EXPECT(!clEnqueueSVMMemFill(queue, at += PART, zeros, sizeof *zeros, SIZE, 0, NULL, NULL));
    EXPECT(!clEnqueueSVMMemcpy(queue, CL_TRUE, at += PART, zeros, SIZE, 0, NULL, NULL));
    EXPECT(!clEnqueueReadBuffer(queue, zeroed(), CL_TRUE, 0, SIZE, at += PART, 0, NULL, NULL));
    EXPECT(!clEnqueueSVMMap(queue, CL_TRUE, CL_MAP_WRITE, at += PART, SIZE, 0, NULL, NULL));
    for (size_t i = 0; i < PART; i++)
        at[i] = 0;
    EXPECT(!clEnqueueSVMUnmap(queue, at, 0, NULL, NULL));
    USE_SVM(shared + 1, 5 * PART - 1 + faulty);
    expect_twins();
}

SCENARIO(svm_written_through_a_buffer, UNWRITTEN, .says = {"in[99]"})
{
    cl_int *shared = make_svm(BYTES);
    cl_mem view = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, BYTES, shared, NULL);
    LAUNCH(queue, with("twice", zeroed(), view, 100 - faulty));
    USE_SVM(shared, 100);
    clReleaseMemObject(view);
}

/* The kernel may reach `shared` if that is an argument, or is named to it. */
static void write_through_memory(cl_int *shared, bool is_argument)
{
    cl_kernel kernel = make("through");
    cl_mem address = zeroed();
    EXPECT(!clEnqueueWriteBuffer(queue, address, CL_TRUE, 0, sizeof(cl_ulong), &(cl_ulong){(cl_ulong)shared}, 0, NULL,
                                 NULL));
    EXPECT(!SET_ARGUMENT(kernel, 0, address));
    EXPECT(is_argument ? !clSetKernelArgSVMPointer(kernel, 1, shared) : !SET_ARGUMENT(kernel, 1, address));
    EXPECT(is_argument || !clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS, sizeof shared, (void *)&shared));
    LAUNCH(queue, kernel);
}

SCENARIO(svm_written_through_stored_pointers, AT_LEVEL_KERNEL)
{
    for (int is_argument = 0; is_argument < 2; is_argument++) {
        cl_int *shared = make_svm(BYTES);
        write_through_memory(shared, is_argument);
        USE_SVM(shared, COUNT);
    }
    expect_twins();
}

SCENARIO(fine_grained_svm_written_by_the_host, AT_LEVEL_KERNEL)
{
    cl_int *shared = make_fine_svm(BYTES);
    for (size_t i = 0; i < COUNT; i++)
        shared[i] = 1;
    USE_SVM(shared, COUNT);
    expect_twins();
}

SCENARIO(read_back_past_what_the_kernel_wrote, LEFT_OUT,
         .says = {"reads bytes 1000 to 1023 of the buffer, which kernel 'twice' has left unwritten", "launched here"})
{
    cl_int results[COUNT];
    cl_mem out = blank(BYTES);
    LAUNCH(queue, with("twice", zeroed(), out, 250));
    BLAME(clEnqueueReadBuffer(queue, out, CL_FALSE, 0, faulty ? BYTES : 1000, results, 0, NULL, NULL));
    clFinish(queue);
    clReleaseMemObject(out);
}

SCENARIO(read_back_of_what_a_kernel_only_moved, LEFT_OUT, .says = {"reads bytes 1020 to 1023"})
{
    cl_int results[COUNT];
    cl_mem in = blank(BYTES), out = blank(BYTES);
    LAUNCH(queue, with("twice", zeroed(), in, 1));
    LAUNCH(queue, with("move", in, out, COUNT - faulty));
    BLAME(clEnqueueReadBuffer(queue, out, CL_TRUE, 0, BYTES, results, 0, NULL, NULL));
    clReleaseMemObject(in);
    clReleaseMemObject(out);
}

SCENARIO(loaded_but_never_used, AT_LEVEL_KERNEL)
{
    cl_mem in = written_up_to(HALF), out = zeroed();
    LAUNCH(queue, with("harmless", in, out, COUNT / 2));
    EXPECT(first_int(out) == 8);
    clReleaseMemObject(in);
    expect_twins();
}

enum fault { NO_FAULT, IN_LOCAL_ARGUMENT, IN_LOCAL_COUNTER, IN_PRIVATE_ARRAY, IN_CONDITION, IN_INDEX };

static void launch_own(cl_int fault)
{
    cl_kernel kernel = make("own");
    cl_mem out = zeroed();
    EXPECT(!SET_ARGUMENT(kernel, 0, out) && !clSetKernelArg(kernel, 1, GROUP * sizeof(cl_int), NULL) &&
           !SET_ARGUMENT(kernel, 2, fault));
    BLAME(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){COUNT}, &(size_t){GROUP}, 0, NULL, NULL));
    EXPECT(first_int(out) == 2 * GROUP + 1 || fault);
}

SCENARIO(local_argument_summed_by_a_function, UNWRITTEN,
         .says = {"from 'tile'", "the value was read here", "64 bytes of local memory"})
{
    launch_own(faulty ? IN_LOCAL_ARGUMENT : NO_FAULT);
}

SCENARIO(local_counter_without_a_start, UNWRITTEN, .says = {"from 'count'", "'count' is declared here"})
{
    launch_own(faulty ? IN_LOCAL_COUNTER : NO_FAULT);
}

SCENARIO(private_element_that_a_function_skips, UNWRITTEN, .says = {"from 'table'"})
{
    launch_own(faulty ? IN_PRIVATE_ARRAY : NO_FAULT);
}

SCENARIO(variable_in_a_condition, UNWRITTEN, .says = {"branches on a value from 'flag', which nothing has written"})
{
    launch_own(faulty ? IN_CONDITION : NO_FAULT);
}

SCENARIO(variable_as_an_index, UNWRITTEN, .also = {"kernel/out-of-bounds"}, .says = {"computes an address from 'at'"})
{
    launch_own(faulty ? IN_INDEX : NO_FAULT);
}

SCENARIO(check_disabled, AT_LEVEL_KERNEL, .options = "disable=kernel/unwritten")
{
    launch_own(IN_LOCAL_COUNTER);
}
