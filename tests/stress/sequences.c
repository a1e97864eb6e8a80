/* Random correct programs get their results and no finding, and the layer keeps none of their objects alive. */
#include "harness/fixture.h"
#include "random.h"
#include "valid.h"

#include <stdio.h>

enum { STEPS = 300 };

static void CL_CALLBACK count_end(cl_context ended, void *count)
{
    (void)ended;
    ++*(unsigned *)count;
}

static void run_on_test_driver(void)
{
    cl_device_id devices[2];
    EXPECT(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 2, devices, NULL) == CL_SUCCESS);
    unsigned first = setting("STRESS_SEED", 1), rounds = setting("STRESS_ROUNDS", 10), ended = 0;
    for (unsigned seed = first; seed < first + rounds; seed++) {
        fprintf(stderr, "seed %u\n", seed);
        cl_context own = clCreateContext(NULL, 1 + seed % 2, devices, NULL, NULL, NULL);
        EXPECT(clSetContextDestructorCallback(own, count_end, &ended) == CL_SUCCESS);
        valid_run(own, seed, STEPS);
        EXPECT(clReleaseContext(own) == CL_SUCCESS);
        EXPECT(ended == seed - first + 1);
    }
}

SCENARIO(plain, POLLS, .driver = "plain")
{
    run_on_test_driver();
}

SCENARIO(in_step, POLLS, .driver = "intel", .options = "sync=1:poison=1")
{
    run_on_test_driver();
}

SCENARIO(without_events, POLLS, .driver = "nvidia")
{
    run_on_test_driver();
}

SCENARIO(real_driver, POLLS)
{
    skip_on("PoCL 7.", "the driver often aborts on these without the layer too");
    valid_run(context, setting("STRESS_SEED", 1), STEPS * setting("STRESS_ROUNDS", 2));
}
