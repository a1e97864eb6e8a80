/* The platform, its two devices and their sub-devices. */
#include "driver.h"

#include <stdio.h>
#include <time.h>

#define EXTENSIONS                                                                                            \
    "cl_khr_icd cl_khr_fp64 cl_khr_il_program cl_khr_create_command_queue cl_khr_gl_sharing cl_khr_gl_event " \
    "cl_khr_egl_image cl_khr_egl_event cl_khr_semaphore cl_khr_external_memory cl_khr_3d_image_writes "       \
    "cl_khr_image2d_from_buffer cl_ext_buffer_device_address cl_intel_unified_shared_memory "                 \
    "cl_intel_create_buffer_with_properties cl_nv_create_buffer cl_arm_import_memory cl_arm_shared_virtual_memory"

enum { VERSION_SIZE = 32, SUB_DEVICES = 2 };

struct _cl_platform_id {
    struct object object;
};

struct _cl_device_id {
    struct object object;
};

static struct _cl_platform_id the_platform = {{.dispatch = &dispatch, .kind = PLATFORM, .references = 1}};
static struct _cl_device_id roots[] = {{{.dispatch = &dispatch, .kind = DEVICE, .references = 1}},
                                       {{.dispatch = &dispatch, .kind = DEVICE, .references = 1}}};

static void write_version(char text[VERSION_SIZE], unsigned version)
{
    snprintf(text, VERSION_SIZE, "OpenCL %u.%u fake", version / 10, version % 10);
}

static cl_version numeric_version(unsigned version)
{
    return CL_MAKE_VERSION(version / 10, version % 10, 0);
}

cl_int clIcdGetPlatformIDsKHR(cl_uint capacity, cl_platform_id *platforms, cl_uint *count)
{
    if (platforms ? capacity == 0 : !count)
        return CL_INVALID_VALUE;
    if (platforms)
        *platforms = &the_platform;
    if (count)
        *count = 1;
    return CL_SUCCESS;
}

cl_int clGetPlatformInfo(cl_platform_id platform, QUERY)
{
    if (platform && !is(platform, PLATFORM))
        return PLATFORM;
    char version[VERSION_SIZE];
    write_version(version, settings.version);
    const struct answer answers[] = {
        TEXT(CL_PLATFORM_PROFILE, "FULL_PROFILE"),
        TEXT(CL_PLATFORM_VERSION, version),
        TEXT(CL_PLATFORM_NAME, settings.personality->platform),
        TEXT(CL_PLATFORM_VENDOR, settings.personality->vendor),
        TEXT(CL_PLATFORM_EXTENSIONS, EXTENSIONS),
        TEXT(CL_PLATFORM_ICD_SUFFIX_KHR, "FAKE"),
        VALUE(CL_PLATFORM_NUMERIC_VERSION, cl_version, numeric_version(settings.version)),
        VALUE(CL_PLATFORM_HOST_TIMER_RESOLUTION, cl_ulong, 1),
    };
    return REPLY(answers);
}

cl_int clGetDeviceIDs(cl_platform_id platform, cl_device_type type, cl_uint capacity, cl_device_id *devices,
                      cl_uint *count)
{
    if (platform && !is(platform, PLATFORM))
        return PLATFORM;
    if (devices ? capacity == 0 : !count)
        return CL_INVALID_VALUE;
    if (type != CL_DEVICE_TYPE_ALL && (type == 0 || type >= CL_DEVICE_TYPE_CUSTOM << 1))
        return CL_INVALID_DEVICE_TYPE;
    cl_uint found = type & CL_DEVICE_TYPE_GPU ? (cl_uint)LENGTH(roots) : (cl_uint)(type == CL_DEVICE_TYPE_DEFAULT);
    for (cl_uint i = 0; devices && i < found && i < capacity; i++)
        devices[i] = &roots[i];
    if (count)
        *count = found;
    return found ? CL_SUCCESS : CL_DEVICE_NOT_FOUND;
}

