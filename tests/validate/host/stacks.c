/* Programs that call OpenCL on small stacks, and on stacks of their own. */
#include "kernels.h"

#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <ucontext.h>
#include <unistd.h>

#define NOINLINE __attribute__((noinline))

enum { FIBER_STACK_SIZE = 256 << 10, PAINT = 0xa5 };
enum { DOCUMENTED_STACK_USE = 12 << 10 }; /* see docs/host-variables.md */

static ucontext_t scheduler, fibers[2];
static cl_kernel kernel;
static cl_program program;
static cl_mem buffer;
static bool is_faulty;

static void run_fiber(ucontext_t *fiber, void (*body)(void), char *stack)
{
    getcontext(fiber);
    fiber->uc_stack.ss_sp = stack;
    fiber->uc_stack.ss_size = FIBER_STACK_SIZE;
    fiber->uc_link = &scheduler;
    makecontext(fiber, body, 0);
    swapcontext(&scheduler, fiber);
}

/* The driver's own use is counted too, so `body` makes only calls that are light for a driver. */
static void expect_little_stack_use(void (*body)(void))
{
#ifndef LAYER_IS_INSTRUMENTED
    char stack[FIBER_STACK_SIZE];
    memset(stack, PAINT, sizeof stack);
    run_fiber(&fibers[0], body, stack);
    size_t used = sizeof stack;
    while (used && (unsigned char)stack[sizeof stack - used] == PAINT)
        used--;
    fprintf(stderr, "%zu bytes of stack were used\n", used);
    EXPECT(used <= DOCUMENTED_STACK_USE);
#else
    (void)body;
    scenario_skip("sanitizers make frames larger");
#endif
}

static void set_first_arguments(void)
{
    struct {
        cl_int count;
    } settings = {0};
    static cl_float real = 2;
    cl_int whole = 2;
    cl_kernel created = clCreateKernel(program, "take", NULL);
    SET_ARGUMENT(created, 0, settings);
    BLAME(clSetKernelArg(created, 1, sizeof real, choose(is_faulty, &whole, &real)));
    clReleaseKernel(created);
}

/* The source is new each time, so that no cache holds the size of its struct. */
SCENARIO(stack_for_arguments_and_a_finding, .rule = "arg/type-mismatch")
{
    char source[200];
    snprintf(source, sizeof source, "typedef struct { int n%d_%ld; } s; kernel void take(s settings, float real) {}",
             getpid(), (long)time(NULL));
    program = make_program(source, "");
    is_faulty = faulty;
    expect_little_stack_use(set_first_arguments);
}

static void move_data_and_launch(void)
{
    cl_int data[COUNT] = {0};
    cl_mem created = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof data, data, NULL);
    clEnqueueWriteBuffer(queue, created, CL_FALSE, 0, sizeof data, data, 0, NULL, NULL);
    SET_ARGUMENT(kernel, 0, created);
    LAUNCH(queue, kernel);
    READ(created, sizeof data, data);
    clFinish(queue);
    clReleaseMemObject(created);
}

SCENARIO(stack_for_commands, .driver = "plain")
{
    kernel = make_fill_kernel(make_buffer(CL_MEM_READ_WRITE, BYTES), 1);
    expect_little_stack_use(move_data_and_launch);
}

static void finish(void)
{
    clFinish(queue);
}

static void read_and_yield(void)
{
    cl_int data[COUNT];
    clEnqueueReadBuffer(queue, buffer, CL_FALSE, 0, sizeof data, data, 0, NULL, NULL);
    swapcontext(&fibers[1], &scheduler);
}

NOINLINE static void read_and_finish_on_fiber(char *stack)
{
    cl_int data[COUNT];
    clEnqueueReadBuffer(queue, buffer, CL_FALSE, 0, sizeof data, data, 0, NULL, NULL);
    run_fiber(&fibers[0], finish, stack);
}

/* The stacks are local arrays, so the fiber that waits lies above the variable. */
SCENARIO(fiber_waits_for_a_live_variable, .rule = NULL)
{
    char stacks[2][FIBER_STACK_SIZE];
    buffer = make_buffer(CL_MEM_READ_WRITE, BYTES);
    read_and_finish_on_fiber(stacks[0]);

    run_fiber(&fibers[1], read_and_yield, stacks[0]);
    run_fiber(&fibers[0], finish, stacks[1]);
    swapcontext(&scheduler, &fibers[1]);
}

#ifdef __x86_64__
static void set_value(void)
{
    cl_int value = 5;
    EXPECT(SET_ARGUMENT(kernel, 0, value) == CL_SUCCESS);
}

/* Its unwind rule does not know of the switch, and leads past the top of the new stack. */
void call_on_stack(void (*body)(void), char *top);
__asm__(".pushsection .text\n"
        "call_on_stack: .cfi_startproc\n"
        "push %rbx; .cfi_def_cfa_offset 16\n"
        "mov %rsp, %rbx; mov %rsi, %rsp; call *%rdi; mov %rbx, %rsp\n"
        "pop %rbx; ret; .cfi_endproc\n"
        ".popsection");

SCENARIO(memory_above_a_stack_is_unmapped, .rule = NULL)
{
    kernel = KERNEL_TAKING(int);
    char *stack = mmap(NULL, 2 * (size_t)FIBER_STACK_SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    for (int round = 0; round < 6; round++) {
        if (round == 3)
            EXPECT(mprotect(stack + FIBER_STACK_SIZE, FIBER_STACK_SIZE, PROT_NONE) == 0);
        call_on_stack(set_value, stack + FIBER_STACK_SIZE);
    }
}
#endif
