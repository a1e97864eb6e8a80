/* Finds out which process this is: its host, its MPI rank and its command line. */
#include "report/output/process.h"

#include "base/macros.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* MPI's own come first: under Slurm, all ranks that mpirun starts on one node may inherit one SLURM_PROCID. */
static const char *const rank_variables[] = {
    "OMPI_COMM_WORLD_RANK", "MV2_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK", "PALS_RANKID", "SLURM_PROCID",
};

static long find_rank(void)
{
    for (size_t i = 0; i < LENGTH(rank_variables); i++) {
        const char *value = getenv(rank_variables[i]);
        char *end = NULL;
        long rank = value ? strtol(value, &end, 10) : NO_RANK;
        if (rank >= 0 && end != value && !*end)
            return rank;
    }
    return NO_RANK;
}

/* Under a test runner, a user needs to know which test a finding came from. A long command line is cut. */
static const char *find_command(void)
{
    static char command[256];
    const char *run = secure_getenv(RUN_PID_VARIABLE);
    if (!run || strtol(run, NULL, 10) == getppid())
        return NULL;
    int file = open("/proc/self/cmdline", O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return program_invocation_name;
    size_t room = sizeof command - sizeof "...";
    ssize_t length = read(file, command, room);
    close(file);
    for (ssize_t i = 0; i + 1 < length; i++)
        command[i] = command[i] ? command[i] : ' ';
    if (length == (ssize_t)room)
        memcpy(command + room, "...", sizeof "...");
    return length > 0 ? command : program_invocation_name;
}

static _Atomic(const char *) test;

void process_set_test(const char *label)
{
    test = label;
}

struct process process_identify(void)
{
    static char host[HOST_NAME_MAX + 1];
    static struct process known;
    if (!known.host) {
        gethostname(host, sizeof host - 1);
        known = (struct process){.host = host, .rank = find_rank(), .command = find_command()};
    }
    return (struct process){getpid(), known.host, known.rank, known.command, test};
}

bool process_is_traced(void)
{
    static const char label[] = "\nTracerPid:";
    char status[1024] = "";
    int file = open("/proc/self/status", O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    const char *field = read(file, status, sizeof status - 1) > 0 ? strstr(status, label) : NULL;
    close(file);
    return field && strtol(field + strlen(label), NULL, 10) != 0;
}