static const struct answer limits[] = {
    VALUE(CL_DEVICE_TYPE, cl_device_type, CL_DEVICE_TYPE_GPU),
    VALUE(CL_DEVICE_PLATFORM, cl_platform_id, &the_platform),
    VALUE(CL_DEVICE_VENDOR_ID, cl_uint, 0),
    VALUE(CL_DEVICE_AVAILABLE, cl_bool, CL_TRUE),
    VALUE(CL_DEVICE_COMPILER_AVAILABLE, cl_bool, CL_TRUE),
    VALUE(CL_DEVICE_LINKER_AVAILABLE, cl_bool, CL_TRUE),
    VALUE(CL_DEVICE_ENDIAN_LITTLE, cl_bool, CL_TRUE),
    VALUE(CL_DEVICE_HOST_UNIFIED_MEMORY, cl_bool, CL_FALSE),
    VALUE(CL_DEVICE_ADDRESS_BITS, cl_uint, 8 * sizeof(void *)),
    VALUE(CL_DEVICE_MAX_COMPUTE_UNITS, cl_uint, SUB_DEVICES),
    VALUE(CL_DEVICE_MAX_CLOCK_FREQUENCY, cl_uint, 1000),
    VALUE(CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS, cl_uint, 3),
    {CL_DEVICE_MAX_WORK_ITEM_SIZES, sizeof(size_t[3]), (size_t[]){MAX_WORK_GROUP, MAX_WORK_GROUP, 64}},
    VALUE(CL_DEVICE_MAX_WORK_GROUP_SIZE, size_t, MAX_WORK_GROUP),
    VALUE(CL_DEVICE_MAX_NUM_SUB_GROUPS, cl_uint, MAX_WORK_GROUP),
    VALUE(CL_DEVICE_MAX_MEM_ALLOC_SIZE, cl_ulong, MAX_ALLOCATION),
    VALUE(CL_DEVICE_GLOBAL_MEM_SIZE, cl_ulong, 4ULL * MAX_ALLOCATION),
    VALUE(CL_DEVICE_LOCAL_MEM_TYPE, cl_device_local_mem_type, CL_LOCAL),
    VALUE(CL_DEVICE_LOCAL_MEM_SIZE, cl_ulong, 32768),
    VALUE(CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, cl_ulong, 65536),
    VALUE(CL_DEVICE_MAX_CONSTANT_ARGS, cl_uint, 8),
    VALUE(CL_DEVICE_MAX_PARAMETER_SIZE, size_t, 1024),
    VALUE(CL_DEVICE_MEM_BASE_ADDR_ALIGN, cl_uint, 8 * ALIGNMENT),
    VALUE(CL_DEVICE_IMAGE_SUPPORT, cl_bool, CL_TRUE),
    VALUE(CL_DEVICE_IMAGE2D_MAX_WIDTH, size_t, MAX_IMAGE_SIDE),
    VALUE(CL_DEVICE_IMAGE2D_MAX_HEIGHT, size_t, MAX_IMAGE_SIDE),
    VALUE(CL_DEVICE_IMAGE3D_MAX_WIDTH, size_t, MAX_IMAGE_SIDE),
    VALUE(CL_DEVICE_IMAGE3D_MAX_HEIGHT, size_t, MAX_IMAGE_SIDE),
    VALUE(CL_DEVICE_IMAGE3D_MAX_DEPTH, size_t, MAX_IMAGE_SIDE),
    VALUE(CL_DEVICE_IMAGE_MAX_BUFFER_SIZE, size_t, MAX_IMAGE_SIDE),
    VALUE(CL_DEVICE_IMAGE_MAX_ARRAY_SIZE, size_t, MAX_IMAGE_SIDE),
    VALUE(CL_DEVICE_IMAGE_PITCH_ALIGNMENT, cl_uint, 1),
    VALUE(CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT, cl_uint, 1),
    VALUE(CL_DEVICE_MAX_READ_IMAGE_ARGS, cl_uint, 128),
    VALUE(CL_DEVICE_MAX_WRITE_IMAGE_ARGS, cl_uint, 64),
    VALUE(CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS, cl_uint, 64),
    VALUE(CL_DEVICE_MAX_SAMPLERS, cl_uint, 16),
    VALUE(CL_DEVICE_PIPE_SUPPORT, cl_bool, CL_TRUE),
    VALUE(CL_DEVICE_MAX_PIPE_ARGS, cl_uint, 16),
    VALUE(CL_DEVICE_PIPE_MAX_PACKET_SIZE, cl_uint, 1024),
    VALUE(CL_DEVICE_EXECUTION_CAPABILITIES, cl_bitfield, CL_EXEC_KERNEL),
    VALUE(CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES, cl_bitfield, 0),
    VALUE(CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE, cl_uint, 0),
    VALUE(CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES, cl_bitfield, 0),
    VALUE(CL_DEVICE_PROFILING_TIMER_RESOLUTION, size_t, 1),
    VALUE(CL_DEVICE_PARTITION_MAX_SUB_DEVICES, cl_uint, SUB_DEVICES),
    VALUE(CL_DEVICE_PARTITION_PROPERTIES, cl_device_partition_property, CL_DEVICE_PARTITION_EQUALLY),
    VALUE(CL_DEVICE_HOST_MEM_CAPABILITIES_INTEL, cl_bitfield, CL_UNIFIED_SHARED_MEMORY_ACCESS_INTEL),
    VALUE(CL_DEVICE_DEVICE_MEM_CAPABILITIES_INTEL, cl_bitfield, CL_UNIFIED_SHARED_MEMORY_ACCESS_INTEL),
    VALUE(CL_DEVICE_SINGLE_DEVICE_SHARED_MEM_CAPABILITIES_INTEL, cl_bitfield, CL_UNIFIED_SHARED_MEMORY_ACCESS_INTEL),
    VALUE(CL_DEVICE_SHARED_SYSTEM_MEM_CAPABILITIES_INTEL, cl_bitfield, 0),
};

