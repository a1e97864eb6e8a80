/* Creating samplers. */
#include "dispatch/handlers.h"
#include "validate/api/setup.h"

void create_sampler(struct call *call, cl_bool normalized, cl_addressing_mode addressing, cl_filter_mode filter)
{
    check_sampler(call, normalized, addressing, filter);
    forward(call);
    call_add_object(call, OBJECT_SAMPLER, NULL);
    explain_sampler(call, normalized, addressing);
}

void create_sampler_with_properties(struct call *call, const cl_sampler_properties *properties)
{
    struct property_list list = PROPERTY_LIST(properties);
    check_properties(call, &list);
    cl_ulong normalized = property_value(&list, CL_SAMPLER_NORMALIZED_COORDS, CL_TRUE);
    cl_ulong addressing = property_value(&list, CL_SAMPLER_ADDRESSING_MODE, CL_ADDRESS_CLAMP);
    check_sampler(call, normalized, addressing, property_value(&list, CL_SAMPLER_FILTER_MODE, CL_FILTER_NEAREST));
    forward(call);
    call_add_object(call, OBJECT_SAMPLER, NULL);
    explain_properties(call, &list, CL_SAMPLER_NORMALIZED_COORDS, CL_SAMPLER_FILTER_MODE);
    explain_sampler(call, normalized, addressing);
}
