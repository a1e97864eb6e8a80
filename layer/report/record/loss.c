/* The layer's end of the page on which lost findings are reported. */
#include "report/record/loss.h"

#include "report/output/supervisor.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static struct loss *pages[MAX_NESTED_RUNS];
static size_t page_count;

void loss_connect(const char *run_log)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s" LOSS_FILE_SUFFIX, run_log);
    int file = page_count < MAX_NESTED_RUNS ? open(path, O_RDWR | O_CLOEXEC) : -1;
    if (file < 0)
        return;
    struct loss *page = mmap(NULL, sizeof *page, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (page != MAP_FAILED)
        pages[page_count++] = page;
    close(file);
}

void loss_report(const char *reason)
{
    for (size_t i = 0; i < page_count; i++) {
        int nobody = 0;
        if (atomic_compare_exchange_strong(&pages[i]->pid, &nobody, getpid()))
            memcpy(pages[i]->reason, reason, strnlen(reason, sizeof pages[i]->reason - 1));
    }
}
