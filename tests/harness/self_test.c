/* Scenarios that the harness must not pass. CMakeLists.txt says what it must print for each. */
#include "order/commands.h"

#include <stdlib.h>
#include <string.h>

static cl_int host[COUNT];

SCENARIO(skip_after_a_finding, .driver = "plain")
{
    clFlush(NULL);
    scenario_skip("on purpose");
}

SCENARIO(only_skips, .driver = "plain")
{
    scenario_skip("on purpose");
}

SCENARIO(unexpected_note, .driver = "plain", .leaks = true)
{
    cl_command_queue other = make_queue(0);
    cl_mem buffer = plain_buffer();
    cl_event filled;
    FILL(other, buffer, NO_WAIT, &filled);
    clFlush(other);
    poll_until_complete(filled);
    READ(queue, buffer, CL_TRUE, host, NO_WAIT, NULL);
}

SCENARIO(missed_at_level_full, .rule = "handle/null", .driver = "plain")
{
    const char *options = getenv("FOCAL_OPTIONS");
    BLAME(clFlush(faulty && options && !strstr(options, "level=full") ? NULL : queue));
}
