/* Runs the clang program as a preprocessor, with the driver's macros in place of its own. libclang cannot preprocess,
 * and its ranges inside macros are wrong. Nothing is written to disk. */
#include "parse/line_markers.h"
#include "parse/options.h"
#include "parse/questions.h"

#include <errno.h>
#include <inttypes.h>
#include <spawn.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

static int file_in_memory(const char *text)
{
    int descriptor = memfd_create("focal", 0);
    if (descriptor < 0 || write(descriptor, text, strlen(text)) != (ssize_t)strlen(text))
        exit_for_lack_of_memory();
    lseek(descriptor, 0, SEEK_SET);
    return descriptor;
}

static void add_virtual_file(string_list *command, const char *path, const char *text)
{
    APPEND_STRINGS(*command, "-Xclang", "-remap-file", "-Xclang",
                   format("%s;/proc/self/fd/%d", path, file_in_memory(text)));
}

/* A macro whose value is not known stands for itself, and is left to the compiler that gets the text. Numbers are spelt
 * so that the limits of the integer types keep their types. */
static const char *driver_definitions(const struct request *request)
{
    struct text text = {0};
    for (const char *const *name = predefined_by_clang; *name; name++)
        text_printf(&text, "#undef %s\n", *name);
    for (size_t i = 0; i < request->macros.count; i++) {
        const struct macro *macro = &request->macros.items[i];
        text_printf(&text, "#undef %s\n", macro->name);
        if (macro->state == MACRO_DEFINED)
            text_printf(&text, "#define %s %s\n", macro->name, macro->name);
        else if (macro->state == MACRO_SIGNED && (int64_t)macro->value < 0)
            text_printf(&text, "#define %s (-%" PRIu64 " - 1)\n", macro->name, ~macro->value);
        else if (macro->state != MACRO_UNDEFINED)
            text_printf(&text, macro->value > INT32_MAX ? "#define %s %#" PRIx64 "%s\n" : "#define %s %" PRIu64 "%s\n",
                        macro->name, macro->value, macro->state == MACRO_UNSIGNED ? "u" : "");
    }
    return text_string(&text);
}

/* The program's definitions come after the driver's, which -D would not. */
static const char *all_definitions(const struct request *request, const struct build_options *options)
{
    struct text text = {0};
    text_printf(&text, "%s", driver_definitions(request));
    for (size_t i = 0; i < options->definitions.count; i++) {
        const char *option = options->definitions.items[i], *name = option + strlen("-D");
        int length = (int)strcspn(name, "=");
        text_printf(&text, "#undef %.*s\n", (int)strcspn(name, "=("), name);
        if (option[1] == 'D')
            text_printf(&text, "#define %.*s %s\n\n", length, name, name[length] ? name + length + 1 : "1");
    }
    return text_string(&text);
}

static string_list clang_command(const struct request *request, const struct build_options *options)
{
    string_list command = {0};
    APPEND(command, LLVM_ROOT "/bin/clang");
    APPEND_STRINGS(command, "-E", "-target", "spir64", "-cl-no-stdinc", "-undef", "-nostdinc", "-Xclang",
                   "-cl-ext=-all", "-Wno-everything", "-Wundef", "-Wmacro-redefined", "-fno-caret-diagnostics",
                   "-fno-crash-diagnostics", "-ferror-limit=0");
    APPEND_STRINGS(command, "-include", DEFINITIONS_FILE);
    append_all(&command, options->language.items, options->language.count);
    add_virtual_file(&command, DEFINITIONS_FILE, all_definitions(request, options));
    for (size_t i = request->headers.count; i--;) {
        const struct source_file *header = &request->headers.items[i];
        add_virtual_file(&command, format(HEADER_FOLDER "/%s", header->name), header->text);
    }
    APPEND_STRINGS(command, "-I", HEADER_FOLDER);
    for (size_t i = 0; i < options->folders.count; i++)
        APPEND_STRINGS(command, "-I", options->folders.items[i]);
    for (size_t i = 0; i < options->preincluded.count; i++)
        APPEND_STRINGS(command, "-include", options->preincluded.items[i]);
    /* Clang would search the working folder first for a source on its standard input. Drivers search it last. */
    add_virtual_file(&command, SOURCE_FILE, request->source);
    APPEND_STRINGS(command, "-I", ".", "-", NULL);
    return command;
}

static const char *first_error(const char *messages)
{
    const char *error = strstr(messages, "error: ");
    if (!error)
        return strstr(messages, "out of memory") ? "clang ran out of memory" : "clang crashed";
    error += strlen("error: ");
    return copy_text(error, strcspn(error, "\n"));
}

const char *preprocess(struct unit *unit, struct text *reply)
{
    struct build_options options = read_build_options(unit->request);
    if (!options.version)
        return "the source is not OpenCL C";
    string_list command = clang_command(unit->request, &options);
    const int streams[] = {file_in_memory("#include \"" SOURCE_FILE "\"\n"), file_in_memory(""), file_in_memory("")};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int i = 0; i < (int)LENGTH(streams); i++)
        posix_spawn_file_actions_adddup2(&actions, streams[i], i);
    pid_t clang;
    int status = 0, error = posix_spawn(&clang, command.items[0], &actions, NULL, (char **)command.items, environ);
    if (error)
        return format("%s cannot be run: %s", command.items[0], strerror(error));
    waitpid(clang, &status, 0);

    const char *messages = unit->preprocessor_messages = read_descriptor(streams[STDERR_FILENO]).bytes;
    read_line_markers(unit, read_descriptor(streams[STDOUT_FILENO]).bytes, &options, reply);
    ask_about_conditions(unit, messages);
    for (size_t i = 0; i < unit->files.count; i++)
        unit->is_unrepeatable |= strstr(unit->files.items[i].text, "__has_include") != NULL;
    return status ? first_error(messages) : NULL;
}
