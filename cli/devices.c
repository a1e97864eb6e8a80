/* The command `focal devices`, which prints what is installed. */
#include "command.h"
#include "json.h"
#include "message.h"
#include "system/inventory.h"
#include "system/properties.h"

#include <stdlib.h>
#include <string.h>

enum { VALUE_COLUMN = 30, LINE_WIDTH = 100 };

static void print_bytes(uint64_t bytes)
{
    static const char *const units[] = {"bytes", "KiB", "MiB", "GiB", "TiB"};
    double amount = (double)bytes;
    size_t unit = 0;
    for (; amount >= 1024 && unit + 1 < LENGTH(units); unit++)
        amount /= 1024;
    printf("%.4g %s", amount, units[unit]);
    if (unit)
        printf(" (%llu bytes)", (unsigned long long)bytes);
}

static void print_words(const json_t *words)
{
    size_t column = VALUE_COLUMN;
    for (size_t i = 0; i < json_array_size(words); i++) {
        const char *word = json_string_value(json_array_get(words, i));
        if (i && column + strlen(word) >= LINE_WIDTH) {
            printf("\n%*s", VALUE_COLUMN, "");
            column = VALUE_COLUMN;
        }
        column += (size_t)printf("%s%s", column > VALUE_COLUMN ? " " : "", word);
    }
}

/* The strings have no control characters left. */
static void print_value(enum property_type type, const json_t *value)
{
    switch (type) {
    case PROPERTY_WORDS:
    case PROPERTY_NAMES:
    case PROPERTY_VERSIONS:
        print_words(value);
        break;
    case PROPERTY_NUMBER:
        printf("%lld", json_integer_value(value));
        break;
    case PROPERTY_BYTES:
        print_bytes((uint64_t)json_integer_value(value));
        break;
    case PROPERTY_SIZES:
        for (size_t i = 0; i < json_array_size(value); i++)
            printf("%s%lld", i ? " x " : "", json_integer_value(json_array_get(value, i)));
        break;
    case PROPERTY_FLAG:
        printf("%s", json_is_true(value) ? "yes" : "no");
        break;
    default:
        printf("%s", json_string_value(value));
    }
}

static void print_object(const char *title, size_t number, int indent, const json_t *object,
                         const struct property *properties)
{
    const char *name = member_string(object, properties->key);
    print_line("%*s%s %zu: %s", indent, "", title, number, name ? name : "(no name)");
    for (const struct property *property = properties + 1; property->key; property++) {
        const json_t *value = json_object_get(object, property->key);
        if (!value)
            continue;
        int width = printf("%*s", indent + 2, "");
        for (const char *letter = property->key; *letter; letter++, width++)
            putchar(*letter == '_' ? ' ' : *letter);
        printf("%*s", VALUE_COLUMN - width, "");
        print_value(property->type, value);
        putchar('\n');
    }
}

static void print_platforms(const json_t *platforms)
{
    size_t i, j, device_number = 0;
    const json_t *platform, *device;
    json_array_foreach (platforms, i, platform) {
        printf("%s", i ? "\n" : "");
        print_object("Platform", i, 0, platform, platform_properties);
        const json_t *devices = json_object_get(platform, "devices");
        if (member_string(platform, "problem"))
            print_line("  No devices: %s", member_string(platform, "problem"));
        else if (!json_array_size(devices))
            print_line("  No devices");
        json_array_foreach (devices, j, device)
            print_object("Device", device_number++, 2, device, device_properties);
    }
}

static void say_problems(const json_t *system)
{
    size_t i;
    const json_t *driver;
    json_array_foreach (json_object_get(system, "drivers"), i, driver) {
        if (member_string(driver, "problem"))
            say("the driver of %s is broken: %s", member_string(driver, "file"), member_string(driver, "problem"));
    }
    if (member_string(system, "problem"))
        say("OpenCL as a whole does not start: %s", member_string(system, "problem"));
}

static int list_devices(struct arguments *arguments)
{
    bool as_json = false;
    for (const char *value; next_flag(arguments, &value) >= 0;)
        as_json = true;
    expect_operands(arguments, 0, 0);

    json_t *system = list_platforms_and_drivers(as_json);
    const json_t *platforms = json_object_get(system, "platforms");
    if (as_json)
        print_json(system, stdout);
    else
        print_platforms(platforms);
    fflush(stdout);
    say_problems(system);
    bool found = json_array_size(platforms);
    if (!found)
        say("there is no OpenCL platform; `focal doctor` says how to get one");
    json_decref(system);
    return found ? EXIT_SUCCESS : EXIT_FAILURE;
}

const struct command devices_command = {
    .name = "devices",
    .operands = "[--json]",
    .summary = "list the platforms and devices, with their limits",
    .description = "Lists every platform and device, with the limits that the checks use. A driver that is broken is\n"
                   "named, and does not hide the others. Fails if there is no platform.",
    .flags =
        (const struct flag[]){{"json", NULL, "print JSON, with sizes in bytes and image formats, for --target", NULL},
                              {0}},
    .run = list_devices,
};
