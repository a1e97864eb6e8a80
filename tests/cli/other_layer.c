/* A layer that does nothing but say that it has been loaded. */
#include <CL/cl_layer.h>
#include <stdio.h>

cl_int clInitLayer(cl_uint count, const cl_icd_dispatch *target, cl_uint *own_count, const cl_icd_dispatch **own)
{
    fputs("the other layer is here\n", stderr);
    *own_count = count;
    *own = target;
    return CL_SUCCESS;
}

/* The Khronos loader asks for this one. */
cl_int clInitLayerWithProperties(cl_uint count, const cl_icd_dispatch *target, cl_uint *own_count,
                                 const cl_icd_dispatch **own, const cl_properties *properties)
{
    (void)properties;
    return clInitLayer(count, target, own_count, own);
}
