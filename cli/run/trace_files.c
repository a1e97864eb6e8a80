/* Opens the files of the trace and the timeline before the program starts, and finishes them after it. */
#include "run/trace_files.h"

#include "command.h"
#include "message.h"
#include "trace/text/lines.h"
#include "trace/timeline/file.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* With %p or %q, each process may have a file of its own. */
static bool is_same_for_all(const char *pattern)
{
    for (const char *percent = pattern; (percent = strchr(percent, '%')); percent += 2) {
        if (percent[1] == 'p' || percent[1] == 'q')
            return false;
    }
    return true;
}

static void hold(struct shared_file *file)
{
    if (!file->pattern || !is_same_for_all(file->pattern))
        return;
    if (shared_file_descriptor(file) < 0)
        fail(EXIT_USAGE, "cannot write to '%s': %s", file->path, strerror(errno));
    if (file->begin && !file->is_regular)
        fail(EXIT_USAGE, "cannot write a timeline to '%s': it is not a regular file", file->path);
}

void trace_files_open(struct trace_files *files, const struct options *chosen)
{
    *files = (struct trace_files){.trace.pattern = trace_goes_with_findings(chosen) ? NULL : chosen->trace,
                                  .timeline = {.pattern = chosen->timeline, .begin = timeline_file_begin}};
    if (files->trace.pattern && chosen->timeline && strcmp(chosen->trace, chosen->timeline) == 0)
        fail(EXIT_USAGE, "the trace and the timeline cannot both go to '%s'", chosen->trace);
    hold(&files->trace);
    hold(&files->timeline);
}

void trace_files_close(struct trace_files *files)
{
    shared_file_leave(&files->trace, lines_finish_file);
    shared_file_leave(&files->timeline, timeline_file_finish);
}
