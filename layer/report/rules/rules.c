/* The table of rules, and finding rules by id, family or glob. */
#include "report/rules/rules.h"

#include "base/ascii.h"
#include "base/macros.h"

#include <fnmatch.h>

const struct rule_info rules[RULE_COUNT] = {
#define RULE(name, id, severity, ...) {id, SEVERITY_##severity, __VA_ARGS__},
#include "report/rules/all.def"
#undef RULE
};

static const char *const severity_names[] = {
    [SEVERITY_NOTE] = "note",
    [SEVERITY_WARNING] = "warning",
    [SEVERITY_ERROR] = "error",
};

const char *severity_name(enum severity severity)
{
    return severity_names[severity];
}

bool severity_find(const char *name, enum severity *severity)
{
    for (size_t i = 0; i < LENGTH(severity_names); i++) {
        if (equal_ignoring_case(name, severity_names[i])) {
            *severity = (enum severity)i;
            return true;
        }
    }
    return false;
}

const struct rule_info *rule_find(const char *id)
{
    for (size_t i = 0; i < RULE_COUNT; i++) {
        if (equal_ignoring_case(id, rules[i].id))
            return &rules[i];
    }
    return NULL;
}

bool rule_matches(const char *pattern, const char *id)
{
    return glob_matches(pattern, id, FNM_LEADING_DIR);
}

bool any_rule_matches(const char *pattern)
{
    for (size_t i = 0; i < RULE_COUNT; i++) {
        if (rule_matches(pattern, rules[i].id))
            return true;
    }
    return false;
}
