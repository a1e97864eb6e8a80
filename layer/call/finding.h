/* Making a finding:
 *
 *     struct finding *finding = finding_open(call, RULE_RANGE_OVERLAP);
 *     if (!finding)
 *         return;
 *     finding_message(finding, "...");
 *     finding_related(finding, buffer->created, "the buffer was created here");
 *     finding_close(finding);
 *
 * Opening gives NULL for a repeat (which is counted) and for a disabled or suppressed rule, without a lock and in a few
 * nanoseconds, so compose nothing before it. Hold no lock from opening to closing. All other functions accept NULL. */
#pragma once

#include "base/macros.h"
#include "call/call.h"
#include "objects/origin.h"
#include "report/diagnostic.h"
#include "report/tally.h"

struct finding;

/* About the call in progress. An error counts in the call, and may make it invalid, even when the result is NULL. */
struct finding *finding_open(struct call *call, enum rule rule);
struct finding *finding_open_for_kernel(struct call *call, enum rule rule, const char *kernel);

/* For a check that remembers its result: where repeats are counted, or NULL if the finding is still to be opened. */
struct tally *finding_tally(struct call *call, enum rule rule, const char *kernel);

void finding_repeat(struct call *call, struct tally *tally);

/* About an earlier call. Findings of one rule at one site are repeats only if their `variant` is equal; pass 0. */
struct finding *finding_open_at(const struct origin *origin, enum rule rule, uint64_t variant);

/* Adds to the first line. */
PRINTF_LIKE(2) void finding_message(struct finding *finding, const char *format, ...);

/* A note with a place of its own. Left out if the site is not known. */
PRINTF_LIKE(3) void finding_related(struct finding *finding, const struct site *site, const char *format, ...);
PRINTF_LIKE(3) void finding_related_at(struct finding *finding, const struct location *place, const char *format, ...);

/* A note without a place. It may have many lines, as a build log does. */
PRINTF_LIKE(2) void finding_note(struct finding *finding, const char *format, ...);

/* Replaces the rule's own fix. */
PRINTF_LIKE(2) void finding_help(struct finding *finding, const char *format, ...);

/* Shortens its text. */
void finding_detail(struct finding *finding, enum detail detail);

/* Writes the finding. Does not return from an error under halt_on_error. */
void finding_close(struct finding *finding);

/* A whole finding that has only a message. The arguments are evaluated only if it is printed. */
#define REPORT(call, rule, ...)                               \
    do {                                                      \
        struct finding *reported_ = finding_open(call, rule); \
        if (reported_) {                                      \
            finding_message(reported_, __VA_ARGS__);          \
            finding_close(reported_);                         \
        }                                                     \
    } while (0)
