/* From a kernel to its twin's program, or to the reason why there is none. */
#include "instrument/twin/build.h"

#include "base/allocate.h"
#include "base/hash.h"
#include "base/own_stack.h"
#include "base/sizes.h"
#include "driver/driver.h"
#include "host/heap/heap.h"
#include "instrument/hidden_references.h"
#include "instrument/twin/checks.h"
#include "instrument/twin/slow_notice.h"
#include "report/config/options.h"
#include "report/report.h"
#include "report/unchecked.h"
#include "source/files.h"
#include "source/twin.h"
#include "validate/api/driver_error.h"

#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LEAST_PARAMETER_BYTES = 256 };

static const char no_memory[] = "memory ran out";

struct job {
    const char *(*work)(const struct job *); /* returns NULL, or why it has failed */
    struct twin *twin;
    struct kernel *original;
    cl_device_id device;
    const char *failure;
};

/* Rounded down to a power of two, so that launches with slightly different arguments share a twin in the cache. */
static uint32_t spare_local_bytes(const struct job *job)
{
    const struct kernel_limits *limits = signature_limits(job->original->signature, job->twin->device);
    size_t used = size_add(limits ? limits->local_memory : 0, local_argument_bytes(job->original));
    size_t all = size_min(job->twin->device->limits.local_memory, UINT32_MAX);
    return used < all ? UINT32_C(1) << (31 - __builtin_clz((uint32_t)(all - used))) : 0;
}

/* For the option twin_folder. The hash keeps apart kernels that share a name. */
static void write_to_folder(const struct twin *twin, const char *extension, const char *contents)
{
    const char *source = twin_string_at(twin, twin->description.header->source);
    struct text path = {0};
    text_printf(&path, "%s/%s-%08" PRIx32 ".%s", options.twin_folder, twin->name,
                (uint32_t)hash_bytes(source, strlen(source), 0), extension);
    mkdir(options.twin_folder, ACCESSPERMS);
    int file = open(text_string(&path), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, DEFFILEMODE);
    if (file < 0 || !write_at(file, 0, contents, strlen(contents)))
        report_notice("cannot write %s: %s", text_string(&path), strerror(errno));
    if (file >= 0)
        close(file);
    text_free(&path);
}

static const char *fetch(const struct job *job)
{
    struct twin *twin = job->twin;
    size_t parameter_bytes = LEAST_PARAMETER_BYTES;
    (void)QUERY(parameter_bytes, driver.clGetDeviceInfo, job->device, CL_DEVICE_MAX_PARAMETER_SIZE);
    struct twin_wishes wishes = {.checks = wanted_twin_checks(),
                                 .parameter_bytes = (uint32_t)size_min(parameter_bytes, UINT32_MAX),
                                 .spare_local_bytes = spare_local_bytes(job),
                                 .is_cpu = (twin->device->limits.type & CL_DEVICE_TYPE_CPU) != 0,
                                 .copies_barrier_tails = twin->device->platform->quirks.copies_barrier_tails,
                                 .stable_inputs = twin->stable_inputs};
    struct text reply = {0};
    const char *failure =
        twin_fetch(job->original->signature->program, twin->device, twin->name, &wishes, &reply, &twin->translation);
    twin->bytes = reply.bytes;
    if (failure)
        return failure;
    if (!twin_description_read(&twin->description, reply.bytes, reply.length))
        return "the front end's description of the twin is damaged";
    const struct twin_header *header = twin->description.header;
    if (header->parameter_count != job->original->signature->count)
        return "the front end and the driver disagree on the kernel's parameters";
    if (options.twin_folder)
        write_to_folder(twin, "cl", twin_string_at(twin, header->source));
    return NULL;
}

