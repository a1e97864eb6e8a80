/* Makes findings without OpenCL, in surroundings that its arguments set up one by one. test_output.py drives it. */
#include "call/finding.h"
#include "report/report.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { THREADS = 24, DESCRIPTORS = 64 };

struct site {
    struct location frames[2];
};

static const struct site sites[] = {
    {{{__FILE__, __LINE__, "first", "reporter", 16}, {__FILE__, 1, "main", "reporter", 32}}}, /* the shown line */
    {{{__FILE__, __LINE__ - 1, "first", "reporter", 16}, {__FILE__, 2, "other_caller", "reporter", 48}}},
    {{{NULL, 0, "stripped", "libold.so", 4711}, {NULL, 0, NULL, "reporter", 64}}},
};

const struct site *site_capture(const struct caller *caller)
{
    return &sites[caller->frame];
}

size_t site_resolve(const struct site *site, struct location *frames, size_t capacity)
{
    size_t count = capacity < LENGTH(site->frames) ? capacity : LENGTH(site->frames);
    memcpy(frames, site->frames, count * sizeof *frames);
    return count;
}

/* The linker sends the layer's allocations through these. */
static long allocations_left = -1;
void *__real_calloc(size_t count, size_t size);
void *__real_reallocarray(void *array, size_t count, size_t size);

static bool must_fail(void)
{
    return allocations_left >= 0 && allocations_left-- == 0;
}

void *__wrap_calloc(size_t count, size_t size)
{
    return must_fail() ? NULL : __real_calloc(count, size);
}

void *__wrap_reallocarray(void *array, size_t count, size_t size)
{
    return must_fail() ? NULL : __real_reallocarray(array, count, size);
}

static long number(const char *value)
{
    return strtol(value, NULL, 10);
}

static void find(uintptr_t site, const char *kernel, const char *message)
{
    struct call call = {.api = "clTest", .caller = {.frame = site}};
    errno = EDOM;
    struct finding *finding = finding_open_for_kernel(&call, RULE_RANGE_OVERLAP, kernel);
    finding_message(finding, "%s", message);
    finding_related(finding, &sites[2], "made here");
    finding_related(finding, NULL, "at no known site");
    finding_note(finding, "log:\n%s", message);
    finding_help(finding, "mend it");
    finding_close(finding);
    if (errno != EDOM || !call.explained)
        abort();
}

static void find_message(const char *message)
{
    find(0, NULL, message);
}

static void find_at_site(const char *site)
{
    find((uintptr_t)number(site), NULL, "it overlaps");
}

static void find_in_kernel(const char *kernel)
{
    find(0, kernel, kernel);
}

static void find_variants(const char *count)
{
    for (long i = 0; i < number(count); i++) {
        struct finding *finding = finding_open_at(&(struct origin){.site = &sites[2]}, RULE_RANGE_OVERLAP, (uint64_t)i);
        finding_message(finding, "variant %ld", i);
        finding_close(finding);
    }
}

static void *repeat(void *count)
{
    for (long i = number(count); i > 0; i--)
        find_at_site("0");
    return NULL;
}

static void repeat_in_threads(const char *count)
{
    pthread_t threads[THREADS];
    for (size_t i = 0; i < THREADS; i++)
        pthread_create(&threads[i], NULL, repeat, (void *)count);
    for (size_t i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
}

/* The children go on with the remaining steps; the parent waits for them, and ends. */
static void fork_children(const char *count)
{
    for (long i = 0; i < number(count); i++) {
        if (fork() == 0)
            return;
    }
    int status = 0;
    while (!status && wait(&status) > 0)
        continue;
    report_finish();
    exit(status != 0);
}

/* Every low number, the standard streams included, becomes the program's own file. */
static void reuse_descriptors(const char *path)
{
    int file = open(path, O_WRONLY | O_CREAT | O_APPEND, 0600);
    for (int i = 0; i < DESCRIPTORS; i++)
        dup2(file, i);
}

static void close_descriptors(const char *first)
{
    for (int i = (int)number(first); i < DESCRIPTORS; i++)
        close(i);
}

static void change_folder(const char *path)
{
    if (chdir(path) != 0)
        abort();
}

static void limit_file_size(const char *bytes)
{
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){(rlim_t)number(bytes), (rlim_t)number(bytes)});
}

static void leave_unguarded(const char *count)
{
    for (long i = 0; i < number(count); i++)
        report_count_unguarded();
}

static void print_if_secure(const char *text)
{
    if (getauxval(AT_SECURE))
        puts(text);
}

static const struct {
    const char *name;
    void (*take)(const char *value);
} steps[] = {
    {"message", find_message},
    {"site", find_at_site},
    {"kernel", find_in_kernel},
    {"variants", find_variants},
    {"threads", repeat_in_threads},
    {"fork", fork_children},
    {"reuse", reuse_descriptors},
    {"close", close_descriptors},
    {"chdir", change_folder},
    {"limit", limit_file_size},
    {"unguarded", leave_unguarded},
    {"secure", print_if_secure},
    {"stripped", report_missing_debug_information},
};

int main(int argc, char **argv)
{
    const char *failing = getenv("FAILING_ALLOCATION");
    allocations_left = failing ? number(failing) : -1;
    report_start();
    for (int i = 1; i + 1 < argc; i += 2) {
        size_t step = 0;
        while (strcmp(argv[i], steps[step].name) != 0) {
            if (++step == LENGTH(steps))
                abort();
        }
        steps[step].take(argv[i + 1]);
    }
    report_finish();
    if (allocations_left >= 0)
        puts("no allocation failed");
    return EXIT_SUCCESS;
}
