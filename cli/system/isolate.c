/* Runs work in a child process, and brings its result back as JSON. */
#include "system/isolate.h"

#include "json.h"
#include "message.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { TIME_LIMIT_SECONDS = 120 };

json_t *problem_object(const char *format, ...)
{
    struct text text = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&text, format, arguments);
    va_end(arguments);
    json_t *object = json_pack("{so}", "problem", plain_json_string(text_string(&text)));
    text_free(&text);
    return checked(object);
}

static _Noreturn void work_in_child(json_t *(*work)(const void *), const void *argument, int result)
{
    int nowhere = open("/dev/null", O_WRONLY);
    dup2(nowhere, STDOUT_FILENO);
    dup2(nowhere, STDERR_FILENO);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    alarm(TIME_LIMIT_SECONDS);
    _exit(json_dumpfd(work(argument), result, JSON_COMPACT) == 0 ? EXIT_SUCCESS : EXIT_FAILURE);
}

static json_t *describe_end(int status)
{
    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGALRM)
        return problem_object("it gave no answer in %d seconds", TIME_LIMIT_SECONDS);
    if (WIFSIGNALED(status))
        return problem_object("it crashed: %s", strsignal(WTERMSIG(status)));
    return problem_object("it ended the process with status %d", WEXITSTATUS(status));
}

json_t *isolate(json_t *(*work)(const void *), const void *argument)
{
    fflush(stdout);
    int result = memfd_create("focal", MFD_CLOEXEC);
    pid_t child = result < 0 ? -1 : fork();
    if (child < 0)
        fail(EXIT_FAILURE, "cannot start a process: %s", strerror(errno));
    if (child == 0)
        work_in_child(work, argument, result);
    int status = 0;
    waitpid(child, &status, 0);
    FILE *stream = checked(fdopen(result, "r"));
    rewind(stream);
    json_t *object = json_loadf(stream, 0, NULL);
    fclose(stream);
    return object ? object : describe_end(status);
}
