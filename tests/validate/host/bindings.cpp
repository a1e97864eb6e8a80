/* Through opencl.hpp, findings belong on the user's line. */
#define CL_HPP_TARGET_OPENCL_VERSION 300
#define CL_HPP_MINIMUM_OPENCL_VERSION 110
#include <CL/opencl.hpp>

#include <array>
#include <vector>

extern "C" {
#include "kernels.h"
}

/* C++ wants designated initialisers in order and complete, so these scenarios are registered by hand. */
static bool add(const char *name, void (*run)(bool), const char *rule, const char *says, bool full = false)
{
    auto *added = new scenario{};
    added->name = name;
    added->run = run;
    added->rule = rule;
    added->says[0] = says;
    added->full = full;
    added->dangerous = rule && rule[0] == 'h'; /* the driver reads what is not there */
    scenario_register(added);
    return true;
}

namespace physics
{
struct Solver {
    int steps = 2;
    float rate = 2;

    __attribute__((noinline)) void bind(cl::Kernel &kernel, bool faulty) const
    {
        if (faulty)
            BLAME(kernel.setArg(0, steps));
        kernel.setArg(0, rate);
    }
};
} // namespace physics

static void member_in_method(bool faulty)
{
    cl::Kernel kernel(KERNEL_TAKING(float), true);
    physics::Solver solver;
    solver.bind(kernel, faulty);
}

static void literal(bool faulty)
{
    cl::Kernel kernel(KERNEL_TAKING(float), true);
    if (faulty)
        BLAME(kernel.setArg(0, 2));
    kernel.setArg(0, 2.0F);
}

static void array_in_lambda(bool faulty)
{
    cl::Buffer buffer(make_buffer(CL_MEM_READ_WRITE, BYTES), true);
    auto upload = [&]() {
        std::array<cl_int, COUNT / 2> data{};
        BLAME(cl::CommandQueue(queue, true).enqueueWriteBuffer(buffer, CL_TRUE, 0, BYTES / (faulty ? 1 : 2), &data));
    };
    upload();
}

static void vector_too_short(bool faulty)
{
    std::vector<cl_int> data(faulty ? COUNT / 2 : COUNT);
    cl::Buffer buffer(make_buffer(CL_MEM_READ_WRITE, BYTES), true);
    BLAME(cl::CommandQueue(queue, true).enqueueWriteBuffer(buffer, CL_TRUE, 0, BYTES, data.data()));
}

static void address_of_vector(bool faulty)
{
    std::vector<cl_int> data(COUNT);
    BLAME(WRITE(make_buffer(CL_MEM_READ_WRITE, BYTES), 64, EITHER(&data, data.data())));
}

static void temporaries(bool)
{
    cl_int status;
    cl::Kernel kernel(make_kernel("kernel void take(float a, long b, int c) {}"), true);
    cl::CommandQueue commands(queue, true);
    status = kernel.setArg(0, 0.0F);
    status |= kernel.setArg(1, cl_long{0});
    status |= kernel.setArg(2, 0);
    status |= commands.enqueueNDRangeKernel(kernel, cl::NullRange, cl::NDRange(2, 2, 2));
    EXPECT(status == CL_SUCCESS);
    cl::KernelFunctor<float, cl_long, int> take(kernel);
    take(cl::EnqueueArgs(commands, cl::NDRange(1)), 0, 0, 0, status).wait();
}

static const bool added[] = {
    add("member_in_method", member_in_method, "arg/type-mismatch", "physics::Solver::bind(cl::Kernel&, bool) const"),
    add("literal", literal, "arg/type-mismatch", "the value given is int"),
    add("array_in_lambda", array_in_lambda, "host/overflow", "'data' (array<int, 128"),
    add("vector_too_short", vector_too_short, "host/overflow", "only 512 bytes", true),
    add("address_of_vector", address_of_vector, "host/address-of-pointer", "pass data.data()"),
    add("temporaries", temporaries, nullptr, nullptr),
};
