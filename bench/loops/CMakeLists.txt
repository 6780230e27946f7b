# The command carries the corpus and the driver as text, so it needs no files beside it.
file(GLOB corpus CONFIGURE_DEPENDS corpus/*.c)
file(GLOB driver CONFIGURE_DEPENDS driver/*.[ch])
tw_embed(corpus_table tw_corpus_sources ${corpus})
tw_embed(driver_table tw_driver_sources ${driver})
set(tables ${CMAKE_CURRENT_BINARY_DIR}/sources.c)
file(CONFIGURE OUTPUT ${tables} @ONLY
  CONTENT "#include \"loops/sources.h\"\n@corpus_table@@driver_table@")

target_sources(tilewright_bench PRIVATE ${tables}
  cachegrind.c call.c growth.c inputs.c kernel.c misses.c prediction.c process.c race.c
  race_programs.c rewriting.c rewriting_text.c suites.c tiles.c tiles_page.c workshop.c)

# No build needs these objects. They put the files where the linter looks.
add_library(tilewright_corpus OBJECT EXCLUDE_FROM_ALL ${corpus} driver/driver.c)
target_link_libraries(tilewright_corpus PRIVATE OpenMP::OpenMP_C)
