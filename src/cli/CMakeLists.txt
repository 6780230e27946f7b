if(NOT TARGET tilewright_report)
  return()
endif()

add_executable(tilewright_cli help.c main.c options.c suggest.c
  bench.c machine.c)
set_target_properties(tilewright_cli PROPERTIES OUTPUT_NAME tilewright)
target_link_libraries(tilewright_cli PRIVATE tilewright tilewright_report tilewright_bench)
install(TARGETS tilewright_cli)
