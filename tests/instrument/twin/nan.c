/* The operation that first makes a NaN or an infinity which reaches a buffer. */
#include "instrument/twin/kernels.h"

#include <math.h>

#define MAKES .rule = "kernel/nan", .kernel = true, .options = "nan=1"

static const char source[] = "typedef struct { float weight; } item;\n"
                             "float inverse(float x) { return 1 / x; }\n"
                             "kernel void calculate(global float *out, int way, float x)\n"
                             "{ local float tile[2];\n"
                             "  int l = get_local_id(0);\n"
                             "  float result = 0, root = sqrt(x);\n"
                             "  tile[l] = way == 0 && l == 1 ? log(x) : 0;\n"
                             "  barrier(CLK_LOCAL_MEM_FENCE);\n"
                             "  if (l) return;\n"
                             "  if (way == 0) result = tile[1];\n"
                             "  if (way == 1) result = 2 * root + 1;\n"
                             "  if (way == 2) result = 0 * inverse(x);\n"
                             "  if (way == 3) { result = x; result -= x; }\n"
                             "  if (way == 4) result = ((float4)(1, 2, 0, 4) / (float4)(1, 1, x, 1)).z;\n"
                             "  if (way == 5) result = (isnan(root) ? 0 : root) + 1 / (1 + exp(-x));\n"
                             "  if (way == 6) result = x + 1;\n"
                             "  *out = result;\n"
                             "  if (way == 7) { item made; made.weight = x * x; *(global item *)out = made; } }\n";

enum way { THROUGH_LOCAL, THROUGH_VARIABLE, THROUGH_FUNCTION, IN_PLACE, IN_LANE, DISCARDED, PASSED_ON, IN_STRUCT };

static void calculate(cl_int way, cl_float x)
{
    cl_kernel kernel = make_kernel(source);
    cl_mem out = make_buffer(CL_MEM_READ_WRITE, sizeof x);
    EXPECT(!SET_ARGUMENT(kernel, 0, out) && !SET_ARGUMENT(kernel, 1, way) && !SET_ARGUMENT(kernel, 2, x));
    BLAME(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){2}, &(size_t){2}, 0, NULL, NULL));
    clFinish(queue);
    expect_twins();
}

SCENARIO(root_of_a_negative_number, MAKES, .says = {"makes a NaN from sqrt(-4), and it reaches memory"})
{
    calculate(THROUGH_VARIABLE, faulty ? -4 : 4);
}

SCENARIO(infinity_that_later_becomes_a_nan, MAKES,
         .says = {"makes an infinity from 1 / 0", "'inverse' was called here"})
{
    calculate(THROUGH_FUNCTION, faulty ? 0 : 1);
}

SCENARIO(stored_by_another_work_item, MAKES, .says = {"from log(0)", "in work-item 1"})
{
    calculate(THROUGH_LOCAL, faulty ? 0 : 1);
}

SCENARIO(given_infinities_subtracted, MAKES, .says = {"makes a NaN from inf - inf"})
{
    calculate(faulty ? IN_PLACE : PASSED_ON, INFINITY);
}

SCENARIO(one_lane_of_a_vector, MAKES, .says = {"makes a NaN from 0 / 0"})
{
    calculate(IN_LANE, faulty ? 0 : 1);
}

SCENARIO(member_of_a_struct, MAKES, .says = {"makes an infinity from 1e+30 * 1e+30"})
{
    calculate(IN_STRUCT, faulty ? 1e30F : 1e3F);
}

SCENARIO(discarded_or_absorbed, MAKES)
{
    calculate(faulty ? THROUGH_VARIABLE : DISCARDED, -200);
}

SCENARIO(not_asked_for, AT_LEVEL_KERNEL)
{
    calculate(THROUGH_VARIABLE, -4);
}
