/* The request and the reply are files in memory, so that neither side ever waits for the other to read. */
#include "source/helper.h"

#include "report/config/options.h"
#include "source/files.h"
#include "source/protocol.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* So that a front end that always hangs does not hold up each of a thousand builds. */
enum { MOST_TIMEOUTS = 3 };

static const char cannot_start[] = "the front end could not be started";

static struct text beside_layer;
static const char *path = "";
static atomic_uint timeouts;

/* At once, since the layer may have been named relative to a working folder that is about to change. */
__attribute__((constructor)) static void find_helper(void)
{
    Dl_info layer;
    char *layer_path = dladdr(&path, &layer) ? realpath(layer.dli_fname, NULL) : NULL;
    if (layer_path)
        text_printf(&beside_layer, "%.*s/" FRONTEND_NAME, (int)(strrchr(layer_path, '/') - layer_path), layer_path);
    path = text_string(&beside_layer);
    free(layer_path);
}

void helper_set_path(const char *other)
{
    path = other;
}

const char *helper_identify(struct cache_key *key)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return "the front end, " FRONTEND_NAME ", is not installed beside the layer";
    const int64_t marks[] = {status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec};
    cache_key_add_string(key, FOCAL_VERSION);
    cache_key_add(key, marks, sizeof marks);
    return NULL;
}

/* Never one of the standard streams, which the application may have closed and still write to. */
static int file_in_memory(void)
{
    int file = memfd_create("focal", MFD_CLOEXEC);
    if (file < 0 || file > STDERR_FILENO)
        return file;
    int moved = fcntl(file, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    close(file);
    return moved;
}

static void close_files(const struct hidden_process *run)
{
    if (run->input >= 0)
        close(run->input);
    if (run->output >= 0)
        close(run->output);
}

const char *helper_start(struct hidden_process *run, const struct text *first, const struct text *second)
{
    if (timeouts >= MOST_TIMEOUTS)
        return "the front end has run out of time too often";
    *run = (struct hidden_process){.arguments = {path, FRONTEND_SERVE}, .seconds = (unsigned)options.frontend_timeout};
    run->input = file_in_memory();
    run->output = file_in_memory();
    if (!first->truncated && !second->truncated && run->input >= 0 && run->output >= 0 &&
        write_at(run->input, 0, first->bytes, first->length) &&
        write_at(run->input, first->length, second->bytes, second->length) && process_start(run))
        return NULL;
    close_files(run);
    return cannot_start;
}

const char *helper_finish(struct hidden_process *run, struct text *reply)
{
    static const char *const reasons[] = {
        [PROCESS_NOT_STARTED] = cannot_start,
        [PROCESS_FAILED] = "the front end crashed, or passed its limit of memory",
        [PROCESS_TIMED_OUT] = "the front end ran out of time (option frontend_timeout)",
    };
    enum process_outcome outcome = process_wait(run);
    timeouts += outcome == PROCESS_TIMED_OUT;
    if (outcome == PROCESS_SUCCEEDED &&
        !read_whole_file(run->output, (size_t)FRONTEND_MOST_REPLY_MEGABYTES << 20, reply))
        outcome = PROCESS_FAILED;
    close_files(run);
    return reasons[outcome];
}
