add_library(transport_weather OBJECT weather.c)
target_include_directories(transport_weather PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(transport_weather PRIVATE PkgConfig::CMOCKA)
tw_add_test(transport_properties properties.c LIBRARIES transport_weather EACH_ISA)
tw_add_test(transport_accuracy accuracy.c LIBRARIES transport_weather)
tw_add_test(transport_refusals refusals.c LIBRARIES transport_weather)

# With tiny caches, small grids are tiled and fetched ahead as large ones are.
add_test(NAME transport_properties_beyond_cache COMMAND test_transport_properties)
set_tests_properties(transport_properties_beyond_cache PROPERTIES
  ENVIRONMENT "HWLOC_SYNTHETIC=l3:1(size=262144) l2:2(size=16384) l1d:1(size=4096) core:1 pu:1")
