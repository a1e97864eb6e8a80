/* Folds the objects that were created once and left at exit into one list. */
#include "report/output/leftovers.h"

#include "report/wrappers.h"

enum { MAX_LISTED = 6 };

bool leftovers_add(struct leftovers *leftovers, const struct diagnostic *diagnostic, const struct text_style *style)
{
    if (!diagnostic->leftover || diagnostic->severity == SEVERITY_ERROR)
        return false;
    if (leftovers->count++ == 0)
        format_headline(&leftovers->first, diagnostic, style);
    if (leftovers->count > MAX_LISTED)
        return true;
    /* One helper often creates them all. */
    struct text message = {0};
    text_printf(&message, "%s", diagnostic->leftover);
    size_t caller = position_in_stack(diagnostic) + 1;
    if (caller < diagnostic->depth && diagnostic->stack[caller].file) {
        text_printf(&message, ", from ");
        format_place(&message, &diagnostic->stack[caller], style->folder);
    }
    format_note(&leftovers->lines, &(struct note){text_string(&message), true, diagnostic->location, NULL}, style);
    text_free(&message);
    return true;
}

static void format_list(struct text *text, const struct leftovers *leftovers, bool has_failed,
                        const struct text_style *style)
{
    struct text message = {0};
    text_printf(&message, "%zu objects were created once and never released%s", leftovers->count,
                has_failed ? ", by a program that failed" : "");
    const struct rule_info *rule = &rules[RULE_LEAK_OBJECT];
    format_headline(text, &(struct diagnostic){.rule = rule->id, rule->severity, .message = text_string(&message)},
                    style);
    text_free(&message);
    if (has_failed)
        return;
    text_printf(text, "%s", text_string(&leftovers->lines));
    if (leftovers->count > MAX_LISTED) {
        text_printf(&message, "and %zu more, which the JSON log lists", leftovers->count - MAX_LISTED);
        format_note(text, &(struct note){.message = text_string(&message)}, style);
        text_free(&message);
    }
}

void leftovers_format(struct text *text, struct leftovers *leftovers, bool has_failed, const struct text_style *style)
{
    if (leftovers->count == 1)
        text_printf(text, "%s", text_string(&leftovers->first));
    else if (leftovers->count)
        format_list(text, leftovers, has_failed, style);
    text_free(&leftovers->first);
    text_free(&leftovers->lines);
    leftovers->count = 0;
}
