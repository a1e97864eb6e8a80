/* Opens, reopens and appends to one log. */
#include "report/output/log_file.h"

#include "report/config/log_path.h"
#include "report/output/descriptor.h"
#include "report/report.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Clear of the standard streams and of the numbers that programs count on, yet within the kernel's first table. */
enum { FIRST_DESCRIPTOR = 48 };

static bool find_path(const struct log_file *log, char path[PATH_MAX])
{
    size_t start = 0;
    if (*log->pattern != '/' && log->folder)
        start = strlen(log->folder) + 1;
    if (log->is_borrowed)
        snprintf(path, PATH_MAX, "%s", log->pattern);
    else if (log_path_expand(log->pattern, path) || start + strlen(path) >= PATH_MAX)
        return false;
    if (start && *path != '/') {
        memmove(path + start, path, strlen(path) + 1);
        memcpy(path, log->folder, start - 1);
        path[start - 1] = '/';
    }
    return true;
}

static int open_out_of_the_way(const struct log_file *log)
{
    char path[PATH_MAX];
    errno = ENAMETOOLONG;
    int flags = O_WRONLY | O_APPEND | O_CLOEXEC | O_NOCTTY | O_NONBLOCK | (log->is_borrowed ? 0 : O_CREAT);
    int low = find_path(log, path) ? open(path, flags, 0666) : -1;
    if (low < 0)
        return -1;
    int high = fcntl(low, F_DUPFD_CLOEXEC, FIRST_DESCRIPTOR);
    if (high < 0)
        high = fcntl(low, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    if (high < 0 && low > STDERR_FILENO)
        return low;
    close(low);
    return high;
}

static bool is_still_open(struct log_file *log)
{
    return log->identity && descriptor_identity(log->descriptor) == log->identity;
}

static bool make_ready(struct log_file *log)
{
    bool is_open = is_still_open(log);
    bool may_have_new_name = log->generation != process_generation && strchr(log->pattern, '%');
    if (is_open && !may_have_new_name)
        return true;
    log->identity = 0;
    if (is_open)
        close(log->descriptor);
    log->descriptor = open_out_of_the_way(log);
    if (log->descriptor < 0)
        return false;
    log->generation = process_generation;
    log->identity = descriptor_identity(log->descriptor);
    return true;
}

/* On a full disk a file can still grow by a hole, which its reader takes for a torn line. Else it would look whole. */
static void mark_as_torn(struct log_file *log)
{
    struct stat status;
    if (is_still_open(log) && fstat(log->descriptor, &status) == 0 && S_ISREG(status.st_mode))
        (void)!ftruncate(log->descriptor, status.st_size + 1);
}

bool log_file_append(struct log_file *log, const char *bytes, size_t length)
{
    if (!log->pattern)
        return false;
    sleeping_lock_acquire(&log->lock, LOCK_RANK_OUTPUT);
    bool had_failed = log->failed;
    bool written = !had_failed && make_ready(log) && descriptor_write(log->descriptor, bytes, length);
    int error = errno;
    log->failed = !written;
    if (!written && !had_failed && log->loss && (error == ENOSPC || error == EDQUOT))
        mark_as_torn(log);
    sleeping_lock_release(&log->lock);
    if (!written && !had_failed && !(log->is_borrowed && error == ENOENT))
        report_notice("cannot write to '%s': %s; this log is now off", log->pattern, strerror(error));
    /* A run's log that was never there is that of a run which has ended. */
    if (!written && length && log->loss && !(log->is_borrowed && !log->generation))
        report_loss(log->loss);
    return written;
}

void log_file_append_if_open(struct log_file *log, const char *bytes, size_t length)
{
    if (is_still_open(log))
        descriptor_write(log->descriptor, bytes, length);
}
