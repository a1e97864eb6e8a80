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
