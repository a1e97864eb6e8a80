/* A layer that goes beneath Focal, and makes PoCL's device look like one that cannot run the host's code. */
#include <CL/cl_layer.h>

static const cl_icd_dispatch *below;

static cl_int CL_API_CALL get_device_info(cl_device_id device, cl_device_info name, size_t size, void *value,
                                          size_t *stored)
{
    cl_int status = below->clGetDeviceInfo(device, name, size, value, stored);
    if (status == CL_SUCCESS && value && name == CL_DEVICE_EXECUTION_CAPABILITIES)
        *(cl_device_exec_capabilities *)value = CL_EXEC_KERNEL;
    /* PoCL makes no images of sub-buffers, so Focal would not pad for a device that has images. */
    if (status == CL_SUCCESS && value && name == CL_DEVICE_IMAGE_SUPPORT)
        *(cl_bool *)value = CL_FALSE;
    return status;
}

cl_int clInitLayer(cl_uint count, const cl_icd_dispatch *target, cl_uint *own_count, const cl_icd_dispatch **own)
{
    static const cl_icd_dispatch table = {.clGetDeviceInfo = get_device_info};
    const cl_uint known = sizeof table / sizeof table.clGetDeviceInfo;
    below = target;
    *own_count = count < known ? count : known;
    *own = &table;
    return CL_SUCCESS;
}

cl_int clInitLayerWithProperties(cl_uint count, const cl_icd_dispatch *target, cl_uint *own_count,
                                 const cl_icd_dispatch **own, const cl_properties *properties)
{
    (void)properties;
    return clInitLayer(count, target, own_count, own);
}
