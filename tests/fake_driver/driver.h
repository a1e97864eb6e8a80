/* An OpenCL 3.0 driver for tests: it does on demand what real drivers do by accident.
 *
 * Select it with OCL_ICD_VENDORS=build/tests/fake_driver/vendors. FAKE_DRIVER is a list of switches, such as
 * "nvidia,version=1.2". These are personalities:
 *
 *                 A command whose dependency fails   If it had failed before   Argument information
 *     plain       status -14, callback gets -14      the same                  with -cl-kernel-arg-info
 *     pocl3       status -1, no callback             it never starts           also with null options
 *     pocl7       status -1, callback gets 0         it runs                   also with null options
 *     intel       status 0, callback gets the error  the same                  always, but never from a binary
 *     nvidia      as plain, but clFinish returns the error of a user event, and the option fails an executable that
 *                 has a kernel without parameters
 *     amd, intel_gpu and rusticl are as plain in these. `struct personality` lists the further habits of each.
 *
 *     version=1.2         The platform's version. Calling a newer entry of the table aborts.
 *     extension=NAME      The devices list this extension too.
 *     uneven_groups       The devices have them, for programs built with -cl-std=CL2.0 or later.
 *     async_build         A build with a callback ends later, on another thread.
 *     build_fails         Every build, compile and link fails with a log, as does any source that has #error.
 *     error=clFlush:-9999 That function, of the table or an extension, always fails with that code.
 *     max_alloc=4096      Larger allocations run out of memory, although the device's stated limit allows them.
 *     no_arg_info         clGetKernelArgInfo never has an answer.
 *     fragile_views       As on NVIDIA, destroying a sub-buffer before one that starts inside it crashes.
 *     impatient           A wait that would block fails with CL_OUT_OF_HOST_MEMORY, so that one thread cannot hang.
 *
 * Transfers move real bytes, but kernels run no code. One whose name starts with "fail" ends with CL_OUT_OF_RESOURCES
 * in silence. One whose name starts with "fault" kills the context: the next wait fires the context's callback,
 * clFinish returns -36, a blocking transfer -5, and waits for and queries of any event return -9999, while event
 * callbacks report CL_COMPLETE.
 *
 * A command runs as soon as nothing holds it back, on the thread that let it go; put it behind a user event to keep
 * it in flight. A failure spreads along wait lists, and to what is queued behind it in an in-order queue.
 *
 * Binaries and IL are source text. entries.def lists the extension functions. Null handles and those of the wrong
 * kind are refused; objects are really freed, so that a sanitizer sees a stale one. Sizes are checked against
 * objects, but host memory is trusted to be as long as stated, up to MAX_ALLOCATION. */
#pragma once

#include "base/macros.h"
#include "base/sizes.h"

#include <CL/cl_icd.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_ALLOCATION = 256 << 20,
    MAX_IMAGE_SIDE = 8192,
    MAX_WORK_GROUP = 256,
    MAX_DEVICES = 8,
    MAX_PATTERN = 128,
    ALIGNMENT = 128,
    VENDOR_FAULT = -9999,
};

/* settings.c */

enum late_dependent { LATE_FAILS, LATE_HANGS, LATE_RUNS };
enum argument_info { INFO_WITH_OPTION, INFO_WITH_NULL_OPTIONS, INFO_FROM_SOURCE };
enum { NO_CALLBACK = 1, CAUSE = 2 };

struct personality {
    const char *key, *platform, *vendor;
    cl_int dependent_status;
    cl_int dependent_callback; /* a status, NO_CALLBACK, or CAUSE for that of the failed dependency */
    enum late_dependent late_dependent;
    enum argument_info argument_info;
    unsigned version, device_version; /* 12 for 1.2; 0 for the default */

