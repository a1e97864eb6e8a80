/* Compares footprints with what random kernels really touch on the driver. STRESS_SEED chooses other kernels. */
#include "base/allocate.h"
#include "footprint/random_kernel.h"
#include "source/protocol.h"
#include "source/read_facts.h"
#include "stress/random.h"
#include "validate/footprint/footprint.h"

#include <setjmp.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmocka.h>

enum { KERNELS = 100, LAUNCHES = 16, WINDOW = 512 };

/* For reads and for writes: which indices were used. The first and the last stand for all beyond them. */
struct log {
    cl_uchar touched[2][2 * WINDOW + 1];
    cl_uchar last_item[2 * WINDOW + 1], is_shared;
};

static const char analysed[] = "#define KERNEL kernel\n#define LOG int log\n"
                               "#define READ(p, i) (p)[i]\n#define WRITE(p, i) ((p)[i] = 1)\n";

/* The pointer `out` is that to the log, and is never followed. */
static const char logging[] =
    "#define KERNEL\n#define LOG global uchar *log\n"
    "#define READ(p, i) note(log, 0, (ulong)(p), i)\n#define WRITE(p, i) note(log, 1, (ulong)(p), i)\n"
    "int note(LOG, int is_write, ulong pointer, ulong index) {\n"
    "  long at = clamp((long)(pointer - (ulong)log + 4 * index) / 4, -(long)WINDOW, (long)WINDOW);\n"
    "  global uchar *last = log + 2 * (2 * WINDOW + 1) + WINDOW + at, *is_shared = log + 3 * (2 * WINDOW + 1);\n"
    "  uchar item = get_global_id(0) * 4 + get_global_id(1) + 1;\n"
    "  if (abs(at) < WINDOW && *last && *last != item) *is_shared = 1;\n"
    "  *last = item;\n"
    "  return log[is_write * (2 * WINDOW + 1) + WINDOW + at] = 1; }\n";

static struct text reply_of_frontend(const char *source)
{
    struct text request = {0}, reply = {0};
    size_t record = wire_open(&request, "job");
    wire_put_number(&request, JOB_FACTS);
    wire_put_string(&request, "");
    wire_put_number(&request, 64);
    wire_close(&request, record);
    record = wire_open(&request, "source");
    wire_put_string(&request, source);
    wire_close(&request, record);

    FILE *input = tmpfile(), *output = tmpfile();
    assert_true(input && output && pwrite(fileno(input), request.bytes, request.length, 0) == (ssize_t)request.length);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, fileno(input), STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, fileno(output), STDOUT_FILENO);
    pid_t child;
    assert_false(posix_spawn(&child, FRONTEND, &actions, NULL, (char *[]){FRONTEND, FRONTEND_SERVE, NULL}, environ));
    assert_int_equal(waitpid(child, NULL, 0), child);
    char piece[4096];
    for (ssize_t size; (size = pread(fileno(output), piece, sizeof piece, (off_t)reply.length)) > 0;)
        text_append(&reply, piece, (size_t)size);
    posix_spawn_file_actions_destroy(&actions);
    fclose(input);
    fclose(output);
    text_free(&request);
    return reply;
}

/* One kernel runs them all, since a driver may compile each kernel at its first launch. */
struct runner {
    cl_context context;
    cl_command_queue queue;
    cl_kernel kernel;
    cl_mem log;
};

static struct runner open_runner(const char *kernels)
{
    struct text source = {0};
    text_printf(&source, "#define WINDOW %d\n%s%s", WINDOW, logging, kernels);
    text_printf(&source, "kernel void run(LOG, int which, int a, uint b) { switch (which) {\n");
    for (unsigned i = 0; i < KERNELS; i++)
        text_printf(&source, "case %u: k%u((global int *)log, a, b, log); break;\n", i, i);
    text_printf(&source, "} }\n");

