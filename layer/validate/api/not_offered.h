/* Refusals that depend only on what this device offers. Trying is one way to find that out, so they are notes, and the
 * error comes where the program uses what the failed call returned. */
#pragma once

#include "call/finding.h"

/* Like REPORT(), for a rule that may be a note: the call counts as invalid all the same. */
#define REPORT_REFUSAL(call, rule, ...)  \
    do {                                 \
        call_mark_invalid(call);         \
        REPORT(call, rule, __VA_ARGS__); \
    } while (0)

#define REPORT_NOT_OFFERED(call, ...) REPORT_REFUSAL(call, RULE_PARAM_NOT_OFFERED, __VA_ARGS__)

/* For a refusal that is as likely a mistake as a question, such as a size above a limit. It is `mistake` unless the
 * program takes the error code. */
static inline enum rule unless_probing(const struct call *call, enum rule mistake)
{
    return call->errcode_ret ? RULE_PARAM_NOT_OFFERED : mistake;
}
