/* focal-frontend reads OpenCL C with libclang, in a process of its own so that LLVM stays out of the application. */
#include "by_hand.h"
#include "reply.h"

#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

/* The layer has a limit of its own. This one ends a clang whose parents have been killed. */
enum { MOST_CPU_SECONDS = 3600 };

static void lower_limit(unsigned resource, rlim_t most)
{
    struct rlimit limit;
    if (getrlimit(resource, &limit) == 0 && limit.rlim_cur > most) {
        limit.rlim_cur = most;
        setrlimit(resource, &limit);
    }
}

static int serve(void)
{
    lower_limit(RLIMIT_CORE, 0);
    lower_limit(RLIMIT_FSIZE, (rlim_t)FRONTEND_MOST_REPLY_MEGABYTES << 20);
    lower_limit(RLIMIT_CPU, MOST_CPU_SECONDS);
#if !defined __SANITIZE_ADDRESS__ && !defined __SANITIZE_THREAD__ /* whose shadow memory would count */
    lower_limit(RLIMIT_DATA, (rlim_t)FRONTEND_MOST_MEGABYTES << 20);
#endif
    struct text bytes = read_descriptor(STDIN_FILENO);
    struct request request = {0};
    bool failed = false;
    if (!read_request(wire_of(bytes.bytes, bytes.length, &failed), &request)) {
        fputs("the request is malformed\n", stderr);
        return 2;
    }
    struct text reply = reply_to(&request);
    return fwrite(reply.bytes, 1, reply.length, stdout) == reply.length && fflush(stdout) == 0 ? 0 : 2;
}

int main(int count, char **arguments)
{
    on_memory_running_out(exit_for_lack_of_memory);
    return count == 2 && strcmp(arguments[1], FRONTEND_SERVE) == 0 ? serve() : run_by_hand(arguments + 1);
}