    cl_platform_id platform;
    cl_device_id device = NULL;
    assert_false(clGetPlatformIDs(1, &platform, NULL) ||
                 clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
    struct runner runner = {.context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL)};
    cl_program program = clCreateProgramWithSource(runner.context, 1, &(const char *){source.bytes}, NULL, NULL);
    assert_false(clBuildProgram(program, 1, &device, "-w -cl-opt-disable", NULL, NULL));
    runner.queue = clCreateCommandQueue(runner.context, device, 0, NULL);
    runner.kernel = clCreateKernel(program, "run", NULL);
    runner.log = clCreateBuffer(runner.context, CL_MEM_READ_WRITE, sizeof(struct log), NULL, NULL);
    clReleaseProgram(program);
    text_free(&source);
    return runner;
}

static void close_runner(const struct runner *runner)
{
    clReleaseMemObject(runner->log);
    clReleaseKernel(runner->kernel);
    clReleaseCommandQueue(runner->queue);
    clReleaseContext(runner->context);
}

struct trial {
    cl_int kernel, a, b, elements;
    size_t offset[2], global[2], local[2];
};

static struct log run(const struct runner *runner, const struct trial *trial)
{
    struct log log = {0};
    clSetKernelArg(runner->kernel, 0, sizeof(cl_mem), &runner->log);
    clSetKernelArg(runner->kernel, 1, sizeof(cl_int), &trial->kernel);
    clSetKernelArg(runner->kernel, 2, sizeof(cl_int), &trial->a);
    clSetKernelArg(runner->kernel, 3, sizeof(cl_int), &trial->b);
    assert_false(clEnqueueWriteBuffer(runner->queue, runner->log, CL_TRUE, 0, sizeof log, &log, 0, NULL, NULL));
    assert_false(clEnqueueNDRangeKernel(runner->queue, runner->kernel, 2, trial->offset, trial->global, trial->local, 0,
                                        NULL, NULL));
    assert_false(clEnqueueReadBuffer(runner->queue, runner->log, CL_TRUE, 0, sizeof log, &log, 0, NULL, NULL));
    return log;
}

static struct footprint *predict(const struct kernel_body *body, const struct trial *trial)
{
    struct footprint_key key = {
        {2, {0, 0, 0}, {1, 1, 1}, {1, 1, 1}}, body->parameter_count, {{0, 4 * trial->elements}}};
    for (int i = 0; i < 2; i++) {
        key.sizes.offset[i] = (int64_t)trial->offset[i];
        key.sizes.global[i] = (int64_t)trial->global[i];
        /* As if the driver had chosen the groups. */
        key.sizes.local[i] = trial->elements % 8 ? (int64_t)trial->local[i] : 0;
    }
    for (term_id id = FIRST_INPUT; id < body->term_count && term_is_input(&body_terms(body)[id]); id++)
        key.intervals[key.count++] = interval_of(body_terms(body)[id].index == 1 ? trial->a : trial->b);
    return footprint_compute(body, &key, &(int64_t){0});
}

static bool has_element(struct box box, int64_t index)
{
    struct box element = box_of_range(4 * (size_t)index, 4);
    return boxes_overlap(&box, &element);
}

/* `touched` is centred on index 0. Returns what is wrong, or NULL. */
static const char *compare_traffic(const struct traffic *traffic, const cl_uchar *touched, int elements)
{
    if (traffic->certain && !memchr(touched - WINDOW, 1, 2 * WINDOW + 1))
        return "an access that is called certain is not made";
    for (int index = 0; index < elements; index++) {
        bool may = false, must = false;
        for (size_t i = 0; i < traffic->count; i++) {
            may |= has_element(traffic->regions[i].box, index);
            must |= has_element(region_certain_box(&traffic->regions[i]), index);
        }
        if (touched[index] ? !may : must)
            return must ? "an element that is called certain is not touched" : "a touched element is left out";
    }
    return NULL;
}

static bool goes_outside(const cl_uchar *touched, int elements)
{
    return memchr(touched - WINDOW, 1, WINDOW) || memchr(touched + elements, 1, (size_t)(WINDOW + 1 - elements));
}

struct score {
    unsigned faulty, found, safe, proven, apart;
};

