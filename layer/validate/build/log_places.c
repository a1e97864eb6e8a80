/* Clang writes "FILE:1:2: error: WORDS", and PoCL "error: FILE:1:2: WORDS", or for code from a macro
 * "error: FILE:1:2 <Spelling=FILE:3:4>: WORDS". */
#include "validate/build/log_places.h"

#include "base/ascii.h"
#include "base/intern.h"
#include "base/text.h"

#include <ctype.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

/* A search may read many files. */
enum { MOST_SEARCHES = 16, MOST_ERRORS = 4 };

struct log_place {
    const char *start, *name_end, *end;
    unsigned line, column;
};

struct rewriting {
    struct finding *finding;
    const struct text_origin *origin;
    struct text log;
    unsigned searches, errors;
};

/* The first FILE:LINE:COLUMN between the two. */
static bool find_place(const char *start, const char *end, struct log_place *place)
{
    for (const char *colon = start; (colon = memchr(colon, ':', (size_t)(end - colon))); colon++) {
        char *after = NULL;
        place->line = isdigit((unsigned char)colon[1]) ? (unsigned)strtoul(colon + 1, &after, 10) : 0;
        if (!place->line || *after != ':' || !isdigit((unsigned char)after[1]))
            continue;
        place->column = (unsigned)strtoul(after + 1, &after, 10);
        place->end = after;
        /* A file's name may have spaces. */
        place->start = place->name_end = colon;
        while (place->start > start && place->start[-1] != '=' &&
               !(place->start - start > 1 && place->start[-1] == ' ' && place->start[-2] == ':'))
            place->start--;
        return true;
    }
    return false;
}

/* What PoCL, NVIDIA, Mesa, Intel and AMD call the program's own text. */
static bool names_own_text(const char *path)
{
    const char *slash = strrchr(path, '/');
    return glob_matches("@(tempfile_*|<kernel>|<stdin>|<source>|input.cl|+([0-9])|CompileSource|OCL+([0-9])T*.cl)",
                        slash ? slash + 1 : path, FNM_EXTMATCH);
}

/* Appends the place to the log. */
static struct code_place rewrite_place(struct rewriting *rewriting, const struct log_place *found)
{
    struct text name = {0};
    text_append(&name, found->start, (size_t)(found->name_end - found->start));
    struct code_place place = {{.file = intern(text_string(&name)), .line = found->line, .column = found->column},
                               NULL};
    text_free(&name);
    if (names_own_text(place.location.file)) {
        struct source_location at = {.file = "", .line = found->line, .column = found->column, .line_text = ""};
        bool may_search = rewriting->searches++ < MOST_SEARCHES;
        place = place_of_source(may_search ? rewriting->origin : &(struct text_origin){0}, &at);
    }
    text_printf(&rewriting->log, "%s:%u:%u", place.location.file ? place.location.file : "<source>",
                place.location.line, place.location.column);
    return place;
}

static void note_error(struct rewriting *rewriting, const struct code_place *place, const char *words, const char *end)
{
    const char *marker = memmem(words, (size_t)(end - words), "error: ", strlen("error: "));
    const char *colon = memmem(words, (size_t)(end - words), ": ", strlen(": "));
    words = marker ? marker + strlen("error: ") : colon ? colon + strlen(": ") : words;
    if (rewriting->errors++ < MOST_ERRORS)
        finding_related_code(rewriting->finding, place, "%.*s", (int)(end - words), words);
}

static void rewrite_line(struct rewriting *rewriting, const char *at, const char *end)
{
    bool is_error = memmem(at, (size_t)(end - at), "error: ", strlen("error: ")) != NULL;
    for (struct log_place found; find_place(at, end, &found); at = found.end, is_error = false) {
        text_append(&rewriting->log, at, (size_t)(found.start - at));
        struct code_place place = rewrite_place(rewriting, &found);
        if (is_error)
            note_error(rewriting, &place, found.end, end);
    }
    text_append(&rewriting->log, at, (size_t)(end - at) + (*end == '\n'));
}

void note_build_log(struct finding *finding, const char *log, const struct text_origin *origin)
{
    struct rewriting rewriting = {.finding = finding, .origin = origin};
    for (const char *end; finding && *log; log = end + (*end == '\n')) {
        end = strchrnul(log, '\n');
        rewrite_line(&rewriting, log, end);
    }
    finding_note(finding, "%s", text_string(&rewriting.log));
    text_free(&rewriting.log);
}
