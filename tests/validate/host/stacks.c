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

static ucontext_t scheduler, fibers[2];
static cl_kernel kernel;
static cl_mem buffer;

static void run_fiber(ucontext_t *fiber, void (*body)(void), char *stack)
{
    getcontext(fiber);
    fiber->uc_stack.ss_sp = stack;
    fiber->uc_stack.ss_size = FIBER_STACK_SIZE;
    fiber->uc_link = &scheduler;
    makecontext(fiber, body, 0);
    swapcontext(&scheduler, fiber);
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
