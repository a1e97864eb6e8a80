/* The files in which to look for a program's text, in the order in which users are likely to edit them. */
#include "source/origin/text_origin.h"

#include "base/ascii.h"
#include "base/intern.h"
#include "base/own_stack.h"
#include "base/sizes.h"
#include "report/config/text_file.h"
#include "source/origin/text_match.h"

#include <dirent.h>
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/stat.h>

enum {
    MAX_FRAMES = 16,
    MAX_FILE_SIZE = 8 << 20,
    MAX_BYTES_READ = 64 << 20,
    MAX_ENTRIES = 2000, /* that are looked at under one folder */
    MAX_DEPTH = 2,
};

struct search {
    struct text_pattern pattern;
    struct text_match best;
    char *best_path;
    size_t bytes_read, entries_left;
};

static bool is_over(const struct search *search)
{
    return search->bytes_read > MAX_BYTES_READ || text_match_is_perfect(&search->pattern, search->best);
}

static void try_file(struct search *search, const char *path, unsigned near_line)
{
    struct stat status;
    if (is_over(search) || stat(path, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size > MAX_FILE_SIZE)
        return;
    struct text file = {0};
    search->bytes_read += (size_t)status.st_size;
    if (text_file_read(&file, path, MAX_FILE_SIZE) == 0) {
        struct text_match match = text_match(&search->pattern, text_string(&file), near_line);
        if (match.strength > search->best.strength) {
            free(search->best_path);
            search->best_path = realpath(path, NULL);
            search->best = match;
        }
    }
    text_free(&file);
}

/* Headers and included pieces count only beside the code that uses them. */
static bool may_have_kernels(const char *name, unsigned depth)
{
    return glob_matches("*.@(cl|ocl|clc|clh|clcpp|opencl)", name, FNM_EXTMATCH) ||
           (depth == 0 && fnmatch("*.@(h|hpp|inc)", name, FNM_EXTMATCH) == 0);
}

static int is_visible(const struct dirent *entry)
{
    return entry->d_name[0] != '.';
}

static int by_name(const struct dirent **a, const struct dirent **b)
{
    return strcmp((*a)->d_name, (*b)->d_name);
}

/* A folder's own files come before those of its folders. */
static void walk_folder(struct search *search, const char *folder, unsigned depth)
{
    struct dirent **entries = NULL;
    int count = search->entries_left && !is_over(search) ? scandir(folder, &entries, is_visible, by_name) : 0;
    search->entries_left -= size_min(search->entries_left, count > 0 ? (size_t)count : 0);
    for (int i = 0; i < 2 * count; i++) {
        const struct dirent *entry = entries[i % count];
        bool is_wanted = i < count ? may_have_kernels(entry->d_name, depth)
                                   : depth < MAX_DEPTH && (entry->d_type == DT_DIR || entry->d_type == DT_UNKNOWN);
        if (!is_wanted)
            continue;
        struct text path = {0};
        text_printf(&path, "%s/%s", folder, entry->d_name);
        if (i < count)
            try_file(search, text_string(&path), 0);
        else
            walk_folder(search, text_string(&path), depth + 1);
        text_free(&path);
    }
    for (int i = 0; i < count; i++)
        free(entries[i]);
    free((void *)entries);
}

static void try_folder(struct search *search, const char *name, size_t length)
{
    struct text folder = {0};
    text_append(&folder, name, length);
    search->entries_left = MAX_ENTRIES;
    walk_folder(search, text_string(&folder), 0);
    text_free(&folder);
}

static size_t folder_length(const char *path)
{
    const char *slash = path ? strrchr(path, '/') : NULL;
    return slash ? (size_t)(slash - path) : 0;
}

static void try_command_line(struct search *search)
{
    FILE *words = fopen("/proc/self/cmdline", "re");
    char *word = NULL;
    size_t capacity = 0;
    while (words && getdelim(&word, &capacity, '\0', words) > 0) {
        const char *equals = word[0] == '-' ? strchr(word, '=') : NULL;
        try_file(search, equals ? equals + 1 : word, 0);
    }
    free(word);
    if (words)
        fclose(words);
}

static void try_include_folders(struct search *search, const char *options)
{
    for (const char *at = options; (at = strstr(at, "-I"));) {
        at += strlen("-I");
        at += strspn(at, " \t");
        bool is_quoted = *at == '"';
        try_folder(search, at + is_quoted, strcspn(at + is_quoted, is_quoted ? "\"" : " \t\r\n"));
    }
}

static void try_everywhere(struct search *search, const struct text_origin *origin)
{
    struct location frames[MAX_FRAMES];
    size_t depth = origin->created ? site_resolve(origin->created, frames, MAX_FRAMES) : 0;
    for (size_t i = 0; i < depth; i++) {
        if (frames[i].file)
            try_file(search, frames[i].file, frames[i].line);
    }
    try_command_line(search);
    for (size_t i = 0; i < depth; i++) {
        if (!i || frames[i].file != frames[i - 1].file)
            try_folder(search, frames[i].file ? frames[i].file : "", folder_length(frames[i].file));
    }
    try_include_folders(search, origin->options ? origin->options : "");
    try_folder(search, ".", 1);
    char *executable = realpath("/proc/self/exe", NULL);
    if (executable)
        try_folder(search, executable, folder_length(executable));
    free(executable);
}

/* NULL if the text is shorter. */
static const char *find_line(const char *text, unsigned line)
{
    for (; text && line > 1; line--) {
        text = strchr(text, '\n');
        text = text ? text + 1 : NULL;
    }
    return text;
}

struct code_place text_origin_locate(const struct text_origin *origin, unsigned line, unsigned column, unsigned length)
{
    struct code_place place = {{.line = line, .column = column, .length = length}, find_line(origin->text, line)};
    size_t line_length = place.source ? strcspn(place.source, "\r\n") : 0;
    /* A setuid process could show a file that its user may not read. */
    if (!line || !line_length || column > line_length || getauxval(AT_SECURE))
        return place;

    struct search search = {0};
    size_t start = column ? column - 1 : 0, rest = line_length - start;
    text_pattern_init(&search.pattern, origin->text, place.source + start,
                      column && length ? size_min(length, rest) : rest);
    try_everywhere(&search, origin);
    if (search.best_path) {
        place = (struct code_place){.location = {.file = intern(search.best_path),
                                                 .line = search.best.line,
                                                 .column = column ? search.best.column : 0,
                                                 .length = column && length ? search.best.length : 0}};
    }
    free(search.best_path);
    text_pattern_free(&search.pattern);
    return place;
}

struct place_search {
    const struct text_origin *origin;
    struct code_place place;
};

static void find_users_file(void *argument)
{
    struct place_search *search = argument;
    const struct location *at = &search->place.location;
    search->place = text_origin_locate(search->origin, at->line, at->column, at->length);
}

struct code_place place_of_source(const struct text_origin *origin, const struct source_location *at)
{
    struct place_search search = {
        origin,
        {{.file = *at->file ? at->file : NULL, .line = at->line, .column = at->column, .length = at->length},
         at->line_text}};
    if (!*at->file && origin->text)
        run_on_own_stack(find_users_file, &search);
    return search.place;
}
