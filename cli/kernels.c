/* focal kernels: builds a file of OpenCL C, and prints what the layer knows about its kernels. */
#include "command.h"
#include "json.h"
#include "message.h"
#include "report/config/text_file.h"
#include "system/signatures.h"
#include "target/target.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MAX_SOURCE_SIZE = 64 << 20 };
enum { JSON, DEVICE, TARGET, FLAG_COUNT };

static const struct flag flags[FLAG_COUNT + 1] = {
    [JSON] = {"json", NULL, "print JSON", NULL},
    [DEVICE] = {"device", "N", "build for the device that `focal devices` numbers N; the default is 0", NULL},
    [TARGET] = {"target", .option = "target"},
};

/* The compiler's options have one dash and the command's have two. Moves the former from `arguments` to `options`. */
static void take_build_options(struct arguments *arguments, struct text *options)
{
    int kept = 1;
    for (int i = 1; i < arguments->count; i++) {
        char *word = arguments->words[i];
        if (word[0] != '-' || word[1] == '-' || strcmp(word, "-h") == 0) {
            arguments->words[kept++] = word;
            continue;
        }
        text_printf(options, "%s ", word);
        bool value_follows = word[1] && strchr("DUI", word[1]) && !word[2];
        if (value_follows && ++i < arguments->count)
            text_printf(options, strchr(arguments->words[i], ' ') ? "\"%s\" " : "%s ", arguments->words[i]);
    }
    arguments->count = kept;
}

static unsigned parse_device_number(const char *value)
{
    char *end;
    long number = strtol(value, &end, 10);
    if (end == value || *end || number < 0 || number > INT_MAX)
        fail(EXIT_USAGE, "bad value '%s' for --device: expected a number from `focal devices`", value);
    return (unsigned)number;
}

static void read_source(const char *path, struct text *source)
{
    int error = text_file_read(source, path, MAX_SOURCE_SIZE);
    if (error)
        fail(EXIT_USAGE, "cannot read '%s': %s", path, error == EILSEQ ? "it is not text" : strerror(error));
    text_printf(source, "\n"); /* drivers refuse an empty source */
}

/* Not every driver understands quotes in options, so an awkward folder is named through an open descriptor. */
static void add_include_folder(struct text *options, const char *path)
{
    char *absolute = realpath(path, NULL);
    if (!absolute)
        return;
    const char *folder = dirname(absolute);
    if (strpbrk(folder, " \t\n\"'\\"))
        text_printf(options, "-I /proc/%d/fd/%d", getpid(), open(folder, O_PATH | O_CLOEXEC));
    else
        text_printf(options, "-I %s", folder);
    free(absolute);
}

static void format_bytes(struct text *line, uint64_t count)
{
    text_printf(line, "%llu byte%s", (unsigned long long)count, plural(count));
}

static void print_parameter(size_t index, const json_t *parameter, int name_width)
{
    const char *kind = member_string(parameter, "kind"), *written = member_string(parameter, "type");
    const char *resolved = member_string(parameter, "resolved_type");
    bool is_pointer = strcmp(kind, "pointer") == 0;
    uint64_t size = member_count(parameter, is_pointer ? "element_size" : "size");
    struct text line = {0};
    if (is_pointer)
        text_printf(&line, "%s pointer to ", member_string(parameter, "address_space"));
    text_printf(&line, "%s", *written ? written : "(the driver does not tell)");
    if (resolved && strcmp(resolved, written) != 0)
        text_printf(&line, " = %s", resolved);
    if (size && (is_pointer || strcmp(kind, "value") == 0)) {
        text_printf(&line, ", ");
        format_bytes(&line, size);
        text_printf(&line, "%s", is_pointer ? " each" : "");
    }
    const char *use = member_string(parameter, "use");
    if (use)
        text_printf(&line, "; %s", use);
    print_line("  %2zu  %-*s  %s", index, name_width, member_string(parameter, "name"), text_string(&line));
    text_free(&line);
}

