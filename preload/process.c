/* Interposes the functions that limit the process's memory, or let a library free blocks past the tracker. */
#include "process.h"

#include "quarantine.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/types.h>

#define NEXT(name) ((__typeof__(name) *)dlsym(RTLD_NEXT, #name))

static atomic_bool is_deeply_bound;

bool has_deeply_bound_library(void)
{
    return is_deeply_bound;
}

/* dlopen() searches the run path of its caller, so this must end in a jump. Compilers make one on these processors. */
#if defined(__x86_64__) || defined(__aarch64__)
EXPORTED __attribute__((no_profile_instrument_function)) void *dlopen(const char *file, int mode)
{
    if (mode & RTLD_DEEPBIND)
        is_deeply_bound = true;
    return NEXT(dlopen)(file, mode);
}
#endif

static int after_setting_limit(int result)
{
    int saved_errno = errno;
    quarantine_follow_limits();
    errno = saved_errno;
    return result;
}

/* These are called between fork() and exec(), where dlsym() could wait for ever. */
static struct {
    __typeof__(prlimit) *prlimit;
    __typeof__(prlimit64) *prlimit64;
} next;

__attribute__((constructor)) static void find_next_functions(void)
{
    next.prlimit = NEXT(prlimit);
    next.prlimit64 = NEXT(prlimit64);
}

EXPORTED int prlimit(pid_t pid, enum __rlimit_resource resource, const struct rlimit *new_limit,
                     struct rlimit *old_limit)
{
    if (!next.prlimit) /* in the constructor of a library that starts earlier */
        find_next_functions();
    return after_setting_limit(next.prlimit(pid, resource, new_limit, old_limit));
}

EXPORTED int prlimit64(pid_t pid, enum __rlimit_resource resource, const struct rlimit64 *new_limit,
                       struct rlimit64 *old_limit)
{
    if (!next.prlimit64)
        find_next_functions();
    return after_setting_limit(next.prlimit64(pid, resource, new_limit, old_limit));
}

EXPORTED int setrlimit(__rlimit_resource_t resource, const struct rlimit *rlimits)
{
    return prlimit(0, resource, rlimits, NULL);
}

EXPORTED int setrlimit64(__rlimit_resource_t resource, const struct rlimit64 *rlimits)
{
    return prlimit64(0, resource, rlimits, NULL);
}

/* Blocks that are held back would be locked too, and count against the limit for that. */
EXPORTED int mlockall(int flags)
{
    quarantine_shrink();
    return NEXT(mlockall)(flags);
}
