#include "source/includes.h"

#include "base/hash.h"
#include "report/config/text_file.h"

#include <string.h>
#include <sys/stat.h>

enum { MAX_FILES = 256, MAX_DEPTH = 16, MAX_FILE_SIZE = 16 << 20 };

struct span {
    const char *start;
    size_t length;
};

struct check_layout {
    struct includes *includes;
    const char *options;
    size_t depth, file_count;
    uint64_t files[MAX_FILES]; /* hashes of their devices and inodes */
};

static void scan_text(struct check_layout *check_layout, const char *text, struct span folder);

static const char *skip_blanks(const char *text)
{
    return text + strspn(text, " \t");
}

static bool is_new(struct check_layout *check_layout, const struct stat *status)
{
    uint64_t identity = hash_bytes(&status->st_ino, sizeof status->st_ino, status->st_dev);
    for (size_t i = 0; i < check_layout->file_count; i++) {
        if (check_layout->files[i] == identity)
            return false;
    }
    check_layout->includes->is_opaque |= check_layout->file_count == MAX_FILES || check_layout->depth == MAX_DEPTH;
    if (check_layout->includes->is_opaque)
        return false;
    check_layout->files[check_layout->file_count++] = identity;
    return true;
}

static void scan_file(struct check_layout *check_layout, const char *path)
{
    struct includes *includes = check_layout->includes;
    struct text text = {0};
    includes->is_opaque |= text_file_read(&text, path, MAX_FILE_SIZE) != 0;
    includes->hash = hash_bytes(text_string(&text), text.length, includes->hash);
    check_layout->depth++;
    scan_text(check_layout, text_string(&text), (struct span){path, (size_t)(strrchr(path, '/') - path)});
    check_layout->depth--;
    text_free(&text);
}

/* Returns whether the file is there. */
static bool try_folder(struct check_layout *check_layout, struct span folder, struct span name)
{
    struct text path = {0};
    struct stat status;
    text_printf(&path, "%.*s/%.*s", name.start[0] == '/' ? 0 : (int)folder.length, folder.start, (int)name.length,
                name.start);
    bool exists = stat(text_string(&path), &status) == 0 && S_ISREG(status.st_mode);
    check_layout->includes->is_opaque |= path.truncated;
    check_layout->includes->hash = hash_bytes(&exists, sizeof exists, check_layout->includes->hash);
    if (exists && is_new(check_layout, &status))
        scan_file(check_layout, path.bytes);
    text_free(&path);
    return exists;
}

/* The value of an option, which may be in quotes. */
static struct span read_value(const char *text)
{
    text = skip_blanks(text);
    bool is_quoted = *text == '"';
    return (struct span){text + is_quoted, strcspn(text + is_quoted, is_quoted ? "\"" : " \t\r\n")};
}

/* Drivers differ on the order of the search, so every candidate counts. */
static void scan_name(struct check_layout *check_layout, struct span name, struct span folder)
{
    bool exists = try_folder(check_layout, folder, name);
    exists |= try_folder(check_layout, (struct span){".", 1}, name);
    for (const char *option = strstr(check_layout->options, "-I"); option; option = strstr(option + 1, "-I"))
        exists |= try_folder(check_layout, read_value(option + strlen("-I")), name);
    check_layout->includes->has_missing |= !exists;
}

/* Skips what the preprocessor takes for a space within a line. */
static const char *skip_spaces(const char *text)
{
    for (;;) {
        text = skip_blanks(text);
        const char *comment_end = strncmp(text, "/*", 2) == 0 ? strstr(text + 2, "*/") : NULL;
        if (!comment_end && strncmp(text, "\\\n", 2) != 0)
            return text;
        text = (comment_end ? comment_end : text) + 2;
    }
}

static void scan_line(struct check_layout *check_layout, const char *line, struct span folder)
{
    line = skip_spaces(line);
    if (*line != '#')
        return;
    line = skip_spaces(line + 1);
    if (strncmp(line, "include", strlen("include")) != 0)
        return;
    line = skip_spaces(line + strlen("include"));
    if (*line == '"' || *line == '<')
        scan_name(check_layout, (struct span){line + 1, strcspn(line + 1, "\">\n")}, folder);
    else
        check_layout->includes->is_opaque = true;
}

static const char *skip_spaces_and_lines(const char *text)
{
    for (;; text++) {
        text = skip_spaces(text);
        text += strncmp(text, "//", 2) == 0 ? strcspn(text, "\n") : 0;
        if (*text != '\r' && *text != '\n')
            return text;
    }
}

static bool has_empty_brackets(const char *text)
{
    for (const char *at = text; (at = strchr(at, '('));) {
        const char *inside = skip_spaces_and_lines(++at);
        inside += strncmp(inside, "void", strlen("void")) == 0 ? strlen("void") : 0;
        if (*skip_spaces_and_lines(inside) == ')')
            return true;
    }
    return false;
}

static void scan_text(struct check_layout *check_layout, const char *text, struct span folder)
{
    check_layout->includes->has_empty_brackets |= has_empty_brackets(text);
    check_layout->includes->has_missing |= strstr(text, "__has_include") != NULL;
    for (const char *line = text; *line && !check_layout->includes->is_opaque; line += *line != '\0') {
        scan_line(check_layout, line, folder);
        line += strcspn(line, "\r\n");
    }
}

void includes_add(struct includes *includes, const char *text, const char *options)
{
    static const struct span here = {".", 1};
    struct check_layout check_layout = {.includes = includes, .options = options};
    for (const char *option = strstr(options, "-include "); option; option = strstr(option + 1, "-include "))
        scan_name(&check_layout, read_value(option + strlen("-include ")), here);
    scan_text(&check_layout, text, here);
}
