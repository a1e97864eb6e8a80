/* Shorthands for jansson. */
#pragma once

#include <jansson.h>
#include <stdint.h>
#include <stdio.h>

/* NULL, or 0, if the member is missing or of another type. */
const char *member_string(const json_t *object, const char *key);
uint64_t member_count(const json_t *object, const char *key);

/* Unlike json_string(), accepts any bytes. NULL for NULL. */
json_t *plain_json_string(const char *string);

void print_json(const json_t *value, FILE *stream);
