/* Spells OpenCL's error codes, flags and constants. */
#include "call/names.h"

#include "base/macros.h"
#include "objects/origin.h"

#include <CL/cl_gl.h> /* newer headers keep two image formats here */
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

struct constant {
    int value;
    const char *name;
};

#define NAMED(constant)     \
    {                       \
        constant, #constant \
    }

static const struct constant errors[] = {
    NAMED(CL_DEVICE_NOT_FOUND),
    NAMED(CL_DEVICE_NOT_AVAILABLE),
    NAMED(CL_COMPILER_NOT_AVAILABLE),
    NAMED(CL_MEM_OBJECT_ALLOCATION_FAILURE),
    NAMED(CL_OUT_OF_RESOURCES),
    NAMED(CL_OUT_OF_HOST_MEMORY),
    NAMED(CL_PROFILING_INFO_NOT_AVAILABLE),
    NAMED(CL_MEM_COPY_OVERLAP),
    NAMED(CL_IMAGE_FORMAT_MISMATCH),
    NAMED(CL_IMAGE_FORMAT_NOT_SUPPORTED),
    NAMED(CL_BUILD_PROGRAM_FAILURE),
    NAMED(CL_MAP_FAILURE),
    NAMED(CL_MISALIGNED_SUB_BUFFER_OFFSET),
    NAMED(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST),
    NAMED(CL_COMPILE_PROGRAM_FAILURE),
    NAMED(CL_LINKER_NOT_AVAILABLE),
    NAMED(CL_LINK_PROGRAM_FAILURE),
    NAMED(CL_DEVICE_PARTITION_FAILED),
    NAMED(CL_KERNEL_ARG_INFO_NOT_AVAILABLE),
    NAMED(CL_INVALID_VALUE),
    NAMED(CL_INVALID_DEVICE_TYPE),
    NAMED(CL_INVALID_PLATFORM),
    NAMED(CL_INVALID_DEVICE),
    NAMED(CL_INVALID_CONTEXT),
    NAMED(CL_INVALID_QUEUE_PROPERTIES),
    NAMED(CL_INVALID_COMMAND_QUEUE),
    NAMED(CL_INVALID_HOST_PTR),
    NAMED(CL_INVALID_MEM_OBJECT),
    NAMED(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR),
    NAMED(CL_INVALID_IMAGE_SIZE),
    NAMED(CL_INVALID_SAMPLER),
    NAMED(CL_INVALID_BINARY),
    NAMED(CL_INVALID_BUILD_OPTIONS),
    NAMED(CL_INVALID_PROGRAM),
    NAMED(CL_INVALID_PROGRAM_EXECUTABLE),
    NAMED(CL_INVALID_KERNEL_NAME),
    NAMED(CL_INVALID_KERNEL_DEFINITION),
    NAMED(CL_INVALID_KERNEL),
    NAMED(CL_INVALID_ARG_INDEX),
    NAMED(CL_INVALID_ARG_VALUE),
    NAMED(CL_INVALID_ARG_SIZE),
    NAMED(CL_INVALID_KERNEL_ARGS),
    NAMED(CL_INVALID_WORK_DIMENSION),
    NAMED(CL_INVALID_WORK_GROUP_SIZE),
    NAMED(CL_INVALID_WORK_ITEM_SIZE),
    NAMED(CL_INVALID_GLOBAL_OFFSET),
    NAMED(CL_INVALID_EVENT_WAIT_LIST),
    NAMED(CL_INVALID_EVENT),
    NAMED(CL_INVALID_OPERATION),
    NAMED(CL_INVALID_GL_OBJECT),
    NAMED(CL_INVALID_BUFFER_SIZE),
    NAMED(CL_INVALID_MIP_LEVEL),
    NAMED(CL_INVALID_GLOBAL_WORK_SIZE),
    NAMED(CL_INVALID_PROPERTY),
    NAMED(CL_INVALID_IMAGE_DESCRIPTOR),
    NAMED(CL_INVALID_COMPILER_OPTIONS),
    NAMED(CL_INVALID_LINKER_OPTIONS),
    NAMED(CL_INVALID_DEVICE_PARTITION_COUNT),
    NAMED(CL_INVALID_PIPE_SIZE),
    NAMED(CL_INVALID_DEVICE_QUEUE),
    NAMED(CL_INVALID_SPEC_ID),
    NAMED(CL_MAX_SIZE_RESTRICTION_EXCEEDED),
    /* Those of extensions are not in every release of the headers. */
    {-1000, "CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR"},
    {-1001, "CL_PLATFORM_NOT_FOUND_KHR"},
    {-1057, "CL_DEVICE_PARTITION_FAILED_EXT"},
    {-1058, "CL_INVALID_PARTITION_COUNT_EXT"},
    {-1059, "CL_INVALID_PARTITION_NAME_EXT"},
    {-1092, "CL_EGL_RESOURCE_NOT_ACQUIRED_KHR"},
    {-1093, "CL_INVALID_EGL_OBJECT_KHR"},
    {-1094, "CL_INVALID_ACCELERATOR_INTEL"},
    {-1095, "CL_INVALID_ACCELERATOR_TYPE_INTEL"},
    {-1096, "CL_INVALID_ACCELERATOR_DESCRIPTOR_INTEL"},
    {-1097, "CL_ACCELERATOR_TYPE_NOT_SUPPORTED_INTEL"},
    {-1098, "CL_INVALID_VA_API_MEDIA_ADAPTER_INTEL"},
    {-1099, "CL_INVALID_VA_API_MEDIA_SURFACE_INTEL"},
    {-1100, "CL_VA_API_MEDIA_SURFACE_ALREADY_ACQUIRED_INTEL"},
    {-1101, "CL_VA_API_MEDIA_SURFACE_NOT_ACQUIRED_INTEL"},
    {-1108, "CL_COMMAND_TERMINATED_ITSELF_WITH_FAILURE_ARM"},
    {-1121, "CL_CONTEXT_TERMINATED_KHR"},
    {-1126, "CL_CANCELLED_IMG"},
    {-1127, "CL_PAGE_FAULT_IMG"},
    {-1128, "CL_SAFETY_FAULT_IMG"},
    {-1129, "CL_GENERAL_FAULT_IMG"},
    {-1130, "CL_ECC_UNRECOVERED_IMG"},
    {-1138, "CL_INVALID_COMMAND_BUFFER_KHR"},
    {-1139, "CL_INVALID_SYNC_POINT_WAIT_LIST_KHR"},
    {-1140, "CL_INCOMPATIBLE_COMMAND_QUEUE_KHR"},
    {-1141, "CL_INVALID_MUTABLE_COMMAND_KHR"},
    {-1142, "CL_INVALID_SEMAPHORE_KHR"},
    {-9999, "NVIDIA's illegal memory access"},
};

