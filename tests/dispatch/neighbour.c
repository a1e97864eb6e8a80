/* Another layer, which says what it sees. Like most, it leaves the entries that it does not need empty. */
#include <CL/cl_layer.h>
#include <stdio.h>

static const cl_icd_dispatch *below;

static cl_int CL_API_CALL set_kernel_arg(cl_kernel kernel, cl_uint index, size_t size, const void *value)
{
    cl_int status = below->clSetKernelArg(kernel, index, size, value);
    fprintf(stderr, "the neighbour has passed on argument %u\n", index);
    return status;
}

static cl_int CL_API_CALL build_program(cl_program program, cl_uint count, const cl_device_id *devices,
                                        const char *options, void(CL_CALLBACK *notify)(cl_program, void *), void *data)
{
    fprintf(stderr, "the neighbour builds with '%s'\n", options ? options : "");
    return below->clBuildProgram(program, count, devices, options, notify, data);
}

cl_int clGetLayerInfo(cl_layer_info name, size_t size, void *value, size_t *stored)
{
    if (name != CL_LAYER_API_VERSION || !value || size < sizeof(cl_layer_api_version) || stored)
        return CL_INVALID_VALUE;
    *(cl_layer_api_version *)value = CL_LAYER_API_VERSION_100;
    return CL_SUCCESS;
}

cl_int clInitLayer(cl_uint count, const cl_icd_dispatch *target, cl_uint *own_count, const cl_icd_dispatch **own)
{
    static const cl_icd_dispatch table = {.clSetKernelArg = set_kernel_arg, .clBuildProgram = build_program};
    const cl_uint known = sizeof table / sizeof table.clBuildProgram;
    below = target;
    *own_count = count < known ? count : known;
    *own = &table;
    return CL_SUCCESS;
}

cl_int clInitLayerWithProperties(cl_uint count, const cl_icd_dispatch *target, cl_uint *own_count,
                                 const cl_icd_dispatch **own, __attribute__((unused)) const cl_properties *properties)
{
    return clInitLayer(count, target, own_count, own);
}

cl_int clDeinitLayer(void)
{
    return CL_SUCCESS;
}
