/* Making a finding:
 *
 *     struct finding *finding = finding_open(call, RULE_RANGE_OVERLAP);
 *     if (!finding)
 *         return;
 *     finding_message(finding, "...");
 *     finding_created(finding, buffer->created, "buffer");
 *     finding_close(finding);
 *
 * Opening gives NULL for a repeat (which is counted) and for a disabled or suppressed rule, without a lock and in a few
 * nanoseconds, so compose nothing before it. Hold no lock from opening to closing. All other functions accept NULL.
 *
 * A repeat has the same rule, call site, callers, kernel, argument and variant. So name the kernel and the argument
 * wherever there is one, and use `variant` for whatever else tells two mistakes at one site apart; otherwise pass 0. */
#pragma once

#include "base/macros.h"
#include "call/call.h"
#include "objects/origin.h"
#include "order/sequence.h"
#include "report/diagnostic.h"
#include "report/repeat_counter.h"

struct finding;

/* About the call in progress. An error counts in the call, and may make it invalid, even when the result is NULL. */
struct finding *finding_open(struct call *call, enum rule rule);
struct finding *finding_open_for_kernel(struct call *call, enum rule rule, const char *kernel);
struct finding *finding_open_for_argument(struct call *call, enum rule rule, const char *kernel, unsigned index);
/* About the OpenCL function's own parameter with this name. Only the address is compared, so it must last. */
struct finding *finding_open_for_parameter(struct call *call, enum rule rule, const char *name);

/* For a check that remembers its result: where repeats are counted, or NULL if the finding is still to be opened. */
struct repeat_counter *finding_counter(struct call *call, enum rule rule, const char *kernel, unsigned index);
void finding_repeat(struct call *call, struct repeat_counter *counter);

/* About an earlier call. */
struct finding *finding_open_at(const struct origin *origin, enum rule rule, uint64_t variant);
struct finding *finding_open_at_argument(const struct origin *origin, enum rule rule, unsigned index, uint64_t variant);

/* After finding_open_at(): whether the user has been given that finding, now or earlier. */
bool finding_is_shown(const struct origin *origin, enum rule rule, uint64_t variant);

/* About a place in the kernel of `launch`, which gives the stack. It is one finding wherever the kernel is launched.
 * The location's strings must last until the finding is closed. */
struct finding *finding_open_in_kernel(const struct origin *launch, enum rule rule, const struct code_place *place,
                                       uint64_t variant);

/* Adds to the first line. */
PRINTF_LIKE(2) void finding_message(struct finding *finding, const char *format, ...);

/* A note with a place of its own. Left out if the place is not known. The first adds the callers of a helper, and the
 * last shows the code there. */
PRINTF_LIKE(3) void finding_related(struct finding *finding, const struct site *site, const char *format, ...);
PRINTF_LIKE(3) void finding_related_at(struct finding *finding, const struct location *place, const char *format, ...);
PRINTF_LIKE(3)
void finding_related_code(struct finding *finding, const struct code_place *place, const char *format, ...);

/* "'input' was created here" if the source shows the object's variable, or else "the NOUN was created here". */
void finding_created(struct finding *finding, const struct site *site, const char *noun);

/* The same for an object that is second in the finding: "its context, 'shared', was created here". */
void finding_created_as(struct finding *finding, const struct site *site, const char *role);

/* A note without a place. It may have many lines, as a build log does. */
PRINTF_LIKE(2) void finding_note(struct finding *finding, const char *format, ...);

/* Replaces the rule's own fix. */
PRINTF_LIKE(2) void finding_help(struct finding *finding, const char *format, ...);

/* The global id for JSON and SARIF. The text needs a note as well. */
void finding_work_item(struct finding *finding, const uint64_t id[3]);

/* Folds its text into the list of objects left at exit, where it is described in these words. */
PRINTF_LIKE(2) void finding_leftover(struct finding *finding, const char *format, ...);

/* For the timeline, which otherwise marks the latest command from the finding's line. At most two. */
void finding_about_command(struct finding *finding, struct stamp command);

/* Writes the finding. Does not return from an error under halt_on_error. */
void finding_close(struct finding *finding);

struct observed_finding {
    const struct diagnostic *diagnostic;
    struct origin origin;
    struct stamp commands[2];
    size_t command_count;
};

/* `observer` sees each finding just before it is written. Call this at the start. */
void finding_set_observer(void (*observer)(const struct observed_finding *finding));

/* A whole finding that has only a message. The arguments are evaluated only if it is printed. */
#define REPORT(call, rule, ...) REPORT_OPENED(finding_open(call, rule), __VA_ARGS__)
#define REPORT_PARAMETER(call, rule, name, ...) REPORT_OPENED(finding_open_for_parameter(call, rule, name), __VA_ARGS__)

#define REPORT_OPENED(opened, ...)                   \
    do {                                             \
        struct finding *reported_ = opened;          \
        if (reported_) {                             \
            finding_message(reported_, __VA_ARGS__); \
            finding_close(reported_);                \
        }                                            \
    } while (0)
