/* --gen-suppressions: adds a line to a suppression file for each finding that it does not cover yet. */
#include "log/baseline.h"

#include "message.h"
#include "report/identity.h"
#include "report/output/descriptor.h"
#include "report/output/escape.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_COMMENT_LENGTH = 300 };

#define HEADER "# Suppressions for Focal. Delete a line once its finding is fixed.\n"

/* Returns how many it added. */
static size_t format_missing(struct text *text, const struct findings *findings, const struct suppressions *known)
{
    char *folder = getcwd(NULL, 0);
    struct hash_map lines = {0};
    for (size_t i = 0; i < findings->count; i++) {
        struct whole_diagnostic whole;
        const struct diagnostic *diagnostic = entry_unpack(&findings->entries[i], &whole);
        if (suppressions_match(known, diagnostic))
            continue;
        struct text line = {0}, comment = {0};
        suppression_format(&line, diagnostic, folder);
        if ((*hash_map_at(&lines, hash_string(text_string(&line), 0)))++ == 0) {
            text_printf(&comment, "%.*s", MAX_COMMENT_LENGTH, diagnostic->message);
            text_printf(text, "\n# ");
            append_plain(text, text_string(&comment));
            text_printf(text, "\n%s\n", text_string(&line));
        }
        text_free(&comment);
        text_free(&line);
    }
    size_t added = lines.count;
    hash_map_free(&lines);
    free(folder);
    return added;
}

/* Returns what went wrong, or NULL. */
static const char *extend(int file, const char *path, const struct findings *findings, size_t *added)
{
    struct suppressions known = {0};
    struct text text = {0};
    struct stat status = {0};
    unsigned char first = 0;
    bool is_valid = true;
    /* The ranks of a job may all be here at once. */
    flock(file, LOCK_EX);
    if (fstat(file, &status) != 0 || !S_ISREG(status.st_mode) || pread(file, &first, 1, 0) != 1)
        text_printf(&text, HEADER);
    else if (first >= 0xfe)
        return "it is in UTF-16; save it as UTF-8";
    else
        is_valid = suppressions_load(&known, path, say);

    *added = format_missing(&text, findings, &known);
    const char *problem = is_valid ? NULL : "it must be a valid suppression file, or not exist";
    if (!problem && (size_t)status.st_size + text.length > (size_t)MAX_SUPPRESSION_FILE_MIB << 20)
        problem = "it would be too large to open; suppress whole rules or files by hand first";
    if (!problem && !descriptor_write(file, text_string(&text), text.length)) {
        problem = strerror(errno);
        /* Half a line has fewer conditions, and would hide more than was seen. */
        (void)!ftruncate(file, status.st_size);
    }
    suppressions_free(&known);
    text_free(&text);
    return problem;
}

bool baseline_write(const struct findings *findings, const char *path)
{
    size_t added = 0;
    int file = open(path, O_RDWR | O_APPEND | O_CREAT | O_CLOEXEC, 0666);
    const char *problem = file < 0 ? strerror(errno) : extend(file, path, findings, &added);
    if (file >= 0)
        close(file);
    if (problem)
        say("cannot write suppressions to '%s': %s", path, problem);
    else
        say("added %zu suppression%s to '%s'", added, plural(added), path);
    return !problem;
}
