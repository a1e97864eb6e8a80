/* Makes findings without OpenCL, in surroundings that its arguments set up one by one. test_output.py drives it. */
#include "base/intern.h"
#include "call/finding.h"
#include "report/report.h"
#include "report/unchecked.h"

#include <errno.h>
#include <fcntl.h>
#include <locale.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { THREADS = 24, DESCRIPTORS = 64, MAX_SITES = 256, NOBODY = 65534 };

struct site {
    size_t depth;
    struct location frames[MAX_STACK_DEPTH];
};

#define FRAME(file, line, function, module, offset)       \
    {                                                     \
        file, line, function, module, offset, 0, 0, false \
    }

/* The "stack" step adds to these. */
static size_t site_count = 3;
// clang-format off
static struct site sites[MAX_SITES] = {
    {2, {FRAME(__FILE__, __LINE__, "first", "reporter", 16), /* the shown line */
         FRAME(__FILE__, 1, "main", "reporter", 32)}},
    {2, {FRAME(__FILE__, __LINE__ - 2, "first", "reporter", 16), FRAME(__FILE__, 2, "other_caller", "reporter", 48)}},
    {2, {FRAME(NULL, 0, "stripped", "libold.so", 4711), FRAME(NULL, 0, NULL, "reporter", 64)}},
};
// clang-format on

const struct site *site_capture(const struct caller *caller)
{
    return &sites[caller->frame];
}

size_t site_resolve(const struct site *site, struct location *frames, size_t capacity)
{
    size_t count = capacity < site->depth ? capacity : site->depth;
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
    find(0, intern(kernel), kernel);
}

/* Takes frames such as "inner:3,outer:8", which are functions and lines of app.c. */
static void find_with_stack(const char *frames)
{
    struct site *site = &sites[site_count];
    char *copy = strdup(frames), *rest = copy;
    while (rest && site->depth < MAX_STACK_DEPTH) {
        const char *function = intern(strsep(&rest, ":"));
        unsigned line = (unsigned)number(strsep(&rest, ","));
        site->frames[site->depth++] = (struct location)FRAME("app.c", line, function, "app", line);
    }
    free(copy);
    find(site_count++, NULL, "it overlaps");
}

static void find_in_argument(const char *index)
{
    struct call call = {.api = "clTest"};
    REPORT_OPENED(finding_open_for_argument(&call, RULE_ARG_SIZE, "k", (unsigned)number(index)), "argument %s", index);
}

/* The kernel is launched from a new site each time. What stands between < and > in the line is underlined. */
static void find_in_kernel_source(const char *line)
{
    static size_t launches;
    const char *start = strchr(line, '<');
    struct code_place place = {{.file = getenv("KERNEL_FILE"),
                                .line = 14,
                                .function = "blur",
                                .column = (unsigned)(start - line + 1),
                                .length = (unsigned)(strchr(start, '>') - start + 1)},
                               line};
    struct origin launch = {"clTest", &sites[launches++ % 2], "blur"};
    struct finding *finding = finding_open_in_kernel(&launch, RULE_MEMORY_OVERFLOW, &place, 0);
    finding_message(finding, "it strays");
    finding_work_item(finding, (uint64_t[]){999, 1, 0});
    finding_related_code(finding, &(struct code_place){{.line = 3, .column = 5, .length = 2}, "int in;\nmore"},
                         "declared");
    finding_close(finding);
}

static void leave_objects(const char *count)
{
    for (long i = 0; i < number(count); i++) {
        struct finding *finding = finding_open_at(&(struct origin){.site = sites}, RULE_LEAK_OBJECT, (uint64_t)i);
        finding_message(finding, "object %ld was never released", i);
        finding_leftover(finding, "object %ld", i);
        finding_close(finding);
    }
}

static void leave_unchecked(const char *subject)
{
    report_unchecked("kernels", "they come from IL", *subject ? subject : NULL);
}

static void end_with(const char *status)
{
    report_finish((int)number(status));
    exit((int)number(status));
}

static void end_abruptly(const char *status)
{
    _exit((int)number(status));
}

static void drop_privileges(const char *unused)
{
    (void)unused;
    if (setuid(NOBODY) != 0)
        abort();
}

static void limit_descriptors(const char *count)
{
    setrlimit(RLIMIT_NOFILE, &(struct rlimit){(rlim_t)number(count), (rlim_t)number(count)});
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
    report_finish(EXIT_SUCCESS);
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
    {"stack", find_with_stack},
    {"argument", find_in_argument},
    {"code", find_in_kernel_source},
    {"leftovers", leave_objects},
    {"unchecked", leave_unchecked},
    {"exit", end_with},
    {"_exit", end_abruptly},
    {"nobody", drop_privileges},
    {"descriptors", limit_descriptors},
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
    if (getenv("LOCPATH") && !setlocale(LC_ALL, ""))
        abort();
    if (getenv("START_AS_NOBODY"))
        drop_privileges(NULL);
    report_start();
    for (int i = 1; i + 1 < argc; i += 2) {
        size_t step = 0;
        while (strcmp(argv[i], steps[step].name) != 0) {
            if (++step == LENGTH(steps))
                abort();
        }
        steps[step].take(argv[i + 1]);
    }
    report_finish(EXIT_SUCCESS);
    if (allocations_left >= 0)
        puts("no allocation failed");
    return EXIT_SUCCESS;
}
