#include "dispatch/areas.h"
#include "dispatch/forward.h"
#include "validate/api/setup.h"

static cl_sampler CL_API_CALL create_sampler(cl_context context, cl_bool normalized_coords,
                                             cl_addressing_mode addressing_mode, cl_filter_mode filter_mode,
                                             cl_int *errcode_ret)
{
    struct call call = CALL(clCreateSampler);
    CHECK(&call, context);
    check_sampler(&call, normalized_coords, addressing_mode, filter_mode);
    FORWARD_CREATE(&call, clCreateSampler, context, normalized_coords, addressing_mode, filter_mode);
    call_add_object(&call, OBJECT_SAMPLER, NULL);
    explain_sampler(&call, normalized_coords, addressing_mode);
    return call_end_create(&call, OBJECT_SAMPLER, errcode_ret);
}

static cl_sampler CL_API_CALL create_sampler_with_properties(cl_context context,
                                                             const cl_sampler_properties *properties,
                                                             cl_int *errcode_ret)
{
    struct call call = CALL(clCreateSamplerWithProperties);
    struct property_list list = PROPERTY_LIST(properties);
    CHECK(&call, context);
    check_properties(&call, &list);
    cl_ulong normalized = property_value(&list, CL_SAMPLER_NORMALIZED_COORDS, CL_TRUE);
    cl_ulong addressing = property_value(&list, CL_SAMPLER_ADDRESSING_MODE, CL_ADDRESS_CLAMP);
    check_sampler(&call, normalized, addressing, property_value(&list, CL_SAMPLER_FILTER_MODE, CL_FILTER_NEAREST));
    FORWARD_CREATE(&call, clCreateSamplerWithProperties, context, properties);
    call_add_object(&call, OBJECT_SAMPLER, NULL);
    explain_properties(&call, &list, CL_SAMPLER_NORMALIZED_COORDS, CL_SAMPLER_FILTER_MODE);
    explain_sampler(&call, normalized, addressing);
    return call_end_create(&call, OBJECT_SAMPLER, errcode_ret);
}

void install_samplers(cl_icd_dispatch *table)
{
    table->clCreateSampler = create_sampler;
    table->clCreateSamplerWithProperties = create_sampler_with_properties;
}
