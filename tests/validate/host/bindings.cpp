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

static void declared_object(bool faulty)
{
    std::vector<cl_int> data(COUNT);
    cl::Context shared(context, true);
    cl::Buffer input(shared, CL_MEM_READ_WRITE, BYTES);
    BLAME(cl::CommandQueue(queue, true).enqueueWriteBuffer(input, CL_TRUE, faulty ? 4 : 0, BYTES, data.data()));
}

#ifndef __OPTIMIZE__
static void read_bytes(void *data, size_t offset, size_t size)
{
    BLAME(READ(make_buffer(CL_MEM_READ_WRITE, BYTES), size, static_cast<char *>(data) + offset));
}

template <class T> static void read_second_half(std::vector<T> &values)
{
    read_bytes(values.data(), BYTES / 2, BYTES / 2);
}

static void reserved_behind_helpers(bool faulty)
{
    std::vector<cl_int> results;
    results.reserve(COUNT);
    results.resize(faulty ? COUNT - 1 : COUNT);
    read_second_half(results);
}

struct Image {
    std::vector<char> unused, pixels;

    void download()
    {
        read_bytes(pixels.data(), 0, BYTES);
    }
};

static void reserved_member(bool faulty)
{
    std::vector<Image> images(1);
    images[0].pixels.reserve(BYTES);
    images[0].pixels.resize(faulty ? 0 : BYTES);
    images[0].download();
}

static cl_mem upload_bytes(const void *data, size_t size)
{
    cl_mem buffer = make_buffer(CL_MEM_READ_WRITE, size);
    WRITE(buffer, size, data);
    return buffer;
}

template <class T> static cl_mem upload(const std::vector<T> &values)
{
    return upload_bytes(values.data(), values.size() * sizeof(T));
}

static void doubles_behind_helpers(bool faulty)
{
    cl_kernel kernel = make_kernel("kernel void twice(global float *data) { data[get_global_id(0)] *= 2; }");
    cl_mem data = faulty ? upload(std::vector<double>(COUNT, 1)) : upload(std::vector<float>(COUNT, 1));
    BLAME(SET_ARGUMENT(kernel, 0, data) | clEnqueueTask(queue, kernel, 0, nullptr, nullptr));
    clFinish(queue);
}

/* An element is outside its vector's size until its constructor has returned. */
struct Block {
    char bytes[BYTES];

    explicit Block(const void *)
    {
        read_bytes(this->bytes, 0, BYTES);
    }
};

static void element_under_construction(bool)
{
    std::vector<Block> blocks;
    blocks.reserve(2);
    blocks.emplace_back(&blocks);
}
#endif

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
    add("declared_object", declared_object, "range/out-of-bounds", "'input' was created here"),
#ifndef __OPTIMIZE__
    add("reserved_behind_helpers", reserved_behind_helpers, "host/overflow", "'values' has only 508 of its 1020 bytes"),
    add("reserved_member", reserved_member, "host/overflow", "the vector 'pixels' is empty"),
    add("doubles_behind_helpers", doubles_behind_helpers, "arg/buffer-type", "double"),
    add("element_under_construction", element_under_construction, nullptr, nullptr),
#endif
    add("temporaries", temporaries, nullptr, nullptr),
};
