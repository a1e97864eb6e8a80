/* The types of the answers to queries. One that is not listed is shown as a number, if it has the size of one. */
#include "trace/text/answers.h"

#include "host/stack/peek.h"

#include <CL/cl_ext.h>

enum { SHOWN_OF_SOURCE = 32 };

enum answer_shape { ONE, LIST, PROPERTIES, TEXT, LONG_TEXT, SIZE_ONLY };

static const struct answer_type {
    enum answer_shape shape;
    enum api_type type;
    const cl_uint *names; /* up to a 0 */
} answer_types[] = {
#define NAMES(...)     \
    (const cl_uint[])  \
    {                  \
        __VA_ARGS__, 0 \
    }
    {TEXT, API_BYTE,
     NAMES(CL_PLATFORM_PROFILE, CL_PLATFORM_VERSION, CL_PLATFORM_NAME, CL_PLATFORM_VENDOR, CL_PLATFORM_EXTENSIONS,
           CL_PLATFORM_ICD_SUFFIX_KHR, CL_DEVICE_NAME, CL_DEVICE_VENDOR, CL_DRIVER_VERSION, CL_DEVICE_PROFILE,
           CL_DEVICE_VERSION, CL_DEVICE_EXTENSIONS, CL_DEVICE_OPENCL_C_VERSION, CL_DEVICE_BUILT_IN_KERNELS,
           CL_DEVICE_IL_VERSION, CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED, CL_PROGRAM_KERNEL_NAMES,
           CL_PROGRAM_BUILD_OPTIONS, CL_KERNEL_FUNCTION_NAME, CL_KERNEL_ATTRIBUTES, CL_KERNEL_ARG_TYPE_NAME,
           CL_KERNEL_ARG_NAME)},
    {LONG_TEXT, API_BYTE, NAMES(CL_PROGRAM_SOURCE)},
    /* A log names temporary files. */
    {SIZE_ONLY, API_BYTE, NAMES(CL_PROGRAM_BUILD_LOG, CL_PROGRAM_BINARIES, CL_PROGRAM_IL)},
    /* All kinds of handle are written alike. */
    {ONE, API_CONTEXT,
     NAMES(CL_DEVICE_PLATFORM, CL_DEVICE_PARENT_DEVICE, CL_QUEUE_CONTEXT, CL_QUEUE_DEVICE, CL_QUEUE_DEVICE_DEFAULT,
           CL_MEM_CONTEXT, CL_MEM_ASSOCIATED_MEMOBJECT, CL_IMAGE_BUFFER, CL_SAMPLER_CONTEXT, CL_PROGRAM_CONTEXT,
           CL_KERNEL_CONTEXT, CL_KERNEL_PROGRAM, CL_EVENT_COMMAND_QUEUE, CL_EVENT_CONTEXT)},
    {LIST, API_DEVICE, NAMES(CL_CONTEXT_DEVICES, CL_PROGRAM_DEVICES)},
    {LIST, API_BINARY_SIZE, NAMES(CL_PROGRAM_BINARY_SIZES)},
    {ONE, API_POINTER, NAMES(CL_MEM_HOST_PTR)},
    {LIST, API_SIZE,
     NAMES(CL_DEVICE_MAX_WORK_ITEM_SIZES, CL_KERNEL_COMPILE_WORK_GROUP_SIZE, CL_KERNEL_GLOBAL_WORK_SIZE,
           CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT)},
    {PROPERTIES, API_PROPERTY_WORD, NAMES(CL_CONTEXT_PROPERTIES, CL_DEVICE_PARTITION_TYPE)},
    {PROPERTIES, API_ULONG, NAMES(CL_QUEUE_PROPERTIES_ARRAY, CL_MEM_PROPERTIES, CL_SAMPLER_PROPERTIES)},
    {ONE, API_CONSTANT,
     NAMES(CL_MEM_TYPE, CL_SAMPLER_ADDRESSING_MODE, CL_SAMPLER_FILTER_MODE, CL_EVENT_COMMAND_TYPE,
           CL_KERNEL_ARG_ADDRESS_QUALIFIER, CL_KERNEL_ARG_ACCESS_QUALIFIER)},
    {ONE, API_BITS,
     NAMES(CL_DEVICE_SINGLE_FP_CONFIG, CL_DEVICE_DOUBLE_FP_CONFIG, CL_DEVICE_HALF_FP_CONFIG, CL_DEVICE_SVM_CAPABILITIES,
           CL_DEVICE_EXECUTION_CAPABILITIES, CL_KERNEL_ARG_TYPE_QUALIFIER)},
    {ONE, API_DEVICE_TYPE, NAMES(CL_DEVICE_TYPE)},
    {ONE, API_QUEUE_FLAGS,
     NAMES(CL_QUEUE_PROPERTIES, CL_DEVICE_QUEUE_PROPERTIES, CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES)},
    {ONE, API_MEMORY_FLAGS, NAMES(CL_MEM_FLAGS)},
    {ONE, API_FORMAT, NAMES(CL_IMAGE_FORMAT)},
    {ONE, API_INT, NAMES(CL_PROGRAM_BUILD_STATUS)},
    {ONE, API_EXECUTION_STATUS, NAMES(CL_EVENT_COMMAND_EXECUTION_STATUS)},
    {ONE, API_TIME,
     NAMES(CL_PROFILING_COMMAND_QUEUED, CL_PROFILING_COMMAND_SUBMIT, CL_PROFILING_COMMAND_START,
           CL_PROFILING_COMMAND_END, CL_PROFILING_COMMAND_COMPLETE)},
};

/* An extension's answer of a pointer's size may be one, and then differs between runs. */
static struct answer_type guess_type(cl_uint name, const void *answer, size_t size)
{
    cl_ulong number;
    if (size == sizeof(cl_uint))
        return (struct answer_type){ONE, API_UINT, NULL};
    if (size != sizeof number || !peek(&number, answer, size))
        return (struct answer_type){SIZE_ONLY, API_BYTE, NULL};
    bool may_be_address = name > CL_PROFILING_COMMAND_COMPLETE && number > UINT32_MAX;
    return (struct answer_type){ONE, may_be_address ? API_POINTER : API_ULONG, NULL};
}

static struct answer_type type_of_answer(cl_uint name, const void *answer, size_t size)
{
    for (size_t i = 0; i < LENGTH(answer_types); i++) {
        for (const cl_uint *listed = answer_types[i].names; *listed; listed++) {
            if (*listed == name)
                return answer_types[i];
        }
    }
    return guess_type(name, answer, size);
}

void write_answer(const struct decoder *decoder, cl_uint name, const void *answer, size_t size)
{
    struct answer_type found = type_of_answer(name, answer, size);
    size_t count = size / api_types[found.type].size;
    if (!count || found.shape == SIZE_ONLY)
        text_printf(decoder->text, "<%zu byte%s>", size, plural(size));
    else if (found.shape == ONE)
        decode_element(decoder, found.type, answer, 0);
    else if (found.shape == LIST)
        decode_array(decoder, found.type, answer, count);
    else if (found.shape == PROPERTIES)
        decode_properties(decoder, found.type, answer);
    else
        decode_string(decoder, answer, found.shape == LONG_TEXT && size > SHOWN_OF_SOURCE ? SHOWN_OF_SOURCE : size);
}