static void print_figures(const json_t *kernel)
{
    printf("  work-group size: at most %llu, best a multiple of %llu",
           (unsigned long long)member_count(kernel, "max_work_group_size"),
           (unsigned long long)member_count(kernel, "preferred_work_group_multiple"));
    const json_t *required = json_object_get(kernel, "required_work_group_size");
    for (size_t i = 0; i < json_array_size(required); i++)
        printf("%s%lld", i ? " x " : "; must be ", json_integer_value(json_array_get(required, i)));
    struct text line = {0};
    text_printf(&line, "\n  memory: ");
    format_bytes(&line, member_count(kernel, "local_memory"));
    text_printf(&line, " local, ");
    format_bytes(&line, member_count(kernel, "private_memory"));
    text_printf(&line, " private\n");
    print_text(&line, stdout);
}

static void print_kernel(const json_t *kernel)
{
    const char *signature = member_string(kernel, "signature");
    const json_t *parameters = json_object_get(kernel, "parameters"), *parameter;
    putchar('\n');
    print_line("%s", signature ? signature : member_string(kernel, "name"));
    size_t i;
    int name_width = 0;
    json_array_foreach (parameters, i, parameter) {
        int width = (int)strlen(member_string(parameter, "name"));
        name_width = width > name_width ? width : name_width;
    }
    json_array_foreach (parameters, i, parameter)
        print_parameter(i, parameter, name_width);
    print_figures(kernel);
    if (member_string(kernel, "source_not_read"))
        print_line("  the source was not read, so this is only what the driver tells: %s",
                   member_string(kernel, "source_not_read"));
}

static void print_kernels(const json_t *description)
{
    const json_t *kernels = json_object_get(description, "kernels");
    size_t count = json_array_size(kernels);
    print_line("%zu kernel%s, built for %s", count, plural(count), member_string(description, "device"));
    for (size_t i = 0; i < count; i++)
        print_kernel(json_array_get(kernels, i));
}

static void print_shortfalls(const json_t *description, const char *path)
{
    const json_t *shortfalls = json_object_get(description, "portability"), *shortfall;
    if (!shortfalls)
        return;
    putchar('\n');
    size_t i;
    json_array_foreach (shortfalls, i, shortfall) {
        const char *file = member_string(shortfall, "file");
        struct text place = {0};
        text_printf(&place, "%s", file && *file ? file : path);
        if (file)
            text_printf(&place, ":%llu", (unsigned long long)member_count(shortfall, "line"));
        print_line("%s: %s: %s [%s]", text_string(&place), member_string(shortfall, "severity"),
                   member_string(shortfall, "message"), member_string(shortfall, "rule"));
        text_free(&place);
    }
    const char *unchecked = member_string(description, "features_unchecked");
    if (unchecked)
        print_line("Extensions and features were not checked, because %s.", unchecked);
    else if (!json_array_size(shortfalls))
        print_line("Nothing exceeds the target%s.", plural(targets.count));
}

static int list_kernels(struct arguments *arguments)
{
    struct text source = {0}, options = {0};
    take_build_options(arguments, &options);
    bool as_json = false;
    unsigned device = 0;
    const char *value;
    for (int flag; (flag = next_flag(arguments, &value)) >= 0;) {
        if (flag == JSON)
            as_json = true;
        else if (flag == DEVICE)
            device = parse_device_number(value);
        else if (!targets_load(&targets, value, say))
            exit(EXIT_USAGE);
    }
    expect_operands(arguments, 1, 1);
    read_source(arguments->words[0], &source);
    add_include_folder(&options, arguments->words[0]);

    json_t *description = describe_kernels(&(struct compilation){text_string(&source), text_string(&options), device});
    const char *problem = member_string(description, "problem"), *log = member_string(description, "log");
    if (problem)
        say("cannot describe the kernels of '%s': %s", arguments->words[0], problem);
    else if (as_json)
        print_json(description, stdout);
    else
        print_kernels(description);
    if (!problem && !as_json)
        print_shortfalls(description, arguments->words[0]);
    if (log && *log)
        fprintf(stderr, "%s\n", log);
    int status = problem ? EXIT_FAILURE : EXIT_SUCCESS;
    json_decref(description);
    text_free(&source);
    text_free(&options);
    return status;
}

const struct command kernels_command = {
    .name = "kernels",
    .operands = "FILE.cl [BUILD OPTION...] [OPTION...]",
    .summary = "show the signatures and limits of the kernels in a file",
    .description = "Builds FILE.cl and shows each kernel's signature, with typedefs resolved and sizes, and its\n"
                   "work-group and memory figures. Build options, such as -D and -I, go to the driver.",
    .flags = flags,
    .run = list_kernels,
};
