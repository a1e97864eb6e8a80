/* The list of checks that were left out, which the layer and the command both keep. */
#include "report/unchecked.h"

#include "base/sizes.h"

#include <string.h>

#define STORE_STRING(array, string) memcpy(array, string, size_min(strlen(string), sizeof(array) - 1))
#define HOLDS_STRING(array, string) (strncmp(array, string, sizeof(array) - 1) == 0)

static struct unchecked *find_line(struct unchecked_list *list, const char *checks, const char *reason)
{
    for (struct unchecked *line = list->lines; line < list->lines + list->count; line++) {
        if (HOLDS_STRING(line->checks, checks) && HOLDS_STRING(line->reason, reason))
            return line;
    }
    struct unchecked *line = &list->lines[size_min(list->count, MAX_UNCHECKED_LINES - 1)];
    if (list->count < MAX_UNCHECKED_LINES) {
        bool is_last = ++list->count == MAX_UNCHECKED_LINES;
        STORE_STRING(line->checks, is_last ? "further things" : checks);
        STORE_STRING(line->reason, is_last ? "of more reasons than this list has room for" : reason);
    }
    return line;
}

static bool add_subject(struct unchecked *line, const char *subject)
{
    for (size_t i = 0; i < line->subject_count; i++) {
        if (HOLDS_STRING(line->subjects[i], subject))
            return false;
    }
    if (line->has_more_subjects)
        return false;
    if (line->subject_count == MAX_UNCHECKED_SUBJECTS) {
        line->has_more_subjects = true;
    } else {
        STORE_STRING(line->subjects[line->subject_count], subject);
        line->subject_count++;
    }
    return true;
}

struct unchecked *unchecked_add(struct unchecked_list *list, const char *checks, const char *reason,
                                const char *subject, uint64_t count, bool *is_news)
{
    struct unchecked *line = find_line(list, checks, reason);
    *is_news = (subject && add_subject(line, subject)) || !line->count;
    line->count = size_add(line->count, count);
    return line;
}
