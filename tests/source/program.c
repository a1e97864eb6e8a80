/* Takes its steps from the command line, for test_source.py. Any error that a step does not expect ends it. */
#include <CL/cl.h>
#include <dirent.h>
#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#define REQUIRE(condition) ((condition) ? (void)0 : give_up(#condition))

enum { THREADS = 4 };

static cl_device_id device;
static cl_context context;
static cl_program program;
static volatile sig_atomic_t child_signals;
static int descriptors_before;

static _Noreturn void give_up(const char *condition)
{
    fprintf(stderr, "not true: %s\n", condition);
    exit(3);
}

static char *read_file(const char *path, size_t *size)
{
    FILE *file = fopen(path, "rbe");
    REQUIRE(file && fseek(file, 0, SEEK_END) == 0);
    *size = (size_t)ftell(file);
    char *bytes = calloc(*size + 1, 1);
    REQUIRE(bytes && fseek(file, 0, SEEK_SET) == 0 && fread(bytes, 1, *size, file) == *size && fclose(file) == 0);
    return bytes;
}

static cl_program from_source(const char *path)
{
    char *source = read_file(path, &(size_t){0});
    cl_program made = clCreateProgramWithSource(context, 1, (const char **)&source, NULL, NULL);
    free(source);
    return made;
}

static void replace_program(cl_program next)
{
    if (program)
        clReleaseProgram(program);
    program = next;
}

/* The one parameter of the kernel k gets a size that no type has, so that the finding tells what the layer knows. */
static void set_wrongly(cl_program built)
{
    static const char zeros[3 * 37];
    cl_kernel kernel = clCreateKernel(built, "k", NULL);
    REQUIRE(kernel);
    clSetKernelArg(kernel, 0, sizeof zeros, zeros);
    clReleaseKernel(kernel);
}

static void step_set(char **words)
{
    (void)words;
    set_wrongly(program);
}

static void step_build(char **words)
{
    replace_program(from_source(words[0]));
    REQUIRE(clBuildProgram(program, 1, &device, words[1], NULL, NULL) == CL_SUCCESS);
}

static void CL_CALLBACK ignore(cl_program built, void *data)
{
    (void)built;
    (void)data;
}

static void step_build_with_callback(char **words)
{
    replace_program(from_source(words[0]));
    REQUIRE(clBuildProgram(program, 1, &device, "", ignore, NULL) == CL_SUCCESS);
}

/* The source, the name of an embedded header, and the file that has its text. */
static void step_compile(char **words)
{
    cl_program header = from_source(words[2]);
    replace_program(from_source(words[0]));
    REQUIRE(clCompileProgram(program, 1, &device, "", 1, &header, (const char **)&words[1], NULL, NULL) == CL_SUCCESS);
    clReleaseProgram(header);
}

static void step_link(char **words)
{
    (void)words;
    replace_program(clLinkProgram(context, 1, &device, "", 1, &program, NULL, NULL, NULL));
}

static void step_save(char **words)
{
    size_t size = 0;
    REQUIRE(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL) == CL_SUCCESS);
    char *binary = malloc(size);
    REQUIRE(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL) == CL_SUCCESS);
    FILE *file = fopen(words[0], "wbe");
    REQUIRE(file && fwrite(binary, 1, size, file) == size && fclose(file) == 0);
    free(binary);
}

static void step_load(char **words)
{
    size_t size;
    char *binary = read_file(words[0], &size);
    replace_program(clCreateProgramWithBinary(context, 1, &device, &size, (const unsigned char **)&binary, NULL, NULL));
    free(binary);
}

static void step_finish_binary(char **words)
{
    (void)words;
    REQUIRE(clBuildProgram(program, 1, &device, "", NULL, NULL) == CL_SUCCESS);
}

static void step_rename(char **words)
{
    REQUIRE(rename(words[0], words[1]) == 0);
}

static void step_enter(char **words)
{
    REQUIRE(chdir(words[0]) == 0);
}

static void *build_and_set(void *path)
{
    cl_program own = from_source(path);
    REQUIRE(clBuildProgram(own, 1, &device, "", NULL, NULL) == CL_SUCCESS);
    set_wrongly(own);
    clReleaseProgram(own);
    return NULL;
}

static void step_threads(char **words)
{
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        REQUIRE(pthread_create(&threads[i], NULL, build_and_set, words[0]) == 0);
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
}

static void step_in_child(char **words)
{
    int status;
    pid_t child = fork();
    if (!child) {
        context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
        build_and_set(words[0]);
        _exit(0);
    }
    REQUIRE(waitpid(child, &status, 0) == child && status == 0);
}

static int count_descriptors(void)
{
    int count = 0;
    DIR *folder = opendir("/proc/self/fd");
    REQUIRE(folder);
    while (readdir(folder))
        count++;
    closedir(folder);
    return count;
}

static void count_signal(int signal)
{
    (void)signal;
    child_signals++;
}

/* The hardest application: it adopts orphans, has no standard input, and has more address space than could be copied.
 */
static void step_watch(char **words)
{
    (void)words;
    REQUIRE(signal(SIGCHLD, count_signal) != SIG_ERR && prctl(PR_SET_CHILD_SUBREAPER, 1) == 0);
    REQUIRE(dup2(STDERR_FILENO, 50) == 50 && close(STDIN_FILENO) == 0);
    for (int i = 0; i < 256; i++)
        (void)mmap(NULL, (size_t)1 << 30, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    descriptors_before = count_descriptors();
}

static void step_saw_nothing(char **words)
{
    (void)words;
    REQUIRE(child_signals == 0);
    REQUIRE(waitpid(-1, NULL, WNOHANG | __WALL) < 0 && errno == ECHILD);
    REQUIRE(count_descriptors() == descriptors_before);
}

static void step_ignore_children(char **words)
{
    (void)words;
    REQUIRE(signal(SIGCHLD, SIG_IGN) != SIG_ERR);
}

static void step_limit_files(char **words)
{
    rlim_t bytes = strtoul(words[0], NULL, 10);
    REQUIRE(setrlimit(RLIMIT_FSIZE, &(struct rlimit){bytes, bytes}) == 0);
}

static const struct step {
    const char *name;
    int operands;
    void (*run)(char **words);
} steps[] = {
    {"set", 0, step_set},
    {"build", 2, step_build},
    {"build-with-callback", 1, step_build_with_callback},
    {"compile", 3, step_compile},
    {"link", 0, step_link},
    {"save", 1, step_save},
    {"load", 1, step_load},
    {"finish-binary", 0, step_finish_binary},
    {"rename", 2, step_rename},
    {"enter", 1, step_enter},
    {"threads", 1, step_threads},
    {"in-child", 1, step_in_child},
    {"watch", 0, step_watch},
    {"saw-nothing", 0, step_saw_nothing},
    {"ignore-children", 0, step_ignore_children},
    {"limit-files", 1, step_limit_files},
    {NULL, 0, NULL},
};

int main(int count, char **words)
{
    cl_platform_id platform;
    REQUIRE(clGetPlatformIDs(1, &platform, NULL) == CL_SUCCESS);
    REQUIRE(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL) == CL_SUCCESS);
    context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    for (int i = 1; i < count;) {
        const struct step *step = steps;
        while (step->name && strcmp(step->name, words[i]) != 0)
            step++;
        REQUIRE(step->name && i + step->operands < count);
        step->run(&words[i + 1]);
        i += 1 + step->operands;
    }
    replace_program(NULL);
    clReleaseContext(context);
    return 0;
}
