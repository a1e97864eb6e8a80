/* Puts accesses and work-items into words. */
#include "validate/footprint/describe.h"

#include "base/text.h"
#include "objects/translation.h"
#include "source/origin/text_origin.h"

#include <inttypes.h>
#include <stdio.h>

void relate_access(struct finding *finding, const struct signature *signature, const struct body_access *access,
                   const char *format, ...)
{
    if (!finding)
        return;
    const struct kernel_body *body = signature_body(signature);
    const struct translation *translation = signature->translation;
    struct text_origin origin = {translation->text, translation->options, signature->program->object.created};
    struct code_place place = place_of_source(
        &origin, &(struct source_location){body_string(body, access->file), access->line, access->column,
                                           access->length, body_string(body, access->line_text), ""});
    struct text text = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&text, format, arguments);
    va_end(arguments);
    finding_related_code(finding, &place, "%s", text_string(&text));
    text_free(&text);
}

struct name witness_name(const struct witness *witness, int64_t dimensions)
{
    struct name name;
    const int64_t *id = witness->work_item;
    if (dimensions == 1)
        snprintf(name.text, sizeof name.text, "work-item %" PRId64, id[0]);
    else if (dimensions == 2)
        snprintf(name.text, sizeof name.text, "work-item (%" PRId64 ", %" PRId64 ")", id[0], id[1]);
    else
        snprintf(name.text, sizeof name.text, "work-item (%" PRId64 ", %" PRId64 ", %" PRId64 ")", id[0], id[1], id[2]);
    return name;
}

const char *advice_for_extra_items(const struct signature *signature)
{
    const struct kernel_body *body = signature ? signature_body(signature) : NULL;
    if (!body)
        return "put the accesses of the extra work-items under an if";
    return body->may_have_barrier ? "put the accesses of the extra work-items under an if, so that they still reach "
                                    "every barrier"
                                  : "return early from the extra work-items";
}
