/* The files of the trace and the timeline. The command holds them for the whole run, so that its processes add to them
 * and none starts them afresh, and finishes them even after a crash. */
#pragma once

#include "report/config/options.h"
#include "trace/shared_file.h"

struct trace_files {
    struct shared_file trace, timeline;
};

/* Exits if one cannot be written. */
void trace_files_open(struct trace_files *files, const struct options *chosen);
void trace_files_close(struct trace_files *files);
