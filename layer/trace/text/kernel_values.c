/* Writes numbers, vectors, arrays and structs, whatever the program's locale and floating-point modes are. */
#include "trace/text/kernel_values.h"

#include "base/sizes.h"
#include "objects/type_names.h"
#include "report/output/escape.h"

#include <fenv.h>
#include <float.h>
#include <inttypes.h>
#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_ELEMENTS = 32, HALF_DIGITS = 5 };

union number {
    uint8_t u8;
    uint16_t u16;
    uint32_t u32;
    uint64_t u64;
    float single;
    double wide;
};

static double from_half(uint16_t bits)
{
    int exponent = bits >> 10 & 0x1f, fraction = bits & 0x3ff;
    double magnitude = exponent == 0x1f ? (fraction ? NAN : INFINITY)
                       : exponent       ? ldexp(0x400 + fraction, exponent - 25)
                                        : ldexp(fraction, -24);
    return bits >> 15 ? -magnitude : magnitude;
}

/* With the fewest digits that give the same number back. */
static void write_float(struct text *text, union number number, size_t size)
{
    double value = size == sizeof(double) ? number.wide : size == sizeof(float) ? number.single : from_half(number.u16);
    char digits[32];
    for (int count = HALF_DIGITS; count <= DBL_DECIMAL_DIG; count++) {
        snprintf(digits, sizeof digits, "%.*g", count, value);
        if (size < sizeof(float) || (size == sizeof(float) ? strtof(digits, NULL) : strtod(digits, NULL)) == value)
            break;
    }
    text_printf(text, "%s%s", digits, digits[strspn(digits, "-0123456789")] ? "" : ".0");
}

static void write_integer(struct text *text, union number number, size_t size, bool is_signed)
{
    uint64_t value = size == 1 ? number.u8 : size == 2 ? number.u16 : size == 4 ? number.u32 : number.u64;
    uint64_t sign = UINT64_C(1) << (8 * size - 1);
    if (is_signed)
        text_printf(text, "%" PRId64, (int64_t)((value ^ sign) - sign));
    else
        text_printf(text, "%" PRIu64, value);
}

static union number read_number(const unsigned char *bytes, size_t size)
{
    union number number = {.u64 = 0};
    memcpy(&number, bytes, size);
    return number;
}

static void write_lanes(struct text *text, const struct device_type *type, const unsigned char *bytes)
{
    size_t size = type->number.size;
    text_printf(text, "%s", type->lanes > 1 ? "{" : "");
    for (size_t lane = 0; lane < type->lanes; lane++, bytes += size) {
        text_printf(text, "%s", lane ? ", " : "");
        if (type->number.class == NUMBER_FLOAT)
            write_float(text, read_number(bytes, size), size);
        else
            write_integer(text, read_number(bytes, size), size, *type->name != 'u');
    }
    text_printf(text, "%s", type->lanes > 1 ? "}" : "");
}

static void write_value(struct text *text, const struct type_facts *type, const unsigned char *bytes);

static void write_parts(struct text *text, const struct type_facts *type, const unsigned char *bytes)
{
    bool is_array = type->form == FORM_ARRAY;
    size_t count = is_array ? size_min(type->count, MAX_ELEMENTS) : type->count;
    text_printf(text, "{");
    for (size_t i = 0; i < count; i++) {
        const struct member_facts *member = &type->members[is_array ? 0 : i];
        size_t offset = is_array ? size_multiply(i, member->type->size) : member->offset;
        text_printf(text, "%s", i ? ", " : "");
        if (member->name && *member->name) {
            append_plain(text, member->name);
            text_printf(text, "=");
        }
        if (size_add(offset, member->type->size) <= type->size)
            write_value(text, member->type, bytes + offset);
    }
    text_printf(text, "%s}", count < type->count ? ", ..." : "");
}

static void write_value(struct text *text, const struct type_facts *type, const unsigned char *bytes)
{
    struct device_type built_in = type_by_name(type->name ? type->name : "");
    bool fits_integer = type->size && type->size <= sizeof(uint64_t) && !(type->size & (type->size - 1));
    if (type->form == FORM_ARRAY || type->form == FORM_STRUCT || type->form == FORM_UNION)
        write_parts(text, type, bytes);
    else if (type->form == FORM_POINTER)
        text_printf(text, "pointer");
    else if (built_in.lanes && built_in.size == type->size)
        write_lanes(text, &built_in, bytes);
    else if (fits_integer) /* an enum or a bool */
        write_integer(text, read_number(bytes, type->size), type->size, true);
    else
        text_printf(text, "?");
}

void write_kernel_value(struct text *text, const struct type_facts *type, const void *bytes)
{
    fenv_t programs_modes;
    fegetenv(&programs_modes);
    fesetenv(FE_DFL_ENV);
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0), programs_locale = uselocale(plain);
    write_value(text, type, bytes);
    uselocale(programs_locale);
    if (plain)
        freelocale(plain);
    fesetenv(&programs_modes);
}
