/* The faulty program that `focal doctor` runs: it copies between overlapping ranges of one buffer. */
#include "command.h"
#include "json.h"
#include "message.h"
#include "system/opencl.h"

#include <stdlib.h>

enum { SIZE = 64 };

static bool copy_onto_itself(cl_device_id device)
{
    char data[SIZE] = "";
    cl_context context = driver.clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    if (!context)
        return false;
    cl_command_queue queue = driver.clCreateCommandQueue(context, device, 0, NULL);
    cl_mem buffer = driver.clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof data, data, NULL);
    if (queue && buffer) {
        driver.clEnqueueCopyBuffer(queue, buffer, buffer, 0, 1, SIZE / 2, 0, NULL, NULL);
        driver.clFinish(queue);
    }
    if (buffer)
        driver.clReleaseMemObject(buffer);
    if (queue)
        driver.clReleaseCommandQueue(queue);
    driver.clReleaseContext(context);
    return queue && buffer;
}

static int make_fault(struct arguments *arguments)
{
    next_flag(arguments, &(const char *){NULL});
    expect_operands(arguments, 0, 0);
    json_t *problem = opencl_open(true);
    if (problem)
        fail(EXIT_FAILURE, "%s", member_string(problem, "problem"));
    cl_device_id device;
    for (unsigned number = 0; (device = opencl_device(number)); number++) {
        if (copy_onto_itself(device))
            return EXIT_SUCCESS;
    }
    fail(EXIT_FAILURE, "no device can create a context, a queue and a buffer");
}

const struct command doctor_fault_command = {
    .name = "doctor-fault",
    .operands = "",
    .description = "Makes an OpenCL call that breaks the rule range/overlap. `focal doctor` runs this.",
    .run = make_fault,
};