cl_int clGetDeviceInfo(cl_device_id device, QUERY)
{
    if (!is(device, DEVICE))
        return DEVICE;
    char version[VERSION_SIZE], extensions[sizeof EXTENSIONS + sizeof settings.extension];
    write_version(version, settings.device_version);
    snprintf(extensions, sizeof extensions, EXTENSIONS " %s", settings.extension);
    cl_bitfield queues = CL_QUEUE_PROFILING_ENABLE |
                         (settings.personality->drops_queue_properties ? 0 : CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    cl_bitfield svm = settings.version >= 20 ? CL_DEVICE_SVM_COARSE_GRAIN_BUFFER | CL_DEVICE_SVM_FINE_GRAIN_BUFFER : 0;
    const struct answer answers[] = {
        TEXT(CL_DEVICE_NAME, device == &roots[1] ? "Fake device 1" : "Fake device 0"),
        TEXT(CL_DEVICE_VENDOR, settings.personality->vendor),
        TEXT(CL_DEVICE_VERSION, version),
        TEXT(CL_DRIVER_VERSION, FOCAL_VERSION),
        TEXT(CL_DEVICE_PROFILE, "FULL_PROFILE"),
        TEXT(CL_DEVICE_OPENCL_C_VERSION, "OpenCL C 1.2"),
        TEXT(CL_DEVICE_EXTENSIONS, extensions),
        TEXT(CL_DEVICE_IL_VERSION, "SPIR-V_1.0"),
        TEXT(CL_DEVICE_BUILT_IN_KERNELS, "built_in"),
        VALUE(CL_DEVICE_NUMERIC_VERSION, cl_version, numeric_version(settings.device_version)),
        VALUE(CL_DEVICE_QUEUE_PROPERTIES, cl_bitfield, queues),
        VALUE(CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT, cl_bool, settings.uneven_groups),
        VALUE(CL_DEVICE_SVM_CAPABILITIES, cl_bitfield, svm),
        VALUE(CL_DEVICE_PARENT_DEVICE, cl_device_id, device->object.parent),
        VALUE(CL_DEVICE_REFERENCE_COUNT, cl_uint, device->object.parent ? device->object.references : 1),
    };
    return REPLY(limits) == CL_SUCCESS ? CL_SUCCESS : REPLY(answers);
}

static cl_int partition(cl_device_id device, bool equally, cl_uint capacity, cl_device_id *devices, cl_uint *count)
{
    if (!is(device, DEVICE))
        return DEVICE;
    if (!equally || (devices && capacity < SUB_DEVICES))
        return CL_INVALID_VALUE;
    cl_int status = CL_SUCCESS;
    for (int i = 0; devices && i < SUB_DEVICES && status == CL_SUCCESS; i++)
        devices[i] = object_create(DEVICE, sizeof *device, device, NULL, &status);
    if (count)
        *count = SUB_DEVICES;
    return status;
}

cl_int clCreateSubDevices(cl_device_id device, const cl_device_partition_property *properties, cl_uint capacity,
                          cl_device_id *devices, cl_uint *count)
{
    return partition(device, properties && *properties == CL_DEVICE_PARTITION_EQUALLY, capacity, devices, count);
}

cl_int clCreateSubDevicesEXT(cl_device_id device, const cl_device_partition_property_ext *properties, cl_uint capacity,
                             cl_device_id *devices, cl_uint *count)
{
    return partition(device, properties && *properties == CL_DEVICE_PARTITION_EQUALLY_EXT, capacity, devices, count);
}

static bool is_root(cl_device_id device)
{
    return is(device, DEVICE) && !device->object.parent;
}

cl_int clRetainDevice(cl_device_id device)
{
    return is_root(device) ? CL_SUCCESS : retain(device, DEVICE);
}

cl_int clReleaseDevice(cl_device_id device)
{
    return is_root(device) ? CL_SUCCESS : release(device, DEVICE);
}

cl_ulong nanoseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (cl_ulong)now.tv_sec * 1000000000 + (cl_ulong)now.tv_nsec;
}

cl_int clGetHostTimer(cl_device_id device, cl_ulong *time)
{
    if (!is(device, DEVICE))
        return DEVICE;
    if (!time)
        return CL_INVALID_VALUE;
    *time = nanoseconds();
    return CL_SUCCESS;
}

cl_int clGetDeviceAndHostTimer(cl_device_id device, cl_ulong *device_time, cl_ulong *host_time)
{
    cl_int status = clGetHostTimer(device, device_time);
    return status ? status : clGetHostTimer(device, host_time);
}

cl_int clUnloadCompiler(void)
{
    return CL_SUCCESS;
}

cl_int clUnloadPlatformCompiler(cl_platform_id platform)
{
    return is(platform, PLATFORM) ? CL_SUCCESS : PLATFORM;
}
