/* No driver is asked here, so every macro that is not given with -D is undefined. */
#include "by_hand.h"

#include "reply.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static int usage(void)
{
    fputs("usage: " FRONTEND_NAME
          " [--unit] [--twin KERNEL [--checks BITS] [--stable BITS] [--pocl]] FILE.cl [BUILD_OPTION...]\n"
          "Prints what Focal's layer would be told about the file. --unit adds the preprocessed source.\n"
          "--twin prints the source of that kernel's twin instead, for a GPU or with --pocl for PoCL.\n",
          stderr);
    return 2;
}

/* Of a block of bytes, the text in it is shown. */
static void print_string(const char *bytes, size_t size)
{
    fputs(" \"", stdout);
    for (size_t i = 0; i < size; i++)
        putchar(isprint((unsigned char)bytes[i]) || isspace((unsigned char)bytes[i]) ? bytes[i] : '.');
    putchar('"');
}

static void print_items(struct wire in, int depth, bool shows_unit)
{
    for (struct wire_item item; (item = wire_item(&in)).kind != WIRE_END;) {
        if (item.kind == WIRE_NUMBER) {
            printf(" %" PRIu64, item.number);
        } else if (item.kind == WIRE_SIGNED) {
            printf(" %+" PRId64, (int64_t)item.number);
        } else if (item.kind == WIRE_STRING) {
            print_string(item.string, item.number);
        } else if (shows_unit || strcmp(item.string, "unit") != 0) {
            printf("\n%*s%s", 2 * depth, "", item.string);
            print_items(item.record, depth + 1, shows_unit);
        }
    }
}

/* The strings end the description. */
static void print_twin(struct wire record)
{
    size_t size;
    const char *bytes = wire_bytes(&record, &size);
    struct twin_header header;
    memcpy(&header, bytes, sizeof header);
    puts(bytes + size - header.string_bytes + header.source);
}

int run_by_hand(char **arguments)
{
    bool failed = false, shows_unit = false;
    struct request request = {.address_bits = 64, .unit = wire_of(NULL, 0, &failed)};
    request.wishes = (struct twin_wishes){
        .checks = TWIN_CHECK_BIT(TWIN_CHECK_NAN) - 1, .parameter_bytes = 1024, .spare_local_bytes = 16384};
    struct text source, options = {0};
    for (; *arguments && **arguments == '-'; arguments++) {
        if (strcmp(*arguments, "--unit") == 0) {
            shows_unit = true;
        } else if (strcmp(*arguments, "--twin") == 0 && arguments[1]) {
            request.job = JOB_TWIN;
            request.kernel = *++arguments;
        } else if (strcmp(*arguments, "--checks") == 0 && arguments[1]) {
            request.wishes.checks = (uint32_t)strtoul(*++arguments, NULL, 0);
        } else if (strcmp(*arguments, "--stable") == 0 && arguments[1]) {
            request.wishes.stable_inputs = strtoull(*++arguments, NULL, 0);
        } else if (strcmp(*arguments, "--pocl") == 0) {
            request.wishes.is_cpu = request.wishes.copies_barrier_tails = true;
        } else {
            return usage();
        }
    }
    if (!*arguments)
        return usage();
    if (!read_file(*arguments, &source)) {
        perror(*arguments);
        return 2;
    }
    while (*++arguments)
        text_printf(&options, "%s ", *arguments);
    request.source = source.bytes;
    request.options = text_string(&options);

    struct text reply = reply_to(&request);
    struct wire in = wire_of(reply.bytes, reply.length, &failed);
    if (wire_count(in, "twin")) {
        print_twin(wire_find(in, "twin"));
        return EXIT_SUCCESS;
    }
    printf("reply");
    print_items(in, 1, shows_unit);
    printf("\n");
    return wire_count(in, "failure") ? EXIT_FAILURE : EXIT_SUCCESS;
}
