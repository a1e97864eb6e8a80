/* Parses the flags of a subcommand, and prints its help. */
#include "command.h"

#include "base/ascii.h"
#include "message.h"
#include "report/config/options.h"

#include <getopt.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_FLAGS = 48, FIRST_FLAG = 256, FLAG_COLUMN = 31 };

static const char *value_name(const struct flag *flag)
{
    const struct option_info *option = flag->option ? option_find(flag->option) : NULL;
    return !option ? flag->value : option_is_flag(option) ? NULL : option->syntax;
}

static int argument_rule(const struct flag *flag)
{
    if (!value_name(flag))
        return no_argument;
    return !flag->option || option_needs_value(option_find(flag->option)) ? required_argument : optional_argument;
}

static void print_flag(const struct flag *flag)
{
    int width = argument_rule(flag) == optional_argument
                    ? printf("  --%s[=%s]", flag->name, value_name(flag))
                    : printf("  --%s %s", flag->name, value_name(flag) ? value_name(flag) : "");
    printf("%*s", width < FLAG_COLUMN ? FLAG_COLUMN - width : 1, "");
    if (flag->option) {
        const char *description = option_find(flag->option)->description;
        printf("%c%.*s\n", ascii_lower(*description), (int)strcspn(description + 1, "."), description + 1);
    } else {
        puts(flag->description);
    }
}

void print_command_help(const struct command *command)
{
    printf("Usage: focal %s %s\n\n%s\n\nOptions:\n", command->name, command->operands, command->description);
    for (const struct flag *flag = command->flags; flag && flag->name; flag++)
        print_flag(flag);
    print_flag(&(struct flag){.name = "help", .description = "show this text"});
}

static _Noreturn void misuse(const struct command *command, const char *problem, const char *word)
{
    fail(EXIT_USAGE, "%s '%s'; see `focal %s --help`", problem, word, command->name);
}

int next_flag(struct arguments *arguments, const char **value)
{
    const struct command *command = arguments->command;
    struct option known[MAX_FLAGS] = {{"help", no_argument, NULL, 'h'}};
    for (int i = 0; command->flags && command->flags[i].name; i++)
        known[i + 1] = (struct option){command->flags[i].name, argument_rule(&command->flags[i]), NULL, FIRST_FLAG + i};

    int found = getopt_long(arguments->count, arguments->words, command->flags_come_first ? "+:h" : ":h", known, NULL);
    if (found == 'h') {
        print_command_help(command);
        exit(EXIT_SUCCESS);
    }
    if (found == '?' && optopt && optopt < FIRST_FLAG)
        misuse(command, "unknown option", (char[]){'-', (char)optopt, '\0'});
    if (found == '?' || found == ':')
        misuse(command, found == '?' ? "unknown option" : "a value must follow", arguments->words[optind - 1]);
    if (found < 0) {
        arguments->count -= optind;
        arguments->words += optind;
        return -1;
    }
    if (optarg && optarg == arguments->words[optind - 1] && strncmp(optarg, "--", 2) == 0)
        misuse(command, "a value must follow", arguments->words[optind - 2]);
    *value = optarg;
    return found - FIRST_FLAG;
}

void expect_operands(const struct arguments *arguments, int least, int most)
{
    const struct command *command = arguments->command;
    if (arguments->count < least)
        fail(EXIT_USAGE, "usage: focal %s %s", command->name, command->operands);
    if (arguments->count > most)
        misuse(command, "unexpected argument", arguments->words[most]);
}
