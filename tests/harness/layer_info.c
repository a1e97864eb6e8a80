/* What a loader asks first, for the layers that tests put beside Focal. */
#include <CL/cl_layer.h>
#include <string.h>

cl_int clGetLayerInfo(cl_layer_info name, size_t size, void *value, size_t *stored)
{
    const cl_layer_api_version version = CL_LAYER_API_VERSION_100;
    if (name != CL_LAYER_API_VERSION || (value && size < sizeof version))
        return CL_INVALID_VALUE;
    if (value)
        memcpy(value, &version, sizeof version);
    if (stored)
        *stored = sizeof version;
    return CL_SUCCESS;
}
