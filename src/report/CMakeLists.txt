pkg_check_modules(JANSSON IMPORTED_TARGET GLOBAL jansson>=2.13)
if(NOT JANSSON_FOUND)
  message(WARNING "The tilewright command is left out: it needs Jansson (package libjansson-dev).")
  return()
endif()

add_library(tilewright_report STATIC json.c progress.c table.c text.c)
target_link_libraries(tilewright_report PUBLIC PkgConfig::JANSSON m)
