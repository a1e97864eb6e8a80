// The workloads through opencl.hpp.
#define CL_HPP_TARGET_OPENCL_VERSION 300
#define CL_HPP_MINIMUM_OPENCL_VERSION 110
#include <CL/opencl.hpp>

#include "workload.h"

namespace
{

struct objects {
    cl::Context context;
    cl::CommandQueue queue;
    cl::Kernel kernel;
    cl::Buffer buffer;
    cl::NDRange items;

    explicit objects(const lane *lane)
        : context(lane->context, true), queue(lane->queue, true), kernel(lane->kernel, true),
          buffer(lane->buffer, true), items(lane->items)
    {
    }

    void set_all()
    {
        cl_float one = 1;
        check("setArg", kernel.setArg(0, buffer));
        check("setArg", kernel.setArg(1, one));
        check("setArg", kernel.setArg(2, one));
    }

    void enqueue_kernel() const
    {
        check("enqueueNDRangeKernel", queue.enqueueNDRangeKernel(kernel, cl::NullRange, items));
    }
};

} // namespace

void set_arguments(const lane *lane, long count)
{
    objects with(lane);
    for (long i = 0; i < count; i++)
        with.set_all();
}

void launch(const lane *lane, long count)
{
    objects with(lane);
    for (long i = 1; i <= count; i++) {
        with.set_all();
        with.enqueue_kernel();
        if (i % FINISH_EVERY == 0 || i == count)
            check("finish", with.queue.finish());
    }
}

void launch_and_finish(const lane *lane, long count)
{
    objects with(lane);
    for (long i = 0; i < count; i++) {
        with.enqueue_kernel();
        check("finish", with.queue.finish());
    }
}

void write_buffer(const lane *lane, long count)
{
    objects with(lane);
    cl_float data[WRITE_SIZE / sizeof(cl_float)] = {};
    for (long i = 1; i <= count; i++) {
        check("enqueueWriteBuffer", with.queue.enqueueWriteBuffer(with.buffer, CL_FALSE, 0, sizeof data, data));
        if (i % FINISH_EVERY == 0 || i == count)
            check("finish", with.queue.finish());
    }
}

void create_buffer(const lane *lane, long count)
{
    objects with(lane);
    for (long i = 0; i < count; i++) {
        cl_int status = CL_SUCCESS;
        cl::Buffer buffer(with.context, CL_MEM_READ_WRITE, BUFFER_SIZE, nullptr, &status);
        check("Buffer", status);
    }
}
