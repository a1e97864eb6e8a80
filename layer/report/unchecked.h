/* Checks that were left out, for the summary. Without this, a run that checked nothing would look clean. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Counts one case, which the summary shows as
 *
 *     not checked: CHECKS, because REASON (3 times: SUBJECT, SUBJECT, ...)
 *
 * Equal `checks` and `reason` share a line, so put what varies, such as a kernel's name, in `subject`, which may be
 * NULL. The strings are copied. It takes a lock and may write to the logs: call it once for each kernel or object, not
 * for each call, and hold no spin lock. */
void report_unchecked(const char *checks, const char *reason, const char *subject);

/* For a limit that any number of calls may pass. */
#define REPORT_UNCHECKED_ONCE(checks, reason)                         \
    do {                                                              \
        static atomic_bool was_reported_;                             \
        if (!was_reported_ && !atomic_exchange(&was_reported_, true)) \
            report_unchecked(checks, reason, NULL);                   \
    } while (0)

enum { MAX_UNCHECKED_SUBJECTS = 4 };

/* One such line. Longer strings are cut. */
struct unchecked {
    char checks[160], reason[240];
    char subjects[MAX_UNCHECKED_SUBJECTS][80];
    size_t subject_count;
    bool has_more_subjects;
    uint64_t count;
};

enum { MAX_UNCHECKED_LINES = 32 };

/* Needs no heap, as a shortage of memory may be the reason. Start from {0}. */
struct unchecked_list {
    struct unchecked lines[MAX_UNCHECKED_LINES];
    size_t count;
};

/* Returns the line. Sets `*is_news` if more than its count has changed. */
struct unchecked *unchecked_add(struct unchecked_list *list, const char *checks, const char *reason,
                                const char *subject, uint64_t count, bool *is_news);
