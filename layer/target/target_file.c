/* Takes each device of a file apart, and names the line of the first thing that is wrong. */
#include "target/target_file.h"

#include "base/allocate.h"
#include "base/intern.h"
#include "base/text.h"
#include "report/config/options.h"
#include "report/config/text_file.h"
#include "target/json_reader.h"

#include <errno.h>
#include <string.h>

enum { MAX_FILE_MEGABYTES = 4, MAX_DEVICES = 64 };

struct reading {
    const char *path;
    problem_printer *print_problem;
    bool has_failed;
};

static void reject(struct reading *reading, const struct json *value, const char *key, const char *expected)
{
    if (!reading->has_failed)
        reading->print_problem("%s:%u: \"%s\" must be %s", reading->path, value->line, key, expected);
    reading->has_failed = true;
}

/* NULL if it is missing or null, or of another type, which is an error. */
static const struct json *member(struct reading *reading, const struct json *object, const char *key,
                                 enum json_kind kind)
{
    static const char *const expected[] = {[JSON_KIND_BOOLEAN] = "true or false",
                                           [JSON_KIND_COUNT] = "a whole number, 0 or more",
                                           [JSON_KIND_STRING] = "a string",
                                           [JSON_KIND_ARRAY] = "a list"};
    const struct json *value = json_member(object, key);
    if (value && value->kind != kind && value->kind != JSON_KIND_NULL)
        reject(reading, value, key, expected[kind]);
    return value && value->kind == kind ? value : NULL;
}

static const char *string_member(struct reading *reading, const struct json *object, const char *key)
{
    const struct json *value = member(reading, object, key, JSON_KIND_STRING);
    return value ? value->string : NULL;
}

/* The same, for an array whose elements are all of one kind. */
static const struct json *list_member(struct reading *reading, const struct json *object, const char *key,
                                      enum json_kind kind)
{
    static const char *const expected[] = {[JSON_KIND_COUNT] = "a list of whole numbers, 0 or more",
                                           [JSON_KIND_STRING] = "a list of strings",
                                           [JSON_KIND_OBJECT] = "a list of objects"};
    const struct json *list = member(reading, object, key, JSON_KIND_ARRAY);
    FOR_EACH_JSON (element, list) {
        if (element->kind != kind) {
            reject(reading, element, key, expected[kind]);
            return NULL;
        }
    }
    return list;
}

/* NULL unless the list was in the file. Frees the words. */
static const char *finish_words(struct text *words, const struct json *list)
{
    const char *lasting = list ? intern(text_string(words)) : NULL;
    text_free(words);
    return lasting;
}

static const char *read_words(struct reading *reading, const struct json *device, const char *key)
{
    const struct json *list = list_member(reading, device, key, JSON_KIND_STRING);
    struct text words = {0};
    FOR_EACH_JSON (word, list)
        text_printf(&words, "%s%s", words.length ? " " : "", word->string);
    return finish_words(&words, list);
}

static opencl_version read_version(struct reading *reading, const struct json *device, const char *key,
                                   const char *expected)
{
    const struct json *value = member(reading, device, key, JSON_KIND_STRING);
    opencl_version version = parse_version(value ? value->string : NULL);
    if (value && *value->string && version == UNKNOWN_VERSION)
        reject(reading, value, key, expected);
    return version;
}

static void read_limit(struct reading *reading, const struct json *device, const struct limit *row,
                       struct limits *limits)
{
    if (row->kind != LIMIT_SIZES) {
        const struct json *value =
            member(reading, device, row->key, row->kind == LIMIT_FLAG ? JSON_KIND_BOOLEAN : JSON_KIND_COUNT);
        if (value)
            limits_set(limits, row, 0, value->count);
        return;
    }
    size_t index = 0;
    const struct json *sizes = list_member(reading, device, row->key, JSON_KIND_COUNT);
    FOR_EACH_JSON (size, sizes) {
        if (index < limit_length(row))
            limits_set(limits, row, index++, size->count);
    }
}

