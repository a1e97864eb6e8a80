/* Times one workload in batches, and prints the fastest as a line of JSON. bench/run supplies the settings:
 *
 *     PROGRAM WORKLOAD [SETTING=NUMBER]... */
#include "workload.h"

#include <link.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define LENGTH(array) (sizeof(array) / sizeof *(array))

enum { MAX_THREADS = 64 };

static const char *source = "kernel void step_once(global float *data, float scale, float shift)\n"
                            "{\n"
                            "#if UNPROVEN\n"
                            "    data += isnan(shift);\n"
                            "#endif\n"
                            "    float x = data[get_global_id(0)];\n"
                            "    for (int i = 0; i < ROUNDS; i++)\n"
                            "        x = 0.5f * scale * x + shift;\n"
                            "    data[get_global_id(0)] = x;\n"
                            "}\n";

static long batch = 1000; /* operations in a batch */
static long batches = 1;  /* the least number to time, after one that warms up */
static long milliseconds; /* the least time to go on for */
static long threads = 1;
static long live;       /* buffers that exist meanwhile */
static long items = 16; /* work items in a launch */
static long rounds = 1; /* of the kernel's loop */
static long faulty;     /* give ints for floats */
static long unproven;   /* no footprint shows where the kernel writes */

static workload *chosen;
static cl_device_id device;
static pthread_barrier_t barrier;
static struct lane lanes[MAX_THREADS];
static bool finished;

static bool apply_setting(const char *argument)
{
    static const struct {
        const char *prefix;
        long *value, least;
    } settings[] = {{"batch=", &batch, 1},     {"batches=", &batches, 1}, {"milliseconds=", &milliseconds, 0},
                    {"threads=", &threads, 1}, {"live=", &live, 0},       {"items=", &items, 1},
                    {"rounds=", &rounds, 1},   {"faulty=", &faulty, 0},   {"unproven=", &unproven, 0}};
    for (size_t i = 0; i < LENGTH(settings); i++) {
        size_t length = strlen(settings[i].prefix);
        if (strncmp(argument, settings[i].prefix, length) == 0) {
            char *end = NULL;
            *settings[i].value = strtol(argument + length, &end, 10);
            return *end == '\0' && *settings[i].value >= settings[i].least;
        }
    }
    return false;
}

static bool parse(int argc, char **argv)
{
    static const struct {
        const char *name;
        workload *run;
    } workloads[] = {{"arguments", set_arguments},
                     {"launch", launch},
                     {"finish", launch_and_finish},
                     {"write", write_buffer},
                     {"buffer", create_buffer}};
    for (size_t i = 0; argc > 1 && i < LENGTH(workloads); i++) {
        if (strcmp(argv[1], workloads[i].name) == 0)
            chosen = workloads[i].run;
    }
    for (int i = 2; i < argc; i++) {
        if (!apply_setting(argv[i]))
            return false;
    }
    return chosen && threads <= MAX_THREADS;
}

static struct lane open_lane(cl_context context, cl_program program)
{
    size_t size = (size_t)items * sizeof(cl_float) + WRITE_SIZE;
    void *zeros = calloc(1, size);
    struct lane lane = {
        .context = context,
        .queue = clCreateCommandQueue(context, device, 0, NULL),
        .kernel = clCreateKernel(program, "step_once", NULL),
        .buffer = clCreateBuffer(context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, size, zeros, NULL),
        .items = (size_t)items,
        .faulty = faulty,
    };
    free(zeros);
    if (!lane.queue || !lane.kernel || !lane.buffer)
        fail("creating a queue, kernel and buffer", CL_OUT_OF_RESOURCES);
    set_arguments(&lane, 1);
    return lane;
}

static void close_lane(const struct lane *lane)
{
    clReleaseKernel(lane->kernel);
    clReleaseMemObject(lane->buffer);
    clReleaseCommandQueue(lane->queue);
}

static long long nanoseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000000LL + now.tv_nsec;
}

static long resident_bytes(void)
{
    char line[128] = "";
    FILE *file = fopen("/proc/self/statm", "r");
    if (!file || !fgets(line, sizeof line, file))
        fail("reading /proc/self/statm", CL_INVALID_OPERATION);
    fclose(file);
    return strtol(line + strcspn(line, " "), NULL, 10) * sysconf(_SC_PAGESIZE);
}

