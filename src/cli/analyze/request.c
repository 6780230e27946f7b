#include "cli/analyze/request.h"

#include <string.h>

cli_request cli_loops_request;
static cli_request *const request = &cli_loops_request;

cli_request *cli_request_of(const cli_job *job) {
    request->files = job->operands;
    request->file_count = job->operand_count;
    request->options.flags = (const char *const *)job->flags;
    request->options.flag_count = job->flag_count;
    return request;
}

static tw_status refuse_too_often(const char *what, int most) {
    return tw_fail(TW_BAD_INPUT, "%s can be given at most %d times", what, most);
}

tw_status cli_take_function(const char *what, const char *text) {
    if (request->function_count == CLI_MAX_NAMES)
        return refuse_too_often(what, CLI_MAX_NAMES);
    if (strchr(text, ','))
        return tw_fail(TW_BAD_INPUT, "%s %s: give each function its own %s", what, text, what);
    request->functions[request->function_count++] = text;
    return TW_OK;
}

tw_status cli_take_parameter(const char *what, const char *text) {
    if (request->parameter_count == CLI_MAX_NAMES)
        return refuse_too_often(what, CLI_MAX_NAMES);
    cli_parameter *parameter = &request->parameters[request->parameter_count++];
    tw_status status = cli_parse_parameter(what, text, parameter);
    const char *name = parameter->name.text;
    for (const cli_parameter *other = request->parameters; other < parameter; other++)
        if (status == TW_OK && strcmp(other->name.text, name) == 0)
            return tw_fail(TW_BAD_INPUT,
                           "%s %s is given twice; analyze compares values written as %s=16,32",
                           what, name, name);
    return status;
}

tw_status cli_take_cache(const char *what, const char *text) {
    if (request->options.cache_levels == TW_MAX_CACHE_LEVELS)
        return refuse_too_often(what, TW_MAX_CACHE_LEVELS);
    return cli_parse_cache(what, text, &request->options.caches[request->options.cache_levels++]);
}
