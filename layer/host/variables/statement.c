/* Finds the statement around a call, and the names that it uses. */
#include "host/variables/statement.h"

#include "base/ascii.h"
#include "base/text.h"

#include <string.h>

enum { MAX_STATEMENT_LINES = 24 };

/* The last character before `at` that is not white space. */
static char character_before(const char *source, const char *at)
{
    while (at > source && strchr(" \t\r\n", at[-1]))
        at--;
    return at > source ? at[-1] : ';';
}

static bool is_fortran(const char *path)
{
    const char *extension = strrchr(path, '.');
    return extension && (extension[1] == 'f' || extension[1] == 'F');
}

/* A call that spans lines may be recorded at any of them. */
struct statement read_statement(const struct location *place)
{
    const struct source_file *file = place->file && place->line ? source_file_open(place->file) : NULL;
    if (!file)
        return (struct statement){0};
    unsigned first = place->line, last = place->line;
    int open = open_parentheses(source_line(file, last), source_line(file, last + 1));
    while (last - place->line < MAX_STATEMENT_LINES &&
           (open > 0 || character_before(file->text, source_line(file, last + 1)) == '&')) {
        last++;
        open += open_parentheses(source_line(file, last), source_line(file, last + 1));
    }
    while (first > 1 && place->line - first < MAX_STATEMENT_LINES &&
           strchr("&,(", character_before(file->text, source_line(file, first))))
        first--;
    return (struct statement){
        file, first, last, source_line(file, first), source_line(file, last + 1), is_fortran(place->file)};
}

static bool starts_with_name(const struct statement *statement, const char *text, const char *name)
{
    for (; *name; text++, name++) {
        if (statement->fortran ? ascii_lower(*text) != ascii_lower(*name) : *text != *name)
            return false;
    }
    return true;
}

/* The next use of a variable of that name: neither part of a word, nor a member, nor the target of an assignment. */
static const char *next_use(const struct statement *statement, const char *from, const char *name)
{
    size_t length = strlen(name);
    for (const char *at = from; length && at < statement->end; at++) {
        if (!starts_with_name(statement, at, name))
            continue;
        const char *after = at + length + strspn(at + length, " \t");
        bool joined = at > statement->file->text && (is_word_character(at[-1]) || at[-1] == '.');
        if (!joined && !is_word_character(at[length]) && (after[0] != '=' || after[1] == '='))
            return at;
    }
    return NULL;
}

bool statement_uses(const struct statement *statement, const char *name)
{
    return statement->file && next_use(statement, statement->start, name);
}

bool may_have_address(const struct statement *statement, const char *name, unsigned declared_at, bool is_aggregate)
{
    const char *declaration = statement->file ? source_line(statement->file, declared_at) : NULL;
    if (!declaration || declaration >= statement->end)
        return false;
    if (statement_uses(statement, name))
        return true;
    if (has_compound_literal(statement->start, statement->end))
        return false;
    const char *next_line = source_line(statement->file, declared_at + 1);
    const char *first = memmem(declaration, (size_t)(next_line - declaration), name, strlen(name));
    for (const char *at = first ? first + 1 : next_line; (at = next_use(statement, at, name)); at++) {
        char before = character_before(statement->file->text, at);
        if (is_aggregate || before == (statement->fortran ? '(' : '&'))
            return true;
    }
    return false;
}

/* Whether the line calls a function that the statement calls too. */
static bool has_same_call(const struct statement *statement, const char *line, const char *end)
{
    const char *name = statement->start;
    for (const char *at = name; at < statement->end; at++) {
        size_t length = (size_t)(at - name);
        bool is_call = *at == '(' && length > strlen("if") && strncmp(name, "sizeof", length) != 0;
        if (is_call && memmem(line, (size_t)(end - line), name, length + 1))
            return true;
        if (!is_word_character(*at))
            name = at + 1;
    }
    return false;
}

/* The position of the first of the ascending `lines` that is not before `line`. */
static size_t first_from(const unsigned *lines, size_t count, unsigned line)
{
    size_t low = 0;
    while (low < count) {
        size_t middle = low + (count - low) / 2;
        if (lines[middle] < line)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

bool call_is_repeated_with_literal(const struct statement *statement)
{
    const struct source_file *file = statement->file;
    size_t function = first_from(file->function_ends, file->function_end_count, statement->first_line);
    unsigned first = function ? file->function_ends[function - 1] : 0;
    unsigned last = function < file->function_end_count ? file->function_ends[function] : file->line_count;
    for (size_t i = first_from(file->literal_lines, file->literal_line_count, first);
         i < file->literal_line_count && file->literal_lines[i] <= last; i++) {
        unsigned line = file->literal_lines[i];
        if ((line < statement->first_line || line > statement->last_line) &&
            has_same_call(statement, source_line(file, line), source_line(file, line + 1)))
            return true;
    }
    return false;
}
