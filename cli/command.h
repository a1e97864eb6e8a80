/* A subcommand. Its table of flags feeds both the parser and the help. */
#pragma once

#include <stdbool.h>
#include <stdio.h>

enum { EXIT_USAGE = 2 };

struct flag {
    const char *name;
    const char *value; /* its name in the help, or NULL if there is none */
    const char *description;
    const char *option; /* the key of FOCAL_OPTIONS that it sets, whose row then gives the two above */
};

struct arguments {
    const struct command *command;
    int count;
    char **words;
};

struct command {
    const char *name, *operands, *summary, *description;
    const struct flag *flags; /* ends with an empty one */
    bool flags_come_first;    /* what follows the first operand belongs to another program */
    int (*run)(struct arguments *arguments);
};

extern const struct command run_command, report_command, doctor_command, devices_command, kernels_command,
    rules_command, explain_command, doctor_fault_command;

/* The index of the next flag, or -1 when only operands are left in `arguments`. Exits on --help or a bad flag. */
int next_flag(struct arguments *arguments, const char **value);

void print_command_help(const struct command *command);
void expect_operands(const struct arguments *arguments, int least, int most);
