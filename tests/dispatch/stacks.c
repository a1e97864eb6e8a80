/* The layer among others, through the real loader. The last in a list is nearest the application. */
#include "harness/fixture.h"

static void make_mistake(bool faulty)
{
    cl_long wide = 1;
    cl_int narrow = 1;
    cl_kernel kernel = make_named_kernel(make_program("kernel void k(int x) {}", "-w"), "k");
    BLAME(faulty ? SET_ARGUMENT(kernel, 0, wide) : SET_ARGUMENT(kernel, 0, narrow));
    EXPECT(scenario_findings("\"arg/") == faulty);
}

SCENARIO(above_another, .rule = "arg/size", .layers = NEIGHBOUR ":" FOCAL_LAYER)
{
    make_mistake(faulty);
    EXPECT(scenario_prints("builds with '-cl-kernel-arg-info -w'") == 1 && scenario_prints("passed on") == 1);
}

SCENARIO(below_another, .rule = "arg/size", .layers = FOCAL_LAYER ":" NEIGHBOUR)
{
    make_mistake(faulty);
    EXPECT(scenario_prints("builds with '-w'") == 1 && scenario_prints("passed on") == 1);
}

SCENARIO(listed_twice, .rule = "arg/size", .layers = FOCAL_LAYER ":" FOCAL_LAYER)
{
    make_mistake(faulty);
}

SCENARIO(on_both_sides_of_another, .rule = "arg/size", .layers = FOCAL_LAYER ":" NEIGHBOUR ":" FOCAL_LAYER)
{
    make_mistake(faulty);
    EXPECT(scenario_prints("passed on") == 1);
}

static void CL_CALLBACK set_argument(__attribute__((unused)) cl_event event, __attribute__((unused)) cl_int status,
                                     void *kernel)
{
    EXPECT(clSetKernelArg(kernel, 0, sizeof(cl_int), &(cl_int){1}) == CL_SUCCESS);
}

/* The neighbour sees the layer's own builds, and the test driver calls back at once. */
SCENARIO(typedef_needs_no_build_of_its_own, .rule = NULL, .layers = NEIGHBOUR ":" FOCAL_LAYER, .driver = "plain",
         .options = "cache=0")
{
    cl_kernel kernel = make_kernel("typedef int number; kernel void k(number x) {}");
    cl_event gate = clCreateUserEvent(context, NULL);
    clSetEventCallback(gate, CL_COMPLETE, set_argument, kernel);
    clSetUserEventStatus(gate, CL_COMPLETE);
    EXPECT(scenario_prints("passed on") == 1 && scenario_prints("builds with") == 1);
    set_argument(gate, CL_COMPLETE, kernel);
    EXPECT(scenario_prints("builds with") == 1);
    clReleaseEvent(gate);
}