static const struct constant memory_flags[] = {
    NAMED(CL_MEM_READ_WRITE),         NAMED(CL_MEM_WRITE_ONLY),
    NAMED(CL_MEM_READ_ONLY),          NAMED(CL_MEM_USE_HOST_PTR),
    NAMED(CL_MEM_ALLOC_HOST_PTR),     NAMED(CL_MEM_COPY_HOST_PTR),
    NAMED(CL_MEM_HOST_WRITE_ONLY),    NAMED(CL_MEM_HOST_READ_ONLY),
    NAMED(CL_MEM_HOST_NO_ACCESS),     NAMED(CL_MEM_SVM_FINE_GRAIN_BUFFER),
    NAMED(CL_MEM_SVM_ATOMICS),        NAMED(CL_MEM_KERNEL_READ_AND_WRITE),
    {1 << 6, "CL_MEM_IMMUTABLE_EXT"},
};

static const struct constant device_types[] = {
    NAMED(CL_DEVICE_TYPE_DEFAULT),     NAMED(CL_DEVICE_TYPE_CPU),    NAMED(CL_DEVICE_TYPE_GPU),
    NAMED(CL_DEVICE_TYPE_ACCELERATOR), NAMED(CL_DEVICE_TYPE_CUSTOM),
};

static const struct constant queue_flags[] = {
    NAMED(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE),
    NAMED(CL_QUEUE_PROFILING_ENABLE),
    NAMED(CL_QUEUE_ON_DEVICE),
    NAMED(CL_QUEUE_ON_DEVICE_DEFAULT),
};

static const struct constant map_flags[] = {
    NAMED(CL_MAP_READ),
    NAMED(CL_MAP_WRITE),
    NAMED(CL_MAP_WRITE_INVALIDATE_REGION),
};

static const struct constant migration_flags[] = {
    NAMED(CL_MIGRATE_MEM_OBJECT_HOST),
    NAMED(CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED),
};

static const struct constant constants[] = {
#include "call/constants.def"
};

static const char *look_up(const struct constant *table, size_t count, int value)
{
    for (size_t i = 0; i < count; i++) {
        if (table[i].value == value)
            return table[i].name;
    }
    return NULL;
}

PRINTF_LIKE(2) static void append(struct name *name, const char *format, ...)
{
    size_t length = strlen(name->text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(name->text + length, sizeof name->text - length, format, arguments);
    va_end(arguments);
}

struct name error_name(cl_int status)
{
    struct name name = {""};
    const char *known = look_up(errors, LENGTH(errors), status);
    append(&name, "%s (%d)", known ? known : "an unknown error", status);
    return name;
}

static struct name flags_name(const struct constant *table, size_t count, cl_bitfield flags)
{
    struct name name = {""};
    for (size_t i = 0; i < count; i++) {
        if (flags & (cl_bitfield)table[i].value)
            append(&name, "%s%s", *name.text ? " | " : "", table[i].name);
        flags &= ~(cl_bitfield)table[i].value;
    }
    if (flags || !*name.text)
        append(&name, "%s%#llx", *name.text ? " | " : "", (unsigned long long)flags);
    return name;
}

struct name memory_flags_name(cl_mem_flags flags)
{
    return flags_name(memory_flags, LENGTH(memory_flags), flags);
}

struct name device_type_name(cl_device_type type)
{
    return type == CL_DEVICE_TYPE_ALL ? (struct name){"CL_DEVICE_TYPE_ALL"}
                                      : flags_name(device_types, LENGTH(device_types), type);
}

struct name queue_flags_name(cl_command_queue_properties flags)
{
    return flags_name(queue_flags, LENGTH(queue_flags), flags);
}

struct name map_flags_name(cl_map_flags flags)
{
    return flags_name(map_flags, LENGTH(map_flags), flags);
}

struct name migration_flags_name(cl_mem_migration_flags flags)
{
    return flags_name(migration_flags, LENGTH(migration_flags), flags);
}

struct name constant_name(cl_ulong constant)
{
    struct name name = {""};
    const char *known = constant <= UINT16_MAX ? look_up(constants, LENGTH(constants), (int)constant) : NULL;
    if (known)
        append(&name, "%s", known);
    else
        append(&name, "%#llx", (unsigned long long)constant);
    return name;
}

struct name extent_name(const size_t *extent, size_t count)
{
    struct name name = {""};
    for (size_t i = 0; i < count; i++)
        append(&name, "%s%zu", i ? " x " : "", extent[i]);
    return name;
}

struct name command_name(const struct origin *origin)
{
    struct name name = {""};
    append(&name, origin->kernel ? "kernel '%s'" : "%s", origin->kernel ? origin->kernel : origin->api);
    return name;
}
