/* Sends lines of JSON to the `focal run` commands above this process. */
#include "report/output/supervisor.h"

#include "base/allocate.h"
#include "report/output/descriptor.h"
#include "report/output/log_file.h"
#include "report/record/loss.h"

#include <string.h>
#include <unistd.h>

static struct log_file logs[MAX_NESTED_RUNS];
static uint64_t stderr_identity;

/* ocl-icd 2.3.1 cuts OPENCL_LAYERS at each colon in place, so children would inherit only the first layer. */
static void mend_layer_list(void)
{
    const char *whole = secure_getenv(RUN_LAYERS_VARIABLE);
    const char *cut = getenv("OPENCL_LAYERS");
    if (whole && cut && strncmp(whole, cut, strlen(cut)) == 0 && whole[strlen(cut)] == ':')
        setenv("OPENCL_LAYERS", whole, true);
}

void supervisor_connect(void)
{
    const char *list = secure_getenv(RUN_LOGS_VARIABLE);
    char *paths = list && *list ? duplicate(list, strlen(list) + 1) : NULL;
    for (size_t i = 0; paths && i < LENGTH(logs); i++) {
        logs[i] = (struct log_file){.pattern = strsep(&paths, ":"),
                                    .loss = "a process could not write to the log of `focal run`; it may have dropped "
                                            "its privileges or run out of descriptors, or the temporary folder is full",
                                    .is_borrowed = true};
        loss_connect(logs[i].pattern);
    }

    const char *identity = secure_getenv(RUN_STDERR_VARIABLE);
    stderr_identity = identity ? strtoull(identity, NULL, 10) : 0;
    mend_layer_list();
}

const char *supervisor_log(void)
{
    return logs[0].pattern;
}

bool supervisor_send(const char *line, size_t length)
{
    bool sent = false;
    for (size_t i = 0; i < LENGTH(logs); i++)
        sent |= log_file_append(&logs[i], line, length);
    return sent;
}

bool supervisor_shares_stderr(void)
{
    return descriptor_identity(STDERR_FILENO) == stderr_identity;
}
