// What opencl.hpp does behind a correct program's back. A finding about order or maps fails the test.
#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_TARGET_OPENCL_VERSION 300
#include <CL/opencl.hpp>

static const char *const source = "kernel void twice(global int *data) { data[get_global_id(0)] *= 2; }";

static bool copies_work(cl::Kernel &twice)
{
    std::vector<int> data(256, 3);
    cl::Buffer buffer(data.begin(), data.end(), false);
    twice.setArg(0, buffer);
    cl::CommandQueue::getDefault().enqueueNDRangeKernel(twice, cl::NullRange, data.size());
    cl::copy(buffer, data.begin(), data.end());
    cl::copy(data.begin(), data.end(), buffer);
    return data.back() == 6;
}

// The allocator maps what it allocates, and frees it without an unmap.
static bool svm_vectors_work(cl::Kernel &twice)
{
    cl::coarse_svm_vector<int> data;
    cl::mapSVM(data = cl::coarse_svm_vector<int>(1, 3));
    while (data.size() < 256)
        data.push_back(3);
    cl::unmapSVM(data);
    twice.setArg(0, data);
    cl::CommandQueue::getDefault().enqueueNDRangeKernel(twice, cl::NullRange, data.size());
    cl::mapSVM(data);
    return data.back() == 6;
}

int main()
try {
    cl::Program program(source);
    program.build(""); // the constructor would ask for OpenCL C 2.0, which not every device has
    cl::Kernel twice(program, "twice");
    bool has_svm = cl::Device::getDefault().getInfo<CL_DEVICE_SVM_CAPABILITIES>() != 0;
    return copies_work(twice) && (!has_svm || svm_vectors_work(twice)) ? 0 : 1;
} catch (...) {
    return 2;
}
