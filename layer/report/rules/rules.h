/* The rule table. It feeds the reports, `focal explain`, SARIF and docs/rules.md. */
#pragma once

#include <stdbool.h>

enum severity { SEVERITY_NOTE, SEVERITY_WARNING, SEVERITY_ERROR };

enum rule {
#define RULE(name, ...) RULE_##name,
#include "report/rules/all.def"
#undef RULE
    RULE_COUNT
};

struct rule_info {
    const char *id; /* family/name, stable for ever */
    enum severity severity;
    const char *summary;     /* one line, without a full stop */
    const char *explanation; /* whole sentences */
    const char *fix;         /* the "help:" line of a finding that gives none of its own */
    const char *faulty, *fixed;
};

extern const struct rule_info rules[RULE_COUNT];

const char *severity_name(enum severity severity);

/* These two ignore letter case. */
bool severity_find(const char *name, enum severity *severity);
const struct rule_info *rule_find(const char *id);

/* `pattern` is a rule's id, a family, or a glob over ids, in any letter case. */
bool rule_matches(const char *pattern, const char *id);
bool any_rule_matches(const char *pattern);
