/* focal rules and focal explain: print the table of rules. */
#include "report/rules/rules.h"
#include "base/ascii.h"
#include "command.h"
#include "message.h"
#include "report/output/escape.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum { TERMINAL_WIDTH = 80, MARKDOWN_WIDTH = 120 };

static void print_wrapped(const char *text, size_t width)
{
    for (size_t column = 0; *(text += strspn(text, " "));) {
        size_t length = strcspn(text, " ");
        bool fits = column + 1 + length <= width;
        printf("%s%.*s", !column ? "" : fits ? " " : "\n", (int)length, text);
        column = column && fits ? column + 1 + length : length;
        text += length;
    }
    putchar('\n');
}

static void print_example(const char *title, const char *code)
{
    struct text text = {0};
    text_printf(&text, "\n%s:\n\n    ", title);
    append_plain_lines(&text, code, "    ");
    text_printf(&text, "\n");
    print_text(&text, stdout);
}

/* Prose such as `float *` or <name> would otherwise turn into emphasis or HTML. To be freed. */
static char *prose(const char *string, bool markdown)
{
    struct text text = {0};
    bool in_code = false;
    for (const char *byte = string; *byte; byte++) {
        in_code ^= *byte == '`';
        text_printf(&text, "%s%c", markdown && !in_code && strchr("*<|", *byte) ? "\\" : "", *byte);
    }
    text_append(&text, "", 0);
    return checked(text.bytes);
}

static void print_explanation(const struct rule_info *rule, bool markdown)
{
    char *whole[] = {
        format_string("%c%s: %s.", toupper(*severity_name(rule->severity)), severity_name(rule->severity) + 1,
                      rule->summary),
        format_string("%s", rule->explanation),
        format_string("Fix: %s.", rule->fix),
    };
    printf("%s%s\n", markdown ? "### " : "", rule->id);
    for (size_t i = 0; i < LENGTH(whole); i++) {
        char *paragraph = prose(whole[i], markdown);
        putchar('\n');
        print_wrapped(paragraph, markdown ? MARKDOWN_WIDTH : TERMINAL_WIDTH);
        free(paragraph);
        free(whole[i]);
    }
    print_example("Faulty", rule->faulty);
    print_example("Fixed", rule->fixed);
}

static void print_reference(void)
{
    puts("# Rules\n\n"
         "<!-- Generated from layer/report/rules/ by `cmake --build build --target update_rules`. Do not edit. -->\n\n"
         "An **error** breaks the OpenCL specification or memory safety. A **warning** is legal or undecidable, and\n"
         "almost always a bug. A **note** is for information. `focal explain RULE` prints a rule's entry.\n\n"
         "| Rule | Severity | Finds |\n|---|---|---|");
    for (const struct rule_info *rule = rules; rule < rules + RULE_COUNT; rule++) {
        int family = (int)strcspn(rule->id, "/");
        char *summary = prose(rule->summary, true);
        printf("| [`%s`](#%.*s%s) | %s | %s |\n", rule->id, family, rule->id, rule->id + family + 1,
               severity_name(rule->severity), summary);
        free(summary);
    }
    for (const struct rule_info *rule = rules; rule < rules + RULE_COUNT; rule++) {
        size_t family = strcspn(rule->id, "/");
        if (rule == rules || strncmp(rule->id, rule[-1].id, family + 1) != 0)
            printf("\n## %.*s\n", (int)family, rule->id);
        putchar('\n');
        print_explanation(rule, true);
    }
}

static void expect_known(const char *pattern)
{
    if (any_rule_matches(pattern))
        return;
    const char *name = strchr(pattern, '/') ? strchr(pattern, '/') + 1 : pattern;
    for (size_t i = 0; *name && i < RULE_COUNT; i++) {
        if (find_ignoring_case(rules[i].id, name))
            fail(EXIT_USAGE, "no rule matches '%s'; did you mean %s?", pattern, rules[i].id);
    }
    fail(EXIT_USAGE, "no rule matches '%s'; `focal rules` lists them", pattern);
}

static void print_list(const char *pattern)
{
    int width = 0;
    for (size_t i = 0; i < RULE_COUNT; i++) {
        if (rule_matches(pattern, rules[i].id) && (int)strlen(rules[i].id) > width)
            width = (int)strlen(rules[i].id);
    }
    for (size_t i = 0; i < RULE_COUNT; i++) {
        if (rule_matches(pattern, rules[i].id))
            printf("%-*s  %-7s  %s\n", width, rules[i].id, severity_name(rules[i].severity), rules[i].summary);
    }
}

static int list(struct arguments *arguments)
{
    bool markdown = false;
    for (const char *value; next_flag(arguments, &value) >= 0;)
        markdown = true;
    expect_operands(arguments, 0, markdown ? 0 : 1);
    const char *pattern = arguments->count ? arguments->words[0] : "*";
    expect_known(pattern);
    if (markdown)
        print_reference();
    else
        print_list(pattern);
    return EXIT_SUCCESS;
}

static int explain(struct arguments *arguments)
{
    next_flag(arguments, &(const char *){NULL});
    expect_operands(arguments, 1, 1);
    /* People paste the id from a finding, brackets and all. */
    char *pattern = arguments->words[0] + strspn(arguments->words[0], "[");
    pattern[strcspn(pattern, "]")] = '\0';
    expect_known(pattern);
    for (size_t i = 0, printed = 0; i < RULE_COUNT; i++) {
        if (rule_matches(pattern, rules[i].id)) {
            printf("%s", printed++ ? "\n\n" : "");
            print_explanation(&rules[i], false);
        }
    }
    return EXIT_SUCCESS;
}

const struct command rules_command = {
    .name = "rules",
    .operands = "[OPTION...] [FAMILY]",
    .summary = "list the rules",
    .description = "Lists the rules with their severity: all of them, a family, or those that match a glob.",
    .flags = (const struct flag[]){{"markdown", NULL, "print the whole reference as Markdown", NULL}, {0}},
    .run = list,
};

const struct command explain_command = {
    .name = "explain",
    .operands = "RULE",
    .summary = "say what a rule means, with a faulty and a fixed example",
    .description = "Says what a rule means and how to fix it. RULE is an id such as range/overlap, or a family.",
    .run = explain,
};
