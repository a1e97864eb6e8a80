/* device.h for CUDA, so that compute-sanitizer can be timed on the same kernels. */
#include "device.h"

#include <stdio.h>
#include <stdlib.h>

#define KERNEL(name) __global__ void name(int *out, const float *in, const int *index, int n)
#define local __shared__
#define barrier(fence) __syncthreads()
#define atomic_add atomicAdd
#define get_local_id(dimension) threadIdx.x
#define get_group_id(dimension) blockIdx.x
#define get_global_id(dimension) (blockIdx.x * blockDim.x + threadIdx.x)
#include "kernels.cl"

static void *buffers[3];
static int side;

static void check(cudaError_t status)
{
    if (status != cudaSuccess) {
        fprintf(stderr, "%s\n", cudaGetErrorString(status));
        exit(EXIT_FAILURE);
    }
}

static size_t buffer_bytes()
{
    return (size_t)side * side * sizeof(int);
}

void device_open(const char *, int given_side, const int *out, const float *in, const int *index)
{
    const void *contents[] = {out, in, index};
    side = given_side;
    for (int i = 0; i < 3; i++) {
        check(cudaMalloc(&buffers[i], buffer_bytes()));
        check(cudaMemcpy(buffers[i], contents[i], buffer_bytes(), cudaMemcpyHostToDevice));
    }
}

void device_run(size_t kernel)
{
#define FUNCTION(name) name,
    static void (*const functions[])(int *, const float *, const int *, int) = {FOR_EACH_KERNEL(FUNCTION)};
    functions[kernel]<<<side * side / GROUP_SIZE, GROUP_SIZE>>>((int *)buffers[0], (float *)buffers[1],
                                                                (int *)buffers[2], side);
    check(cudaDeviceSynchronize());
}

void device_read(int *out)
{
    check(cudaMemcpy(out, buffers[0], buffer_bytes(), cudaMemcpyDeviceToHost));
}
