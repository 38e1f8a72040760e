/* A YAML file that a person wrote: the config file, or a baseline. */
#ifndef GPUINV_DOCUMENT_READ_SETTINGS_FILE_H
#define GPUINV_DOCUMENT_READ_SETTINGS_FILE_H

#include "document/read/yaml.h"

/* Gets each YAML document, as read_yaml_as_text makes it. A failure sets the line. */
typedef bool settings_reader(const cJSON *tree, size_t *line, void *context, struct error *error);

/* The error names the file and the line. */
bool settings_file_parse(const char *name, const char *text, size_t length, settings_reader *read,
                         void *context, struct error *error);

#endif
