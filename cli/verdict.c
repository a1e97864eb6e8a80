/* Turns findings into an exit status. */
#include "verdict.h"

#include "base/ascii.h"
#include "command.h"
#include "message.h"

#include <stdint.h>
#include <stdlib.h>

void verdict_set_threshold(struct verdict *verdict, const char *value)
{
    verdict->can_fail = !equal_ignoring_case(value, "never");
    if (verdict->can_fail && !severity_find(value, &verdict->threshold))
        fail(EXIT_USAGE, "bad value '%s' for --fail-on: expected error, warning, note or never", value);
}

void verdict_set_status(struct verdict *verdict, const char *value)
{
    char *end;
    long status = strtol(value, &end, 10);
    if (end == value || *end || status < 0 || status > UINT8_MAX)
        fail(EXIT_USAGE, "bad value '%s' for --error-exitcode: expected a number from 0 to 255", value);
    verdict->status = (int)status;
}

int verdict_judge(const struct verdict *verdict, const struct findings *findings)
{
    if (!verdict->can_fail)
        return EXIT_SUCCESS;
    int status = findings_reach(findings, verdict->threshold) ? verdict->status : EXIT_SUCCESS;
    return !status && findings_loss(findings) ? EXIT_UNCHECKED : status;
}