static const char *read_image_formats(struct reading *reading, const struct json *device)
{
    const struct json *list = list_member(reading, device, "image_formats", JSON_KIND_OBJECT);
    struct text words = {0};
    FOR_EACH_JSON (format, list) {
        const char *order = string_member(reading, format, "order"), *type = string_member(reading, format, "type");
        if (!order || !type)
            reject(reading, format, "image_formats", "a list of objects that each have an \"order\" and a \"type\"");
        for (const struct image_word *access = image_access_words; !reading->has_failed && access->word; access++) {
            const char *shapes = string_member(reading, format, access->word);
            for (const struct image_word *shape = image_type_words; shapes && shape->word; shape++) {
                if (may_list(shapes, shape->word))
                    text_printf(&words, "%s/%s/%s/%s ", order, type, access->word, shape->word);
            }
        }
    }
    return finish_words(&words, list);
}

static struct target read_device(struct reading *reading, const struct json *device)
{
    const char *name = string_member(reading, device, "name"), *profile = string_member(reading, device, "profile");
    opencl_version version = read_version(reading, device, "version", "a version such as \"OpenCL 1.2\"");
    opencl_version language = read_version(reading, device, "opencl_c_version", "a version such as \"OpenCL C 1.2\"");
    struct target target = {.name = intern(name && *name ? name : reading->path), .limits = limits_begin(version)};
    for (const struct limit *row = limit_table; row->key; row++) {
        /* What came with a later version, the device does not have. */
        if (row->since >= 200 && version < 200)
            limits_set(&target.limits, row, 0, 0);
        read_limit(reading, device, row, &target.limits);
    }
    limits_end(&target.limits, read_words(reading, device, "extensions"));
    target.language_versions = read_words(reading, device, "opencl_c_versions");
    target.language_features = read_words(reading, device, "opencl_c_features");
    target.image_formats = read_image_formats(reading, device);
    target_derive_language(&target, language, profile && strcmp(profile, "EMBEDDED_PROFILE") == 0);
    return target;
}

static void read_devices(struct reading *reading, const struct json *root, struct targets *list)
{
    size_t count = 0;
    const struct json *platforms = list_member(reading, root, "platforms", JSON_KIND_OBJECT);
    FOR_EACH_JSON (platform, platforms) {
        const struct json *devices = list_member(reading, platform, "devices", JSON_KIND_OBJECT);
        FOR_EACH_JSON (device, devices) {
            if (++count > MAX_DEVICES)
                reject(reading, device, "devices", "at most 64 in one file");
            if (reading->has_failed)
                return;
            struct target target = read_device(reading, device);
            targets_add(list, &target);
        }
    }
    if (!count && !reading->has_failed) {
        reading->print_problem("%s:%u: it describes no device; make it with `focal devices --json`", reading->path,
                               (platforms ? platforms : root)->line);
        reading->has_failed = true;
    }
}

static void report_unreadable(const char *path, int error, problem_printer *print_problem)
{
    if (error == EFBIG)
        print_problem("cannot read the target '%s': it is larger than %d MB", path, MAX_FILE_MEGABYTES);
    else if (error == ENOENT)
        print_problem("there is no target '%s': give a file from `focal devices --json`, " FULL_PROFILE_NAME
                      " or " EMBEDDED_PROFILE_NAME,
                      path);
    else
        print_problem("cannot read the target '%s': %s", path, error == EILSEQ ? "it is not text" : strerror(error));
}

bool read_target_file(struct targets *list, const char *path, problem_printer *print_problem)
{
    struct text text = {0};
    struct arena arena = {0};
    struct json_problem problem;
    struct reading reading = {path, print_problem, false};
    size_t earlier = list->count;
    int error = text_file_read(&text, path, MAX_FILE_MEGABYTES << 20);
    const struct json *root = error ? NULL : json_read(text_string(&text), &arena, &problem);
    if (error)
        report_unreadable(path, error, print_problem);
    else if (!root)
        print_problem("%s:%u: it is not the JSON of `focal devices --json`: %s", path, problem.line, problem.cause);
    else
        read_devices(&reading, root, list);
    arena_free(&arena);
    text_free(&text);
    bool is_good = root && !reading.has_failed && !memory_ran_out();
    list->count = is_good ? list->count : earlier;
    return is_good;
}
