/* The `focal` command: picks the subcommand, and prints the overview. */
#include "base/allocate.h"
#include "command.h"
#include "message.h"
#include "report/config/options.h"

#include <errno.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const struct command *const commands[] = {
    &run_command,     &report_command, &doctor_command,  &devices_command,
    &kernels_command, &rules_command,  &explain_command, &doctor_fault_command,
};

static void print_overview(FILE *stream)
{
    fprintf(stream, "Usage: focal COMMAND [ARGUMENT...]\n\n"
                    "Focal finds mistakes in how a program uses OpenCL, while it runs:\n\n"
                    "  focal run -- ./my-program\n\nCommands:\n");
    for (size_t i = 0; i < LENGTH(commands); i++) {
        if (commands[i]->summary)
            fprintf(stream, "  %-9s %s\n", commands[i]->name, commands[i]->summary);
    }
    fprintf(stream, "\n`focal COMMAND --help` describes a command, `focal help options` lists the keys of\n"
                    "FOCAL_OPTIONS, and `focal --version` prints the version.\n");
}

static const struct command *find_command(const char *name)
{
    for (size_t i = 0; i < LENGTH(commands); i++) {
        if (strcmp(name, commands[i]->name) == 0)
            return commands[i];
    }
    if (strchr(name, '/'))
        fail(EXIT_USAGE, "unknown command '%s'; to check a program, use `focal run -- %s`", name, name);
    fail(EXIT_USAGE, "unknown command '%s'; `focal --help` lists the commands", name);
}

static bool asks_for_help(const char *word)
{
    return strcmp(word, "help") == 0 || strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0;
}

/* The other two forms are for the build, which puts them in the manuals. */
static enum option_format find_option_format(const char *flag)
{
    if (flag && strcmp(flag, "--markdown") != 0 && strcmp(flag, "--man") != 0)
        fail(EXIT_USAGE, "unexpected argument '%s'; see `focal --help`", flag);
    return !flag ? OPTIONS_AS_HELP : strcmp(flag, "--man") == 0 ? OPTIONS_AS_MAN : OPTIONS_AS_MARKDOWN;
}

static void print_help(char **words)
{
    const char *topic = words[0];
    if (!topic || asks_for_help(topic)) {
        print_overview(stdout);
    } else if (strcmp(topic, "options") == 0) {
        struct text help = {0};
        options_describe(&help, find_option_format(words[1]));
        print_text(&help, stdout);
    } else {
        print_command_help(find_command(topic));
    }
}

/* A report that went on without some of its input could look clean. */
static void run_out_of_memory(void)
{
    checked(NULL);
}

static void *allocate_for_json(size_t size)
{
    return checked(malloc(size));
}

int main(int argc, char **argv)
{
    on_memory_running_out(run_out_of_memory);
    json_set_alloc_funcs(allocate_for_json, free);
    if (argc < 2) {
        print_overview(stderr);
        return EXIT_USAGE;
    }
    int status = EXIT_SUCCESS;
    if (asks_for_help(argv[1])) {
        print_help(argv + 2);
    } else if (strcmp(argv[1], "--version") == 0 || strcmp(argv[1], "-V") == 0) {
        puts("focal " FOCAL_VERSION);
    } else {
        const struct command *command = find_command(argv[1]);
        status = command->run(&(struct arguments){command, argc - 1, argv + 1});
    }
    if (fflush(stdout) != 0 || ferror(stdout))
        fail(EXIT_USAGE, "cannot write the output: %s", strerror(errno));
    return status;
}