/* All threads start a batch together, and it lasts until the slowest ends. */
static bool run_batch(const struct lane *lane)
{
    pthread_barrier_wait(&barrier);
    if (finished)
        return false;
    chosen(lane, batch);
    pthread_barrier_wait(&barrier);
    return true;
}

static void *follow(void *lane)
{
    while (run_batch(lane))
        continue;
    return NULL;
}

/* Returns the fastest batch's time. `growth` is that of memory after the first tenth of the batches. */
static long long lead(long *growth)
{
    run_batch(lanes);
    long long fastest = 0, deadline = nanoseconds() + milliseconds * 1000000LL;
    long settled = 0;
    for (long i = 0; i < batches || nanoseconds() < deadline; i++) {
        if (i == batches / 10)
            settled = resident_bytes();
        long long start = nanoseconds();
        run_batch(lanes);
        long long time = nanoseconds() - start;
        fastest = i == 0 || time < fastest ? time : fastest;
    }
    *growth = resident_bytes() - settled;
    finished = true;
    run_batch(lanes);
    return fastest;
}

static long long run_threads(cl_context context, cl_program program, long *growth)
{
    const long count = threads;
    pthread_t followers[MAX_THREADS];
    pthread_barrier_init(&barrier, NULL, (unsigned)count);
    for (long i = 0; i < count; i++) {
        lanes[i] = open_lane(context, program);
        if (i > 0)
            check("pthread_create", pthread_create(&followers[i], NULL, follow, &lanes[i]));
    }
    long long fastest = lead(growth);
    for (long i = 0; i < count; i++) {
        if (i > 0)
            pthread_join(followers[i], NULL);
        close_lane(&lanes[i]);
    }
    return fastest;
}

/* The array ends with null. */
static cl_mem *create_live_buffers(cl_context context)
{
    cl_mem *buffers = calloc((size_t)live + 1, sizeof(cl_mem));
    cl_int status = buffers ? CL_SUCCESS : CL_OUT_OF_HOST_MEMORY;
    for (long i = 0; i < live && status == CL_SUCCESS; i++)
        buffers[i] = clCreateBuffer(context, CL_MEM_READ_WRITE, sizeof(cl_float), NULL, &status);
    check("creating the live buffers", status);
    return buffers;
}

static int is_layer(struct dl_phdr_info *module, __attribute__((unused)) size_t size,
                    __attribute__((unused)) void *data)
{
    return strstr(module->dlpi_name, "libfocal_layer") != NULL;
}

static void print_result(double time, long live_bytes, long growth)
{
    char name[256] = "";
    cl_device_type type = 0;
    clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof name, name, NULL);
    clGetDeviceInfo(device, CL_DEVICE_TYPE, sizeof type, &type, NULL);
    printf("{\"nanoseconds\": %.2f, \"live_bytes\": %ld, \"growth\": %ld, ", time, live_bytes, growth);
    printf("\"layer\": %d, \"gpu\": %d, \"device\": \"%s\"}\n", dl_iterate_phdr(is_layer, NULL),
           (type & CL_DEVICE_TYPE_GPU) != 0, name);
}

int main(int argc, char **argv)
{
    if (!parse(argc, argv)) {
        fprintf(stderr, "usage: %s arguments|launch|finish|write|buffer [SETTING=NUMBER]...\n", argv[0]);
        return 2;
    }
    device = find_device();
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    char options[64];
    snprintf(options, sizeof options, "-DROUNDS=%ld -DUNPROVEN=%ld", rounds, unproven);
    cl_program program = build_program(context, source, options);

    long before = resident_bytes();
    cl_mem *buffers = create_live_buffers(context);
    long live_bytes = resident_bytes() - before, growth = 0;
    long long fastest = run_threads(context, program, &growth);
    print_result((double)fastest / (double)batch, live_bytes, growth);

    for (cl_mem *buffer = buffers; *buffer; buffer++)
        clReleaseMemObject(*buffer);
    free(buffers);
    clReleaseProgram(program);
    clReleaseContext(context);
    return EXIT_SUCCESS;
}
