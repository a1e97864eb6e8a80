/* Prints the table of options for a terminal, for docs/options.md and for the man page. */
#include "report/config/options.h"

#include <string.h>

enum { HELP_WIDTH = 100 };

#define HELP_INDENT "     "

static void describe_for_terminal(struct text *text, const struct option_info *option)
{
    text_printf(text, "  %s=%s", option->key, option->syntax);
    if (*option->initial)
        text_printf(text, "  (default: %s)", option->initial);
    size_t column = HELP_WIDTH;
    for (const char *word = option->description; *word; word += strspn(word, " ")) {
        size_t length = strcspn(word, " ");
        if (column + 1 + length > HELP_WIDTH) {
            text_printf(text, "\n" HELP_INDENT);
            column = strlen(HELP_INDENT);
        }
        text_printf(text, " %.*s", (int)length, word);
        column += 1 + length;
        word += length;
    }
    text_printf(text, "\n");
}

static void describe_as_markdown(struct text *text, const struct option_info *option)
{
    text_printf(text, "| `%s` | `", option->key);
    for (const char *byte = option->syntax; *byte; byte++) {
        if (*byte == '|')
            text_printf(text, "`, `");
        else
            text_append(text, byte, 1);
    }
    text_printf(text, *option->initial ? "` | `%s` | " : "` | %snone | ", option->initial);
    text_printf(text, "%s |\n", option->description);
}

static void describe_for_man(struct text *text, const struct option_info *option)
{
    text_printf(text, ".TP\n.BI %s= %s\n", option->key, option->syntax);
    bool is_code = false;
    for (const char *byte = option->description; *byte; byte++) {
        is_code ^= *byte == '`';
        if (*byte == '`')
            text_printf(text, is_code ? "\\fB" : "\\fR");
        else if (*byte == ' ' && byte[-1] == '.')
            text_printf(text, "\n");
        else
            text_printf(text, *byte == '-' && is_code ? "\\%c" : "%c", *byte);
    }
    text_printf(text, *option->initial ? "\nThe default is %s.\n" : "%s\n", option->initial);
}

void options_describe(struct text *text, enum option_format format)
{
    static const struct {
        const char *heading;
        void (*describe)(struct text *, const struct option_info *);
    } formats[] = {
        [OPTIONS_AS_HELP] = {"Options of Focal " FOCAL_VERSION ", as FOCAL_OPTIONS=key=value:key=value\n",
                             describe_for_terminal},
        [OPTIONS_AS_MARKDOWN] = {"| Key | Values | Default | Effect |\n|---|---|---|---|\n", describe_as_markdown},
        [OPTIONS_AS_MAN] = {"", describe_for_man},
    };
    text_printf(text, "%s", formats[format].heading);
    for (const struct option_info *option = option_table; option->key; option++)
        formats[format].describe(text, option);
}
