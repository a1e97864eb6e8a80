/* Reads a source file, and notes in one pass what would otherwise be searched for at each call in it. */
#include "host/variables/source_file.h"

#include "base/allocate.h"
#include "base/macros.h"
#include "host/dwarf/binary.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_SOURCE_SIZE = 16 << 20, KEPT_FILES = 8 };

static struct source_file kept_files[KEPT_FILES];

int open_parentheses(const char *start, const char *end)
{
    int count = 0;
    for (; start < end; start++)
        count += (*start == '(') - (*start == ')');
    return count;
}

bool has_compound_literal(const char *start, const char *end)
{
    int open = 0;
    for (const char *at = start; at < end; at++) {
        if (open > 0 && at[0] == '{' && at[-1] == ')')
            return true;
        open += open_parentheses(at, at + 1);
    }
    return false;
}

static bool read_text(struct source_file *file)
{
    int descriptor = open_program_file(file->path);
    if (descriptor < 0)
        return false;
    file->text = allocate(1, file->size + 1);
    bool has_text = file->text && read(descriptor, file->text, file->size) == (ssize_t)file->size;
    close(descriptor);
    return has_text;
}

static bool index_lines(struct source_file *file)
{
    const char *end = file->text + file->size;
    size_t count = 1;
    for (const char *at = file->text; at < end; at++)
        count += *at == '\n';
    file->line_starts = allocate(count, sizeof *file->line_starts);
    file->literal_lines = allocate(count, sizeof *file->literal_lines);
    file->function_ends = allocate(count, sizeof *file->function_ends);
    if (!file->line_starts || !file->literal_lines || !file->function_ends)
        return false;
    for (const char *line = file->text, *line_end; line <= end; line = line_end + 1) {
        line_end = memchr(line, '\n', (size_t)(end - line));
        line_end = line_end ? line_end : end;
        file->line_starts[file->line_count++] = (uint32_t)(line - file->text);
        if (*line == '}')
            file->function_ends[file->function_end_count++] = file->line_count;
        else if (has_compound_literal(line, line_end))
            file->literal_lines[file->literal_line_count++] = file->line_count;
    }
    return true;
}

static void forget(struct source_file *file)
{
    free(file->text);
    free(file->line_starts);
    free(file->literal_lines);
    free(file->function_ends);
    *file = (struct source_file){0};
}

const struct source_file *source_file_open(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size > MAX_SOURCE_SIZE)
        return NULL;
    for (const struct source_file *file = kept_files; file < kept_files + LENGTH(kept_files); file++) {
        if (file->path == path && file->size == (size_t)status.st_size &&
            file->modified.tv_sec == status.st_mtim.tv_sec && file->modified.tv_nsec == status.st_mtim.tv_nsec)
            return file;
    }
    static size_t turn;
    struct source_file *file = &kept_files[turn++ % LENGTH(kept_files)];
    forget(file);
    *file = (struct source_file){.path = path, .modified = status.st_mtim, .size = (size_t)status.st_size};
    if (read_text(file) && index_lines(file))
        return file;
    forget(file);
    return NULL;
}
