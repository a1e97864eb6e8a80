/* Opens, locks and closes the file of a trace or a timeline. */
#include "trace/shared_file.h"

#include "base/lock.h"
#include "report/config/log_path.h"
#include "report/output/descriptor.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

/* Clear of the standard streams and of the numbers that programs count on. */
enum { FIRST_DESCRIPTOR = 48 };

static bool is_open(const struct shared_file *file)
{
    return file->identity && descriptor_identity(file->descriptor) == file->identity;
}

/* Returns whether the path differs from what it was, as it does at first and, with %p, after fork(). */
static bool update_path(struct shared_file *file)
{
    char expanded[PATH_MAX], path[PATH_MAX];
    const char *problem = log_path_expand(file->pattern, expanded);
    const char *folder = *expanded != '/' && file->folder ? file->folder : "";
    if (problem || snprintf(path, sizeof path, "%s%s%s", folder, *folder ? "/" : "", expanded) >= PATH_MAX)
        *path = '\0';
    bool differs = strcmp(path, file->path) != 0;
    memcpy(file->path, path, sizeof path);
    return differs;
}

static int open_out_of_the_way(const char *path)
{
    struct stat status;
    bool is_stream = stat(path, &status) == 0 && !S_ISREG(status.st_mode);
    int low = open(path, (is_stream ? O_WRONLY : O_RDWR) | O_APPEND | O_CREAT | O_CLOEXEC | O_NOCTTY, 0666);
    int high = low < 0 ? -1 : fcntl(low, F_DUPFD_CLOEXEC, FIRST_DESCRIPTOR);
    if (high < 0)
        return low;
    close(low);
    return high;
}

/* On a file system without locks nobody is first or last, so an empty file is begun and none is finished. */
static bool take_part(const struct shared_file *file, bool may_start_afresh)
{
    int descriptor = file->descriptor;
    if (may_start_afresh && flock(descriptor, LOCK_EX | LOCK_NB) == 0) {
        if (ftruncate(descriptor, 0) != 0)
            return false;
    } else {
        while (flock(descriptor, LOCK_SH) != 0 && errno == EINTR)
            continue;
    }
    bool is_begun = !file->begin || file->begin(descriptor);
    int error = errno;
    flock(descriptor, LOCK_SH);
    errno = error;
    return is_begun;
}

int shared_file_descriptor(struct shared_file *file)
{
    bool was_open = is_open(file);
    if (was_open && file->generation == process_generation)
        return file->descriptor;
    /* The child of a fork() needs a lock of its own, and takes it before it lets go of its parent's. */
    int inherited = was_open ? file->descriptor : -1;
    bool is_new_path = update_path(file);
    struct stat status;
    file->descriptor = open_out_of_the_way(file->path);
    file->identity = descriptor_identity(file->descriptor);
    file->generation = process_generation;
    file->is_regular = file->descriptor >= 0 && fstat(file->descriptor, &status) == 0 && S_ISREG(status.st_mode);
    bool is_ready = file->descriptor >= 0 && (!file->is_regular || take_part(file, is_new_path));
    int error = errno;
    if (inherited >= 0)
        close(inherited);
    errno = error;
    return is_ready ? file->descriptor : -1;
}

void shared_file_leave(struct shared_file *file, void (*finish)(int descriptor))
{
    if (file->generation != process_generation || !is_open(file))
        return;
    /* Letting go comes first, so that of two that leave together at least one finds itself alone. */
    flock(file->descriptor, LOCK_UN);
    if (file->is_regular && flock(file->descriptor, LOCK_EX | LOCK_NB) == 0) {
        finish(file->descriptor);
        flock(file->descriptor, LOCK_UN);
    }
    close(file->descriptor);
    file->identity = 0;
}