static const char *compare(const struct footprint *footprint, const struct log *log, int elements, struct score *score)
{
    const struct parameter_footprint *out = footprint->parameters;
    const cl_uchar *reads = log->touched[0] + WINDOW, *writes = log->touched[1] + WINDOW;
    const struct body_access *accused = footprint->outside.access;
    int64_t index = footprint->outside.offset / 4;
    index = index < -WINDOW ? -WINDOW : index > WINDOW ? WINDOW : index;
    if (accused && ((index >= 0 && index < elements) || !(accused->is_write ? writes : reads)[index]))
        return "the witness is false";
    if (out->writes_stay_inside && goes_outside(writes, elements))
        return "writes that are called safe are not";
    if (out->keeps_items_apart && log->is_shared)
        return "work-items that are called apart share an element";
    score->apart += out->keeps_items_apart && out->writes.count;
    if (footprint->stays_inside && (goes_outside(reads, elements) || goes_outside(writes, elements)))
        return "a launch that is called safe is not";
    score->faulty += goes_outside(reads, elements) || goes_outside(writes, elements);
    score->found += accused != NULL;
    score->safe += !goes_outside(writes, elements);
    score->proven += out->writes_stay_inside;
    const char *problem = compare_traffic(&out->reads, reads, elements);
    return problem ? problem : compare_traffic(&out->writes, writes, elements);
}

static void check_kernel(const struct runner *runner, const struct kernel_facts *facts, cl_int number,
                         const char *source, struct score *score)
{
    assert_non_null(facts->body);
    for (int i = 0; i < LAUNCHES; i++) {
        struct trial trial = {number,
                              (cl_int)below(44) - 3,
                              (cl_int)below(40),
                              1 + (cl_int)below(one_in(2) ? 48 : 400),
                              {1 + below(3), below(2)},
                              {4 + 4 * below(8), 1 + below(3)},
                              {4, 1}};
        trial.offset[0] *= one_in(3);
        struct log log = run(runner, &trial);
        struct footprint *footprint = predict(facts->body, &trial);
        const char *problem = compare(footprint, &log, trial.elements, score);
        free(footprint);
        if (problem)
            fail_msg("%s, with a = %d, b = %d, %d elements and %zux%zu work-items from (%zu, %zu):\n%.*s", problem,
                     trial.a, trial.b, trial.elements, trial.global[0], trial.global[1], trial.offset[0],
                     trial.offset[1], (int)(strstr(source, "\n}") - source), source);
    }
}

static void footprints_agree_with_the_driver(void **state)
{
    (void)state;
    struct text kernels = {0}, source = {0};
    size_t starts[KERNELS];
    random_start(setting("STRESS_SEED", 1));
    write_helpers(&kernels);
    for (unsigned i = 0; i < KERNELS; i++) {
        starts[i] = kernels.length;
        write_random_kernel(&kernels, i);
    }
    text_printf(&source, "%s%s", analysed, kernels.bytes);
    struct text reply = reply_of_frontend(source.bytes);
    struct arena arena = {0};
    bool failed = false;
    struct unit_facts facts = read_facts(wire_find(wire_of(reply.bytes, reply.length, &failed), "facts"), &arena);
    assert_false(failed);
    assert_int_equal(facts.kernel_count, KERNELS);

    struct runner runner = open_runner(kernels.bytes);
    struct score score = {0};
    for (cl_int i = 0; i < KERNELS; i++)
        check_kernel(&runner, &facts.kernels[i], i, kernels.bytes + starts[i], &score);
    print_message("accused %u of %u launches that go outside; proved %u of %u whose writes do not; %u unshared\n",
                  score.found, score.faulty, score.proven, score.safe, score.apart);
    /* An analysis that understood nothing would be right, too. */
    assert_true(score.faulty && 3 * score.found > 2 * score.faulty && 3 * score.proven > 2 * score.safe);
    assert_true(score.apart);
    close_runner(&runner);
    arena_free(&arena);
    text_free(&reply);
    text_free(&source);
    text_free(&kernels);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(footprints_agree_with_the_driver)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
