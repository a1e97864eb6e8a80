#include "report/output/process.h"

#include "base/macros.h"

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

struct process process_identify(void)
{
    static char host[HOST_NAME_MAX + 1];
    static struct process known;
    if (!known.host) {
        gethostname(host, sizeof host - 1);
        known = (struct process){.host = host, .rank = find_rank()};
    }
    return (struct process){getpid(), known.host, known.rank};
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
