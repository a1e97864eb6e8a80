/* Finds the statement around a call, and the names that it uses. */
#include "host/variables/statement.h"

#include "base/allocate.h"
#include "base/text.h"

#include <fcntl.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_SOURCE_SIZE = 16 << 20, MAX_STATEMENT_LINES = 24 };

static char *read_source(const char *path)
{
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    if (file < 0)
        return NULL;
    struct stat status;
    char *source = NULL;
    if (fstat(file, &status) == 0 && S_ISREG(status.st_mode) && status.st_size <= MAX_SOURCE_SIZE)
        source = allocate(1, (size_t)status.st_size + 1);
    if (source && read(file, source, (size_t)status.st_size) < 0)
        source[0] = '\0';
    close(file);
    return source;
}

static const char *next_line(const char *line)
{
    const char *end = strchrnul(line, '\n');
    return *end ? end + 1 : end;
}

static const char *line_numbered(const char *source, unsigned number)
{
    for (; number > 1 && *source; number--)
        source = next_line(source);
    return source;
}

/* The last character before `at` that is not white space. */
static char character_before(const char *source, const char *at)
{
    while (at > source && strchr(" \t\r\n", at[-1]))
        at--;
    return at > source ? at[-1] : ';';
}

static int open_parentheses(const char *start, const char *end)
{
    int count = 0;
    for (; start < end; start++)
        count += (*start == '(') - (*start == ')');
    return count;
}

static bool is_fortran(const char *path)
{
    const char *extension = strrchr(path, '.');
    return extension && (extension[1] == 'f' || extension[1] == 'F');
}

/* A call that spans lines may be recorded at any of them. */
struct statement read_statement(const struct location *place)
{
    char *source = place->file && place->line ? read_source(place->file) : NULL;
    if (!source)
        return (struct statement){0};
    const char *start = line_numbered(source, place->line), *end = next_line(start);
    int open = open_parentheses(start, end);
    for (int lines = 0; lines < MAX_STATEMENT_LINES && (open > 0 || character_before(source, end) == '&'); lines++) {
        open += open_parentheses(end, next_line(end));
        end = next_line(end);
    }
    unsigned first = place->line;
    while (first > 1 && place->line - first < MAX_STATEMENT_LINES && strchr("&,(", character_before(source, start)))
        start = line_numbered(source, --first);
    return (struct statement){source, start, end, is_fortran(place->file)};
}

/* The next use of a variable of that name: neither part of a word, nor a member, nor the target of an assignment. */
static const char *next_use(const struct statement *statement, const char *from, const char *name)
{
    size_t length = strlen(name);
    for (const char *at = from; length && at < statement->end; at++) {
        if ((statement->fortran ? strncasecmp : strncmp)(at, name, length) != 0)
            continue;
        const char *after = at + length + strspn(at + length, " \t");
        bool joined = at > statement->source && (is_word_character(at[-1]) || at[-1] == '.');
        if (!joined && !is_word_character(at[length]) && (after[0] != '=' || after[1] == '='))
            return at;
    }
    return NULL;
}

bool statement_uses(const struct statement *statement, const char *name)
{
    return statement->source && next_use(statement, statement->start, name);
}

/* As in &(cl_int){1} or (size_t[]){1, 2}. */
static bool has_compound_literal(const char *line, const char *end)
{
    for (const char *at = line + 1; at < end; at++) {
        if (at[0] == '{' && at[-1] == ')' && open_parentheses(line, at) > 0)
            return true;
    }
    return false;
}

bool may_have_address(const struct statement *statement, const char *name, unsigned declared_at, bool is_aggregate)
{
    const char *declaration = statement->source ? line_numbered(statement->source, declared_at) : NULL;
    if (!declaration || declaration >= statement->end)
        return false;
    if (statement_uses(statement, name))
        return true;
    if (has_compound_literal(statement->start, statement->end))
        return false;
    const char *first = memmem(declaration, (size_t)(next_line(declaration) - declaration), name, strlen(name));
    for (const char *at = first ? first + 1 : next_line(declaration); (at = next_use(statement, at, name)); at++) {
        char before = character_before(statement->source, at);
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

/* A function is taken to end with a brace in the first column. */
bool call_is_repeated_with_literal(const struct statement *statement)
{
    bool found = false;
    for (const char *line = statement->source; line && *line; line = next_line(line)) {
        if (*line == '}' && line >= statement->start)
            break;
        if (*line == '}')
            found = false;
        else if ((line < statement->start || line >= statement->end) && has_compound_literal(line, next_line(line)))
            found |= has_same_call(statement, line, next_line(line));
    }
    return found;
}
