/* The warnings are part of a translation, so a cached one and a program from a known binary have them too. */
#include "validate/build/warnings.h"

#include "call/finding.h"
#include "report/config/options.h"
#include "report/identity.h"
#include "source/origin/text_origin.h"

#include <string.h>

static const struct {
    const char *flag;
    enum rule rule;
} warning_rules[] = {
    {"-Wuninitialized", RULE_BUILD_UNINITIALIZED},    {"-Wformat", RULE_BUILD_PRINTF_FORMAT},
    {"-Wreturn-type", RULE_BUILD_MISSING_RETURN},     {"-Wmacro-redefined", RULE_BUILD_MACRO_REDEFINED},
    {"-Wnan-infinity-disabled", RULE_BUILD_NAN_TEST},
};

/* Finding the user's file is slow, and a tuner builds one source a thousand times. */
static bool is_new(enum rule rule, const struct source_diagnostic *warning)
{
    static const char any_build;
    const struct source_location *at = &warning->location;
    uint64_t place = hash_string(at->line_text, hash_string(at->file, (uint64_t)at->line << 32 | at->column));
    bool is_first;
    return !repeat_counter_add(&(struct repeat_key){.site = &any_build, .variant = place, .rule = rule}, false, NULL,
                               &is_first) ||
           is_first;
}

static void report_warning(struct call *call, const struct text_origin *origin, enum rule rule,
                           const struct source_diagnostic *warning, const struct source_diagnostic *note)
{
    struct code_place place = place_of_source(origin, &warning->location);
    struct finding *finding = finding_open_in_kernel(&(struct origin){call->api, call_site(call), NULL}, rule, &place,
                                                     hash_string(warning->location.line_text, 0));
    if (!finding)
        return;
    finding_message(finding, "%s", warning->message);
    if (note) {
        struct code_place other = place_of_source(origin, &note->location);
        finding_related_code(finding, &other, "%s", note->message);
    }
    finding_related(finding, call_site(call), "the program is built here");
    finding_close(finding);
}

static void report_translation(struct call *call, const struct program *program, const struct translation *translation)
{
    struct text_origin origin = {translation->text, translation->options, program->object.created};
    const struct source_diagnostic *end = translation->facts.diagnostics + translation->facts.diagnostic_count;
    for (const struct source_diagnostic *warning = translation->facts.diagnostics; warning < end; warning++) {
        for (size_t i = 0; i < LENGTH(warning_rules); i++) {
            enum rule rule = warning_rules[i].rule;
            if (strcmp(warning->flag, warning_rules[i].flag) == 0 && !options.disable[rule] && is_new(rule, warning))
                report_warning(call, &origin, rule, warning,
                               warning + 1 < end && !*warning[1].flag ? warning + 1 : NULL);
        }
    }
}

void report_source_warnings(struct call *call, struct program *program)
{
    struct translation_list *list = program ? program_hold_translations(program) : NULL;
    for (size_t i = 0; list && i < list->count; i++) {
        const struct translation *translation = list->uses[i].translation;
        if (!translation->failure && translation->facts.diagnostic_count)
            report_translation(call, program, translation);
    }
    translation_list_drop(list);
}
