/* Receives the pidfds of a run's processes, and asks the kernel for their wait statuses. */
#include "run/exits.h"

#include "base/allocate.h"
#include "message.h"
#include "report/record/layout.h"

#include <fcntl.h>
#include <jansson.h>
#include <poll.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

struct watched_process {
    int pidfd;
    char record_name[32];
};

/* Linux 6.15's struct pidfd_info and PIDFD_GET_INFO, which older headers lack. */
struct process_info {
    uint64_t mask, cgroup;
    uint32_t pid, other_identities[10];
    int32_t wait_status;
};
#define GET_PROCESS_INFO _IOWR(0xff, 11, struct process_info)
enum { INFO_HAS_WAIT_STATUS = 1 << 3, STAT_FIELD_OF_WAIT_STATUS = 52 };

void exits_open(struct exits *exits, const char *folder)
{
    *exits = (struct exits){
        .folder = open(folder, O_PATH | O_CLOEXEC),
        .socket = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0),
        .statuses = checked(json_object()),
    };
    struct sockaddr_un address = {.sun_family = AF_UNIX}; /* too short for the folder's own path */
    snprintf(address.sun_path, sizeof address.sun_path, "/proc/self/fd/%d/" EXIT_SOCKET, exits->folder);
    if (exits->socket >= 0 && bind(exits->socket, (struct sockaddr *)&address, sizeof address) != 0) {
        close(exits->socket);
        exits->socket = -1;
    }
}

void exits_close(struct exits *exits)
{
    for (size_t i = 0; i < exits->running_count; i++)
        close(exits->running[i].pidfd);
    free(exits->running);
    json_decref(exits->statuses);
    close(exits->socket);
    close(exits->folder);
}

static bool receive_process(struct exits *exits)
{
    struct watched_process process = {0};
    _Alignas(struct cmsghdr) char control[CMSG_LEN(sizeof process.pidfd)];
    struct msghdr message = {.msg_iov = &(struct iovec){process.record_name, sizeof process.record_name - 1},
                             .msg_iovlen = 1,
                             .msg_control = control,
                             .msg_controllen = sizeof control};
    if (recvmsg(exits->socket, &message, MSG_CMSG_CLOEXEC) < 0)
        return false;
    const struct cmsghdr *rights = CMSG_FIRSTHDR(&message);
    if (rights && rights->cmsg_len == sizeof control) {
        memcpy(&process.pidfd, CMSG_DATA(rights), sizeof process.pidfd);
        exits->running = checked(reserve(exits->running, &exits->capacity, exits->running_count + 1, sizeof process));
        exits->running[exits->running_count++] = process;
    }
    return true;
}

/* The pidfd tells only once the process has been reaped, and mpirun leaves before it has reaped the ranks it kills. */
static bool ask_about_zombie(int pidfd, struct process_info *info)
{
    char *path = format_string("/proc/%u/stat", info->pid), line[2048] = "";
    FILE *file = poll(&(struct pollfd){pidfd, POLLIN, 0}, 1, 0) == 1 ? fopen(path, "re") : NULL;
    free(path);
    if (!file)
        return false;
    char *field = fread(line, 1, sizeof line - 1, file) ? strrchr(line, ')') : NULL; /* the end of the second */
    fclose(file);
    for (int number = 2; field && number < STAT_FIELD_OF_WAIT_STATUS; number++)
        field = strchr(field + 1, ' ');
    if (field)
        info->wait_status = (int32_t)strtol(field, NULL, 10);
    return field;
}

/* Returns whether there is more to learn about the process. */
static bool ask_about(struct exits *exits, const struct watched_process *process)
{
    struct process_info info = {.mask = INFO_HAS_WAIT_STATUS};
    if (ioctl(process->pidfd, GET_PROCESS_INFO, &info) != 0)
        return false;
    if (!(info.mask & INFO_HAS_WAIT_STATUS) && !ask_about_zombie(process->pidfd, &info))
        return true;
    /* Thousands of workers that end with _exit(0) would fill the disk with their records. */
    if (info.wait_status == 0 && !strchr(process->record_name, '/'))
        unlinkat(exits->folder, process->record_name, 0);
    else
        json_object_set_new(exits->statuses, process->record_name, json_integer(info.wait_status));
    return false;
}

void exits_update(struct exits *exits)
{
    while (receive_process(exits))
        continue;
    for (size_t i = exits->running_count; i-- > 0;) {
        if (!ask_about(exits, &exits->running[i])) {
            close(exits->running[i].pidfd);
            exits->running[i] = exits->running[--exits->running_count];
        }
    }
}

bool exits_is_running(const struct exits *exits, const char *record_name)
{
    for (size_t i = 0; i < exits->running_count; i++) {
        if (strcmp(exits->running[i].record_name, record_name) == 0)
            return true;
    }
    return false;
}

bool exits_find(const struct exits *exits, const char *record_name, int *wait_status)
{
    const json_t *status = json_object_get(exits->statuses, record_name);
    if (status)
        *wait_status = (int)json_integer_value(status);
    return status;
}