    bool finish_reports_cancellation;   /* NVIDIA */
    bool idle_kernel_fails_with_option; /* NVIDIA */
    bool crashes_on_foreign_kernel;     /* NVIDIA */
    bool takes_nvidia_options;          /* NVIDIA */
    bool one_build_status;              /* PoCL: and a launch on a device that it was not built for aborts */
    bool renames_step;                  /* PoCL: a kernel of that name becomes _cl_step */
    bool drops_queue_properties;        /* AMD: all but profiling */
    bool two_failures_are_invalid;      /* AMD: a build that fails on two devices returns CL_INVALID_OPERATION */
    bool invents_parameter_types;       /* Intel GPU: for a binary */
    bool first_language_version_holds;  /* Intel GPU */
    bool unknown_option_fails_build;    /* rusticl */
};

extern struct settings {
    const struct personality *personality;
    unsigned version, device_version; /* 12 for 1.2 */
    bool async_build, build_fails, fragile_views, impatient, no_arg_info, uneven_groups;
    char failing_function[64], extension[64];
    cl_int error;
    size_t max_alloc;
} settings;

void settings_read(void);

/* dispatch.c */

extern cl_icd_dispatch dispatch;

/* object.c */

/* A kind's value is the error for a handle that is not one. */
enum kind {
    PLATFORM = CL_INVALID_PLATFORM,
    DEVICE = CL_INVALID_DEVICE,
    CONTEXT = CL_INVALID_CONTEXT,
    QUEUE = CL_INVALID_COMMAND_QUEUE,
    MEMORY = CL_INVALID_MEM_OBJECT,
    SAMPLER = CL_INVALID_SAMPLER,
    PROGRAM = CL_INVALID_PROGRAM,
    KERNEL = CL_INVALID_KERNEL,
    EVENT = CL_INVALID_EVENT,
    SEMAPHORE = CL_INVALID_SEMAPHORE_KHR,
};

struct callback {
    void (*function)(void);
    void *data;
    struct callback *next;
};

struct object {
    const cl_icd_dispatch *dispatch;
    enum kind kind;
    atomic_uint references; /* the application's, its children's and those of commands */
    atomic_int owned;       /* the application's alone */
    void *parent;
    cl_context context;
    void (*destroy)(void *handle);
    struct callback *destructors;
};

void *object_create(enum kind kind, size_t size, void *parent, void (*destroy)(void *), cl_int *status);
bool is(const void *handle, enum kind kind);
void *hold(void *handle);
void drop(void *handle);
cl_int retain(void *handle, enum kind kind);
cl_int release(void *handle, enum kind kind);
cl_int callback_add(struct callback **list, void (*function)(void), void *data);

/* Stores the error and returns null. */
void *refuse(cl_int *status, cl_int error);

/* One lock guards commands in flight, shared allocations and build results. */
void lock(void);
void unlock(void);
void await_change(void);
void announce_change(void);

struct answer {
    cl_uint name;
    size_t size;
    const void *value;
};

/* clang-format off */
#define VALUE(name, type, value) {name, sizeof(type), &(type){value}}
#define TEXT(name, text) {name, strlen(text) + 1, text}
/* clang-format on */
#define QUERY cl_uint name, size_t size, void *value, size_t *size_ret
#define REPLY(answers) reply(answers, LENGTH(answers), name, size, value, size_ret)
cl_int reply(const struct answer *answers, size_t count, QUERY);

/* Objects that several files look into */

struct _cl_context {
    struct object object;
    cl_uint device_count;
    cl_device_id devices[MAX_DEVICES];
    size_t properties_size;
    cl_context_properties properties[16];
    void(CL_CALLBACK *notify)(const char *, const void *, size_t, void *);
    void *notify_data;
    atomic_bool dead, mourned;
    _Atomic cl_int cancellation; /* that the next clFinish returns */
};

struct _cl_command_queue {
    struct object object;
    cl_device_id device;
    _Atomic cl_command_queue_properties properties;
    size_t waiting, barriers; /* commands that cannot run yet, and the barriers among them */
    cl_int failure;           /* spreads to the commands that wait behind it */
};

