/* tilewright machine */
#include "tilewright/machine.h"
#include "cli/command.h"
#include "report/progress.h"
#include "report/table.h"
#include "report/text.h"

static void record(json_t *result, const tw_machine *machine, const tw_ceilings *ceilings) {
    tw_json_set_text(result, "processor", machine->processor);
    tw_json_set_text(result, "isa", machine->isa);
    tw_json_set_count(result, "vector_bytes", machine->vector_bytes);
    tw_json_set_count(result, "cores", machine->cores);
    tw_json_set_count(result, "threads", ceilings->threads);
    json_t *flops = tw_json_add_object(result, "flops");
    tw_json_set_number(flops, "double", ceilings->flops[TW_DOUBLE]);
    tw_json_set_number(flops, "single", ceilings->flops[TW_SINGLE]);
    json_t *caches = tw_json_add_array(result, "caches");
    for (int level = 0; level < machine->cache_levels; level++) {
        json_t *cache = tw_json_append_cache(caches, level, &machine->caches[level]);
        tw_json_set_number(cache, "bytes_per_second", ceilings->cache_bytes_per_second[level]);
    }
    json_t *memory = tw_json_add_object(result, "memory");
    tw_json_set_count(memory, "bytes", machine->memory_bytes);
    tw_json_set_number(memory, "bytes_per_second", ceilings->memory_bytes_per_second);
}

static void print_levels(const tw_machine *machine, const tw_ceilings *ceilings, FILE *stream) {
    tw_table table = {.align = "lrrrrr"};
    tw_table_row(&table, "", "size", "reading", "line", "ways", "shared by");
    for (int level = 0; level < machine->cache_levels; level++) {
        const tw_cache *cache = &machine->caches[level];
        tw_table_row(&table, tw_text_of("L%d cache", level + 1).text,
                     tw_text_bytes(cache->bytes).text,
                     tw_text_rate(ceilings->cache_bytes_per_second[level], "B").text,
                     tw_text_bytes(cache->line_bytes).text,
                     cache->ways ? tw_text_count(cache->ways).text : "-",
                     tw_text_counted(cache->cores, "core", "cores").text);
    }
    tw_table_row(&table, "Memory", tw_text_bytes(machine->memory_bytes).text,
                 tw_text_rate(ceilings->memory_bytes_per_second, "B").text);
    tw_table_print(&table, stream);
}

static void print(const tw_machine *machine, const tw_ceilings *ceilings, FILE *stream) {
    tw_table table = {0};
    tw_table_row(&table, "Processor", machine->processor);
    tw_table_rowf(&table, "Cores", "%d, measured on %s", machine->cores,
                  tw_text_counted(ceilings->threads, "thread", "threads").text);
    tw_table_rowf(&table, "Kernels", "%s, %d-bit vectors", machine->isa, 8 * machine->vector_bytes);
    tw_table_rowf(&table, "FMA peak", "%s in double precision, %s in single",
                  tw_text_rate(ceilings->flops[TW_DOUBLE], "FLOP").text,
                  tw_text_rate(ceilings->flops[TW_SINGLE], "FLOP").text);
    tw_table_print(&table, stream);
    fputc('\n', stream);
    print_levels(machine, ceilings, stream);
}

static tw_status run(cli_job *job) {
    tw_machine machine;
    tw_ceilings ceilings;
    tw_progress_show("Measuring the ceilings");
    tw_status status = tw_machine_describe(&machine);
    if (status == TW_OK)
        status = tw_machine_measure(&ceilings);
    if (status != TW_OK)
        return status;
    tw_progress_clear();
    record(job->result, &machine, &ceilings);
    if (!job->json)
        print(&machine, &ceilings, job->text);
    return TW_OK;
}

const cli_command cli_machine_command = {
    .name = "machine",
    .summary = "show the caches, the instruction set and the measured ceilings",
    .operands = "",
    .details = "Describes this machine and measures its ceilings: the multiply-add peak, and the\n"
               "speed of reading from each cache and from memory, for all threads together.\n"
               "TILEWRIGHT_ISA (avx512, avx2, neon or portable) chooses other kernels.\n",
    .examples = "  tilewright machine\n"
                "  tilewright machine --threads 1 --json\n",
    .run = run,
};
