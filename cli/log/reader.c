/* Splits a log into lines, and saves what it can of damaged ones. */
#include "log/reader.h"

#include "report/output/json_format.h"

#include <errno.h>
#include <string.h>

enum { MAX_LINE_LENGTH = 64 << 20, MAX_MESSAGES = 10 };

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

/* With a newline, if it has any kind of line end. Unlike getline(), gives up on an endless line. */
static bool read_line(struct text *line, FILE *stream)
{
    char block[4096];
    size_t length = 0;
    int byte = 0;
    line->length = 0;
    while (byte != '\n' && line->length <= MAX_LINE_LENGTH && !line->truncated &&
           (byte = getc_unlocked(stream)) != EOF) {
        if (byte == '\r') {
            byte = getc_unlocked(stream);
            if (byte != '\n')
                ungetc(byte, stream);
            byte = '\n';
        }
        block[length++] = (char)byte;
        if (length == sizeof block) {
            text_append(line, block, length);
            length = 0;
        }
    }
    text_append(line, block, length);
    return line->length && line->length <= MAX_LINE_LENGTH && !line->truncated;
}

static const char *add_json(struct findings *findings, const char *start, const char *end)
{
    json_t *record = json_loadb(start, (size_t)(end - start), JSON_ALLOW_NUL, NULL);
    const char *problem = record ? findings_add(findings, record) : "it is not JSON";
    json_decref(record);
    return problem;
}

/* After a write that was cut short, another process's line follows on the same line. */
static bool rescue_tail(struct findings *findings, const char *start, const char *end)
{
    const char *last = NULL;
    for (const char *next = start;
         (next = memmem(next + 1, (size_t)(end - next - 1), JSON_LINE_START, strlen(JSON_LINE_START)));)
        last = next;
    return last && !add_json(findings, last, end);
}

/* Returns what is wrong, or NULL. Sets `*is_log` if the line is, or once was, a line of a log. */
static const char *add_line(struct findings *findings, const struct text *line, bool *is_log)
{
    const char *start = line->bytes, *end = start + line->length;
    if (strncmp(start, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0)
        start += strlen(BYTE_ORDER_MARK);
    start += strspn(start, " \t\r\n");
    if (start == end)
        return NULL;
    const char *problem = add_json(findings, start, end);
    bool is_torn = problem && (*start == '{' || !*start) && end[-1] != '\n' && end[-1] != '}';
    bool is_rescued = problem && rescue_tail(findings, start, end);
    *is_log |= !problem || is_torn || is_rescued;
    return is_rescued ? "its first part is torn"
           : is_torn  ? "it is torn, as when a process dies while writing"
                      : problem;
}

bool log_read(struct findings *findings, FILE *stream, const char *name, problem_printer *print_problem)
{
    struct text line = {0};
    size_t number = 0, bad_lines = 0;
    bool is_log = false;
    while (read_line(&line, stream)) {
        const char *problem = add_line(findings, &line, &is_log);
        number++;
        if (problem && bad_lines++ < MAX_MESSAGES)
            print_problem("%s:%zu: warning: skipped this line: %s", name, number, problem);
    }
    if (bad_lines > MAX_MESSAGES)
        print_problem("%s: warning: skipped %zu more lines", name, bad_lines - MAX_MESSAGES);
    if (bad_lines)
        findings_add_loss(findings, "%s has %zu damaged line%s", name, bad_lines, plural(bad_lines));

    const char *problem = NULL;
    if (ferror(stream) || line.truncated)
        problem = strerror(line.truncated ? ENOMEM : errno);
    else if (line.length)
        problem = "a line is over the limit of 64 MiB";
    else if (bad_lines && !is_log)
        problem = "it is not a log that json_path wrote, with one JSON object a line, in UTF-8";
    if (problem) {
        print_problem("cannot read '%s': %s", name, problem);
        findings_add_loss(findings, "%s could not be read", name);
    }
    text_free(&line);
    return !problem;
}

bool log_read_file(struct findings *findings, const char *path, problem_printer *print_problem)
{
    if (strcmp(path, "-") == 0)
        return log_read(findings, stdin, "stdin", print_problem);
    FILE *stream = fopen(path, "re");
    if (!stream) {
        print_problem("cannot read '%s': %s", path, strerror(errno));
        findings_add_loss(findings, "%s could not be read", path);
        return false;
    }
    bool is_log = log_read(findings, stream, path, print_problem);
    fclose(stream);
    return is_log;
}
