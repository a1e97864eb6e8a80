/* Compares texts without their spaces, comments, quotes, escapes and conditional directives. */
#include "source/origin/text_match.h"

#include "base/sizes.h"

#include <string.h>

enum {
    LEAST_STRENGTH = 40, /* fewer characters agree by chance */
    MOST_CONTEXT = 4096, /* on each side of the piece */
};

/* The host's preprocessor may choose among the lines of a string. */
static bool starts_conditional(const char *at)
{
    return *at == '#' &&
           (strncmp(at + 1, "if", 2) == 0 || strncmp(at + 1, "el", 2) == 0 || strncmp(at + 1, "endif", 5) == 0);
}

/* The next character that counts, or the end. */
static const char *skip_ignored(const char *at)
{
    for (;;) {
        const char *comment_end = at[0] == '/' && at[1] == '*' ? strstr(at + 2, "*/") : NULL;
        if (comment_end)
            at = comment_end + 2;
        else if (at[0] == '/' && at[1] == '/')
            at += strcspn(at, "\r\n");
        else if (starts_conditional(at))
            at += strcspn(at, "\r\n\\");
        else if (at[0] == '\\' && at[1] && strchr("nrt", at[1]))
            at += 2;
        else if (*at && strchr(" \t\r\n\"'\\", *at))
            at++;
        else
            return at;
    }
}

void text_pattern_init(struct text_pattern *pattern, const char *text, const char *piece, size_t length)
{
    *pattern = (struct text_pattern){0};
    const char *line = memrchr(text, '\n', (size_t)(piece - text)), *line_end = strchrnul(piece, '\n');
    for (const char *at = skip_ignored(text); *at; at = skip_ignored(at + 1)) {
        pattern->line_start += line && at < line;
        pattern->line_end += at < line_end;
        text_append(&pattern->reduced, at, 1);
        pattern->start += at < piece;
        pattern->length += at >= piece && at < piece + length;
    }
}

void text_pattern_free(struct text_pattern *pattern)
{
    text_free(&pattern->reduced);
}

static size_t context_before(const struct text_pattern *pattern)
{
    return size_min(pattern->start, MOST_CONTEXT);
}

static size_t context_after(const struct text_pattern *pattern)
{
    return size_min(pattern->reduced.length - pattern->start - pattern->length, MOST_CONTEXT);
}

bool text_match_is_perfect(const struct text_pattern *pattern, struct text_match match)
{
    return match.strength == context_before(pattern) + pattern->length + context_after(pattern);
}

static size_t strength_at(const struct text_pattern *pattern, const char *file, size_t at)
{
    const char *own = pattern->reduced.bytes + pattern->start, *other = file + at;
    size_t before = 0, after = pattern->length;
    while (before < size_min(at, context_before(pattern)) && *(own - before - 1) == *(other - before - 1))
        before++;
    while (after < pattern->length + context_after(pattern) && own[after] == other[after])
        after++;
    return before + after;
}

static bool has_whole_line(const struct text_pattern *pattern, const char *file, size_t at)
{
    size_t before = pattern->start - pattern->line_start;
    return before <= at && strncmp(file + at - before, pattern->reduced.bytes + pattern->line_start,
                                   pattern->line_end - pattern->line_start) == 0;
}

/* Follows a walk through the reduced file in the file itself. */
struct cursor {
    const char *at, *line_start;
    size_t index;
    unsigned line;
};

static void move_to(struct cursor *cursor, size_t index)
{
    const char *target = skip_ignored(cursor->at);
    for (; cursor->index < index; cursor->index++)
        target = skip_ignored(target + 1);
    for (; cursor->at < target; cursor->at++) {
        if (*cursor->at == '\n') {
            cursor->line++;
            cursor->line_start = cursor->at + 1;
        }
    }
}

static struct text_match match_at(struct cursor start, size_t length, size_t strength)
{
    struct cursor last = start;
    move_to(&last, start.index + length - 1);
    size_t bytes = last.line == start.line ? (size_t)(last.at - start.at) + 1 : strcspn(start.at, "\n");
    return (struct text_match){strength, start.line, (unsigned)(start.at - start.line_start) + 1, (unsigned)bytes};
}

struct text_match text_match(const struct text_pattern *pattern, const char *file, unsigned near_line)
{
    struct text_match best = {0};
    bool best_is_whole = false; /* which counts for more than a long match of a similar line */
    struct text reduced = {0};
    for (const char *at = skip_ignored(file); *at; at = skip_ignored(at + 1))
        text_append(&reduced, at, 1);
    bool is_usable = pattern->length && reduced.length && !reduced.truncated && !pattern->reduced.truncated;
    struct cursor cursor = {.at = file, .line_start = file, .line = 1};
    for (size_t at = 0; is_usable; at++) {
        const char *found =
            memmem(reduced.bytes + at, reduced.length - at, pattern->reduced.bytes + pattern->start, pattern->length);
        if (!found)
            break;
        at = (size_t)(found - reduced.bytes);
        size_t strength = strength_at(pattern, reduced.bytes, at);
        if (strength < size_min(LEAST_STRENGTH, pattern->reduced.length))
            continue;
        bool is_whole = has_whole_line(pattern, reduced.bytes, at);
        if (is_whole == best_is_whole ? strength < best.strength : best_is_whole)
            continue;
        move_to(&cursor, at);
        if (is_whole != best_is_whole || strength > best.strength || cursor.line <= near_line)
            best = match_at(cursor, pattern->length, strength);
        best_is_whole = is_whole;
    }
    text_free(&reduced);
    return best;
}
