/* The four functions that loaders call, and nothing else is exported. */
#include "base/macros.h"
#include "base/sizes.h"
#include "dispatch/entry_points.h"
#include "dispatch/interface.h"
#include "dispatch/lifecycle.h"
#include "driver/driver.h"

#include <errno.h>
#include <string.h>

#define EXPORT __attribute__((visibility("default"))) CL_API_ENTRY

/* From cl_layer.h, which declares only half of these functions in older releases. */
enum { LAYER_API_VERSION = 0x4240, LAYER_NAME = 0x4241, LAYER_API_VERSION_100 = 100 };

enum { SLOT_COUNT = sizeof(cl_icd_dispatch) / sizeof(any_function) };

union table {
    cl_icd_dispatch functions;
    any_function slots[SLOT_COUNT];
};

static const size_t slot_of_row[CORE_ENTRY_COUNT] = {
#define ENTRY(function, ...) offsetof(cl_icd_dispatch, function) / sizeof(any_function),
#include "call/entries/core.def"
};

EXPORT cl_int CL_API_CALL clGetLayerInfo(cl_uint param_name, size_t param_value_size, void *param_value,
                                         size_t *param_value_size_ret)
{
    static const cl_uint version = LAYER_API_VERSION_100;
    static const char name[] = "Focal " FOCAL_VERSION;
    static const struct answer {
        cl_uint question;
        const void *value;
        size_t size;
    } answers[] = {
        {LAYER_API_VERSION, &version, sizeof version},
        {LAYER_NAME, name, sizeof name},
        {LAYER_INTERFACE_FOCAL, &layer_interface, sizeof layer_interface},
    };
    const struct answer *answer = answers;
    while (answer < answers + LENGTH(answers) && answer->question != param_name)
        answer++;
    if (answer == answers + LENGTH(answers) || (param_value && param_value_size < answer->size))
        return CL_INVALID_VALUE;
    if (param_value)
        memcpy(param_value, answer->value, answer->size);
    if (param_value_size_ret)
        *param_value_size_ret = answer->size;
    return CL_SUCCESS;
}

static cl_int initialise(cl_uint num_entries, const cl_icd_dispatch *target_dispatch, cl_uint *num_entries_ret,
                         const cl_icd_dispatch **layer_dispatch_ret)
{
    static union table published;
    if (!target_dispatch || !num_entries_ret || !layer_dispatch_ret)
        return CL_INVALID_VALUE;
    union table below = {0};
    size_t count = size_min(num_entries, SLOT_COUNT);
    memcpy(&below, target_dispatch, count * sizeof(any_function));
    for (size_t id = 0; id < CORE_ENTRY_COUNT; id++) {
        /* Listed twice, the layer would call itself. */
        if (below.slots[slot_of_row[id]] == entry_points[id].function)
            return CL_INVALID_OPERATION;
    }
    union table own = below;
    for (size_t id = 0; id < CORE_ENTRY_COUNT; id++) {
        core_functions[id] = below.slots[slot_of_row[id]];
        if (core_functions[id])
            own.slots[slot_of_row[id]] = entry_points[id].function;
    }
    int saved_errno = errno;
    driver = below.functions;
    published = own;
    lifecycle_start();
    errno = saved_errno;
    *num_entries_ret = (cl_uint)count;
    *layer_dispatch_ret = &published.functions;
    return CL_SUCCESS;
}

EXPORT cl_int CL_API_CALL clInitLayer(cl_uint num_entries, const cl_icd_dispatch *target_dispatch,
                                      cl_uint *num_entries_ret, const cl_icd_dispatch **layer_dispatch_ret)
{
    return initialise(num_entries, target_dispatch, num_entries_ret, layer_dispatch_ret);
}

/* No properties are defined. */
EXPORT cl_int CL_API_CALL clInitLayerWithProperties(cl_uint num_entries, const cl_icd_dispatch *target_dispatch,
                                                    cl_uint *num_entries_ret,
                                                    const cl_icd_dispatch **layer_dispatch_ret,
                                                    const cl_properties *properties)
{
    (void)properties;
    return initialise(num_entries, target_dispatch, num_entries_ret, layer_dispatch_ret);
}

EXPORT cl_int CL_API_CALL clDeinitLayer(void)
{
    lifecycle_leave_driver();
    return CL_SUCCESS;
}
