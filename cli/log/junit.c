/* JUnit XML: a test case for each finding, a skipped one for checks that were left out, and an error for a loss. */
#include "log/formats.h"
#include "message.h"
#include "report/output/escape.h"

/* `plain` has nothing that XML forbids. */
static void put_escaped(FILE *stream, const char *plain)
{
    static const char *const entities[] = {['&'] = "&amp;", ['<'] = "&lt;", ['>'] = "&gt;", ['"'] = "&quot;"};
    for (const unsigned char *byte = (const unsigned char *)plain; *byte; byte++) {
        if (*byte < LENGTH(entities) && entities[*byte])
            fputs(entities[*byte], stream);
        else
            fputc(*byte, stream);
    }
}

static void put_attribute(FILE *stream, const char *name, const char *value)
{
    struct text plain = {0};
    append_plain(&plain, value);
    fprintf(stream, " %s=\"", name);
    put_escaped(stream, text_string(&plain));
    fputc('"', stream);
    text_free(&plain);
}

static void open_case(const struct diagnostic *diagnostic, const struct printing *printing)
{
    const struct location *location = &diagnostic->location;
    struct text name = {0};
    if (format_place(&name, location, printing->style.folder))
        text_printf(&name, ": ");
    text_printf(&name, "%s", diagnostic->message);
    fputs("    <testcase", printing->stream);
    put_attribute(printing->stream, "classname", diagnostic->rule);
    put_attribute(printing->stream, "name", text_string(&name));
    if (location->file) {
        put_attribute(printing->stream, "file", path_within(location->file, printing->style.folder));
        fprintf(printing->stream, " line=\"%u\"", location->line);
    }
    fputs(">\n", printing->stream);
    text_free(&name);
}

static void put_case(const struct entry *entry, const struct printing *printing)
{
    FILE *stream = printing->stream;
    const struct diagnostic *diagnostic = &entry->diagnostic;
    bool fails = diagnostic->severity >= printing->failing;
    const char *element = fails ? "failure" : "system-out";
    open_case(diagnostic, printing);
    fprintf(stream, "      <%s", element);
    if (fails) {
        put_attribute(stream, "type", severity_name(diagnostic->severity));
        put_attribute(stream, "message", diagnostic->message);
    }
    fputc('>', stream);
    struct text text = {0};
    format_entry(&text, entry, &(struct text_style){.folder = printing->style.folder});
    put_escaped(stream, text_string(&text));
    text_free(&text);
    fprintf(stream, "</%s>\n    </testcase>\n", element);
}

/* A case about the run as a whole, with one element that has a message. */
static void put_run_case(FILE *stream, const char *name, const char *element, const char *message)
{
    fputs("    <testcase classname=\"focal\"", stream);
    put_attribute(stream, "name", name);
    fprintf(stream, ">\n      <%s", element);
    put_attribute(stream, "message", message);
    fputs("/>\n    </testcase>\n", stream);
}

void print_as_junit(const struct findings *findings, const struct printing *printing)
{
    FILE *stream = printing->stream;
    const char *loss = findings_loss(findings);
    size_t failures = 0, skipped = findings->unchecked.count, cases = findings->count + skipped + (loss != NULL);
    for (size_t i = 0; i < findings->count; i++)
        failures += findings->entries[i].diagnostic.severity >= printing->failing;
    char *counts = format_string("name=\"focal\" tests=\"%zu\" failures=\"%zu\" errors=\"%d\"", cases ? cases : 1,
                                 failures, loss != NULL);
    fprintf(stream, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites %s>\n  <testsuite %s skipped=\"%zu\">\n",
            counts, counts, skipped);
    for (size_t i = 0; i < findings->count; i++)
        put_case(&findings->entries[i], printing);
    for (size_t i = 0; i < skipped; i++) {
        struct text line = {0};
        format_unchecked(&line, &findings->unchecked.lines[i]);
        put_run_case(stream, text_string(&line), "skipped", text_string(&line));
        text_free(&line);
    }
    if (loss)
        put_run_case(stream, "findings may be missing", "error", loss);
    /* Some CI servers take a report without test cases for a broken one. */
    if (!cases)
        fputs("    <testcase classname=\"focal\" name=\"no findings\"/>\n", stream);
    fputs("  </testsuite>\n</testsuites>\n", stream);
    free(counts);
}
