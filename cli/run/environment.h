/* The variables that switch the layer on. They are set in this process, for the program to inherit. */
#pragma once

/* `scratch` is a folder that lasts as long as the run. */
void environment_add_layer(const char *layer, const char *scratch);
void environment_preload(const char *library, const char *scratch);
void environment_use_loader(const char *loader, const char *scratch);

void environment_add_options(const char *options);
void environment_add_log(const char *path);