/* The twin is preprocessed already, so it needs only the options that choose the language and shape the code. */
static void choose_options(struct text *chosen, const char *given)
{
    static const char blanks[] = " \t\r\n";
    text_printf(chosen, "-w");
    for (const char *at = given; *(at += strspn(at, blanks));) {
        struct text word = {0};
        bool is_quoted = false;
        for (; *at && (is_quoted || !strchr(blanks, *at)); at++) {
            is_quoted ^= *at == '"';
            text_append(&word, at, 1);
        }
        if (fnmatch("-@(cl-!(kernel-arg-info|nv-verbose)|ze-*|O?|f*|m*)", text_string(&word), FNM_EXTMATCH) == 0)
            text_printf(chosen, " %s", text_string(&word));
        text_free(&word);
    }
}

static void write_build_log(const struct job *job, cl_program program)
{
    char *log = NULL;
    QUERY_STRING(log, driver.clGetProgramBuildInfo, program, job->device, CL_PROGRAM_BUILD_LOG);
    write_to_folder(job->twin, "log", log ? log : "");
    free(log);
}

static bool learn_limits(const struct job *job, cl_program program)
{
    struct twin *twin = job->twin;
    cl_kernel kernel =
        driver.clCreateKernel(program, twin_string_at(twin, twin->description.header->kernel_name), NULL);
    if (!kernel)
        return false;
    query_local_memory(kernel, twin->device, &twin->local_memory);
    (void)QUERY(twin->largest_group, driver.clGetKernelWorkGroupInfo, kernel, job->device, CL_KERNEL_WORK_GROUP_SIZE);
    driver.clReleaseKernel(kernel);
    return true;
}

static const char *compile(const struct job *job)
{
    struct twin *twin = job->twin;
    const char *source = twin_string_at(twin, twin->description.header->source);
    struct text chosen = {0};
    choose_options(&chosen, twin->translation->options);
    cl_program program =
        chosen.truncated ? NULL
                         : driver.clCreateProgramWithSource(LOAD(twin->context->object.handle), 1, &source, NULL, NULL);
    bool is_built = program && driver.clBuildProgram(program, 1, &job->device, chosen.bytes, NULL, NULL) == CL_SUCCESS;
    text_free(&chosen);
    if (!program)
        return no_memory;
    if (is_built && learn_limits(job, program)) {
        twin->program = program;
        hidden_references_add(&twin->context->object, 1);
        return NULL;
    }
    if (options.twin_folder)
        write_build_log(job, program);
    driver.clReleaseProgram(program);
    return "the driver cannot build the twin; twin_folder=FOLDER keeps its source and the log";
}

static void run_job(void *argument)
{
    struct job *job = argument;
    struct slow_notice notice;
    slow_notice_begin(&notice, job->twin->name);
    bool was_muted = driver_is_muted;
    driver_is_muted = true;
    heap_pause(true);
    job->failure = job->work(job);
    heap_pause(false);
    driver_is_muted = was_muted;
    slow_notice_end(&notice);
}

static bool run(const char *(*work)(const struct job *), struct twin *twin, struct kernel *kernel)
{
    struct job job = {work, twin, kernel, LOAD(twin->device->object.handle), no_memory};
    run_on_own_stack(run_job, &job);
    if (job.failure)
        twin_report_missed(twin, job.failure);
    return !job.failure;
}

bool twin_describe(struct twin *twin, struct kernel *kernel)
{
    if (is_chosen_kernel(twin->name))
        return run(fetch, twin, kernel);
    twin_report_missed(twin, "the option kernels or skip_kernels says so");
    return false;
}

bool twin_build(struct twin *twin, struct kernel *kernel)
{
    if (!run(compile, twin, kernel))
        return false;
    if (twin->description.header->unchecked_accesses)
        report_unchecked("some accesses inside kernels", "the front end cannot follow their pointers", twin->name);
    uint32_t omitted = twin->description.header->omitted_checks;
    if (omitted & TWIN_CHECK_BIT(TWIN_CHECK_UNWRITTEN))
        report_unchecked("unwritten values in some of a kernel's memory",
                         "it has no room for a shadow, or writes in ways that a shadow cannot follow", twin->name);
    if (omitted & ~TWIN_CHECK_BIT(TWIN_CHECK_UNWRITTEN))
        report_unchecked("whether a work-group stays together",
                         "the ways to its barriers are too involved, or local memory is short", twin->name);
    return true;
}
