/* Creates the crash record, announces it to `focal run`, and adds descriptions to it. */
#include "report/record/record.h"

#include "base/lock.h"
#include "base/own_stack.h"
#include "base/thread.h"
#include "report/config/log_path.h"
#include "report/output/output.h"
#include "report/output/supervisor.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <unistd.h>

_Atomic(struct crash_record *) crash_record;
_Atomic(const void *) described_addresses[1 << DESCRIBED_BITS];

static struct sleeping_lock lock;
static bool was_tried;
static char record_path[PATH_MAX];
static atomic_size_t described_count;

/* The mapping is not inherited. */
static void start_afresh(void)
{
    if (described_count)
        memset(described_addresses, 0, sizeof described_addresses);
    crash_record = NULL;
    described_count = 0;
    was_tried = false;
}

__attribute__((constructor)) static void watch_for_fork(void)
{
    pthread_atfork(NULL, NULL, start_afresh);
}

/* All of the space is taken at once, since a store to a hole raises SIGBUS on a full disk. */
static struct crash_record *map_file(int file)
{
    struct crash_record *record;
    struct rlimit limit;
    if (getrlimit(RLIMIT_FSIZE, &limit) != 0 || limit.rlim_cur < sizeof *record ||
        posix_fallocate(file, 0, sizeof *record) != 0 || flock(file, LOCK_EX | LOCK_NB) != 0)
        return NULL;
    record = mmap(NULL, sizeof *record, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (record == MAP_FAILED)
        return NULL;
    madvise(record, sizeof *record, MADV_RANDOM);   /* reading ahead would only fill pages with zeros */
    madvise(record, sizeof *record, MADV_DONTFORK); /* or a child would keep the lock */
    return record;
}

static void expand_path(const char *pattern, char absolute[PATH_MAX])
{
    char path[PATH_MAX];
    if (!pattern || strcmp(pattern, "stderr") == 0 || log_path_expand(pattern, path))
        return;
    const char *folder = *path == '/' ? "" : output_style().folder;
    if (snprintf(absolute, PATH_MAX, "%s%s%s", folder, *folder ? "/" : "", path) >= PATH_MAX)
        *absolute = '\0';
}

/* Only a parent learns how a process ended, unless one has a pidfd. Kernels before 6.15 do not tell even then. */
static void send_pidfd(const char *folder_path, char *record_name)
{
    int folder = open(folder_path, O_PATH | O_CLOEXEC);
    int pidfd = (int)syscall(SYS_pidfd_open, getpid(), 0);
    int channel = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);

    struct sockaddr_un address = {.sun_family = AF_UNIX}; /* too short for the folder's own path */
    snprintf(address.sun_path, sizeof address.sun_path, "/proc/self/fd/%d/" EXIT_SOCKET, folder);
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof pidfd)] = "";
    struct msghdr message = {.msg_name = &address,
                             .msg_namelen = sizeof address,
                             .msg_iov = &(struct iovec){record_name, strlen(record_name)},
                             .msg_iovlen = 1,
                             .msg_control = control,
                             .msg_controllen = sizeof control};
    struct cmsghdr *rights = CMSG_FIRSTHDR(&message);
    *rights = (struct cmsghdr){.cmsg_len = CMSG_LEN(sizeof pidfd), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
    memcpy(CMSG_DATA(rights), &pidfd, sizeof pidfd);
    sendmsg(channel, &message, MSG_NOSIGNAL);
    close(channel);
    close(pidfd);
    close(folder);
}

static void create_record(void *unused)
{
    (void)unused;
    const char *log = supervisor_log(), *log_name = strrchr(log, '/');
    int folder_length = log_name ? (int)(log_name - log) : 0;
    snprintf(record_path, sizeof record_path, "%.*s/" RECORD_PREFIX "XXXXXX", folder_length, log);
    int file = log_name ? mkostemp(record_path, O_CLOEXEC) : -1;
    if (file < 0)
        return;
    struct crash_record *record = map_file(file);
    close(file);
    if (!record) {
        unlink(record_path);
        return;
    }
    struct process process = process_identify();
    record->pid = (int)process.pid;
    record->created = monotonic_milliseconds();
    record->rank = process.rank;
    snprintf(record->program, sizeof record->program, "%s", program_invocation_short_name);
    expand_path(options.json_path, record->json_path);
    expand_path(options.log_path, record->log_path);
    record->state = RECORD_RUNNING;

    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%.*s", folder_length, log);
    send_pidfd(folder, record_path + folder_length + 1);
    crash_record = record;
}

struct crash_record *record_open(void)
{
    if (crash_record || !supervisor_log())
        return crash_record;
    sleeping_lock_acquire(&lock, LOCK_RANK_OUTPUT);
    if (!was_tried)
        run_on_own_stack(create_record, NULL);
    was_tried = true;
    sleeping_lock_release(&lock);
    return crash_record;
}

void record_close(enum record_state state)
{
    if (!crash_record)
        return;
    crash_record->state = (int)state;
    if (state == RECORD_EXITED)
        unlink(record_path);
}

/* Where `address` is in the set, or else belongs. */
static _Atomic(const void *) *place_in_set(const void *address)
{
    size_t index = hash_word((uintptr_t)address) >> (64 - DESCRIBED_BITS);
    for (const void *found; (found = LOAD(described_addresses[index])) && found != address;)
        index = (index + 1) % LENGTH(described_addresses);
    return &described_addresses[index];
}

/* Call sites may take only three quarters of the room, so that names still fit after them. */
static bool has_room(enum description_kind kind, size_t size)
{
    size_t eighths = kind == DESCRIBES_STRING ? 7 : 6;
    return LOAD(described_count) < LENGTH(described_addresses) / 8 * eighths &&
           LOAD(crash_record->description_words) + description_words(size) <= RECORD_DESCRIPTION_WORDS / 8 * eighths;
}

bool record_wants(const void *address, enum description_kind kind)
{
    return address && crash_record && has_room(kind, RECORD_SITE_DEPTH * sizeof(uint64_t)) &&
           LOAD(*place_in_set(address)) != address;
}

void record_describe(const void *address, enum description_kind kind, const void *bytes, size_t size)
{
    sleeping_lock_acquire(&lock, LOCK_RANK_OUTPUT);
    if (record_wants(address, kind) && has_room(kind, size)) {
        struct description head = {(uintptr_t)address, kind, (uint32_t)size};
        char *end = (char *)&crash_record->descriptions[crash_record->description_words];
        memcpy(mempcpy(end, &head, sizeof head), bytes, size);
        crash_record->description_words += description_words(size);
        described_count++;
        STORE(*place_in_set(address), address);
    }
    sleeping_lock_release(&lock);
}
