/* Splits build options as drivers do, and picks from them. */
#include "parse/options.h"

#include <ctype.h>
#include <string.h>

void append_all(string_list *list, const char *const *strings, size_t count)
{
    for (size_t i = 0; i < count; i++)
        APPEND(*list, strings[i]);
}

/* Double quotes hold a word together, and are dropped. NULL at the end. */
static const char *next_word(const char **options)
{
    const char *at = *options;
    while (isspace((unsigned char)*at))
        at++;
    if (!*at)
        return NULL;
    struct text word = {0};
    for (bool is_quoted = false; *at && (is_quoted || !isspace((unsigned char)*at)); at++) {
        if (*at == '"') {
            is_quoted = !is_quoted;
            continue;
        }
        at += at[0] == '\\' && (at[1] == '"' || at[1] == ' ');
        text_append(&word, at, 1);
    }
    *options = at;
    return text_string(&word);
}

/* What follows the flag, in the same word or in the next. */
static const char *value_of(const char *word, const char *flag, const char **options)
{
    const char *value = word[strlen(flag)] ? word + strlen(flag) : next_word(options);
    return value ? value : "";
}

static unsigned version_named(const char *name)
{
    bool is_c = strncasecmp(name, "CL", 2) == 0 && isdigit((unsigned char)name[2]) && name[3] == '.' &&
                isdigit((unsigned char)name[4]);
    return is_c ? (unsigned)((name[2] - '0') * 100 + (name[4] - '0') * 10) : 0;
}

struct build_options read_build_options(const struct request *request)
{
    static const char *const meaningful[] = {"-cl-single-precision-constant", "-cl-fast-relaxed-math",
                                             "-cl-finite-math-only"};
    struct build_options options = {.version = 120};
    const char *rest = request->options;
    for (const char *word; (word = next_word(&rest));) {
        if (starts_with(word, "-D"))
            APPEND(options.definitions, format("-D%s", value_of(word, "-D", &rest)));
        else if (starts_with(word, "-U"))
            APPEND(options.definitions, format("-U%s", value_of(word, "-U", &rest)));
        else if (starts_with(word, "-I"))
            APPEND(options.folders, value_of(word, "-I", &rest));
        else if (strcmp(word, "-include") == 0)
            APPEND(options.preincluded, value_of(word, "-include", &rest));
        else if (starts_with(word, "-cl-std="))
            options.version = version_named(word + strlen("-cl-std="));
        for (size_t i = 0; i < LENGTH(meaningful); i++) {
            if (strcmp(word, meaningful[i]) == 0)
                APPEND(options.language, word);
        }
    }
    /* Drivers differ in their default, and in which of several options holds. */
    const struct macro *version = driver_macro(request, "__OPENCL_C_VERSION__");
    if (options.version && version && version->value >= 100)
        options.version = (unsigned)version->value;
    if (options.version > 300)
        options.version = 300;
    APPEND_STRINGS(options.language, "-x", "cl",
                   format("-cl-std=CL%u.%u", options.version / 100, options.version / 10 % 10));
    return options;
}