struct _cl_mem {
    struct object object;
    cl_mem_object_type type;
    cl_mem_flags flags;
    char *bytes;
    void *storage, *host;
    size_t size, offset;
    size_t element, extent[3], row_pitch, slice_pitch; /* of an image; a pipe has packets for elements */
    cl_image_format format;
    cl_GLuint gl_name;
    atomic_uint map_count;
    cl_uint usm_type;
    cl_mem next_shared, first_view, next_view;
};

struct _cl_semaphore_khr {
    struct object object;
    bool signalled;
};

/* memory.c, image.c, shared.c */

cl_mem memory_create(void *parent, cl_mem_object_type type, cl_mem_flags flags, size_t size, void *host,
                     cl_int *status);
cl_mem memory_view(cl_mem parent, cl_mem_object_type type, cl_mem_flags flags, cl_buffer_region region, cl_int *status);
bool is_buffer(cl_mem memory);
bool is_image(cl_mem memory);

/* Commands: schedule.c, transfer.c */

/* One end of a transfer. */
struct side {
    cl_int error;
    cl_mem memory; /* null for host memory */
    char *start;
    size_t row_pitch, slice_pitch;
};

struct command {
    cl_command_type type;
    bool blocking;
    struct side from, to;
    size_t region[3]; /* the first in bytes */
    size_t pattern_size;
    char pattern[MAX_PATTERN];
    cl_int outcome;
    bool faults, is_barrier, follows_all;
    cl_semaphore_khr semaphores[4];
};

struct _cl_event {
    struct object object;
    cl_command_queue queue;
    struct command command;
    atomic_int status;
    cl_int failure;         /* why it failed or was skipped, whatever the status admits */
    cl_int callback_status; /* or NO_CALLBACK */
    bool stuck;
    cl_ulong time;
    struct callback *callbacks;
    cl_event next;
    cl_uint wait_count;
    cl_event waits[];
};

#define WAITS cl_uint wait_count, const cl_event *waits, cl_event *event
#define ENQUEUE(...) enqueue(queue, &(struct command){__VA_ARGS__}, wait_count, waits, event)
cl_int enqueue(cl_command_queue queue, const struct command *command, WAITS);
cl_int enqueue_fill(cl_command_queue queue, struct command *command, const void *pattern, size_t pattern_size, WAITS);
void transfer_run(const struct command *command);
void event_notify(cl_event event);
cl_ulong nanoseconds(void);

/* Programs: program.c, signature.c */

struct _cl_program {
    struct object object;
    char *source;
    bool from_binary;
    _Atomic cl_build_status status;
    atomic_uint binary_type;
    atomic_uint tried_devices; /* a bit for each of the context's that a build was for */
    atomic_bool has_argument_info, has_bad_option, has_uneven_groups;
    char *options;
};

bool program_was_built_for(cl_program program, cl_device_id device);

enum { MAX_PARAMETERS = 32, MAX_NAME = 64 };

struct parameter {
    char name[MAX_NAME], type[MAX_NAME];
    cl_kernel_arg_address_qualifier address;
    cl_kernel_arg_access_qualifier access;
    cl_kernel_arg_type_qualifier qualifiers;
};

struct signature {
    char name[MAX_NAME];
    size_t required_size[3];
    cl_uint count;
    struct parameter parameters[MAX_PARAMETERS];
};

/* Parses the next kernel, and moves the cursor past it. */
bool signature_next(const char **cursor, struct signature *signature);

/* Extension functions that no header declares */

cl_mem clCreateBufferNV(cl_context context, cl_mem_flags flags, cl_bitfield nv_flags, size_t size, void *host,
                        cl_int *status);
cl_int clSetKernelArgDevicePointerEXT(cl_kernel kernel, cl_uint index, cl_ulong address);
