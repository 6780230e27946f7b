pkg_check_modules(JANSSON IMPORTED_TARGET GLOBAL jansson>=2.13)
if(NOT JANSSON_FOUND)
  message(WARNING "The tilewright command is left out: it needs Jansson (package libjansson-dev).")
  return()
endif()

add_library(tilewright_report STATIC json.c picture.c progress.c spy.c table.c text.c)
target_link_libraries(tilewright_report PUBLIC tilewright PkgConfig::JANSSON m)

# The loop analyser is not linked, but loaded when a run needs it.
target_sources(tilewright_report PRIVATE loops/costs.c loops/diff.c loops/figures.c loops/json.c
  loops/library.c loops/messages.c loops/study.c loops/tables.c loops/text.c loops/tiling.c
  loops/words.c)
if(TARGET tilewright_loops)
  add_dependencies(tilewright_report tilewright_loops)
endif()

pkg_check_modules(PNG IMPORTED_TARGET GLOBAL libpng>=1.6.22)
if(PNG_FOUND)
  target_compile_definitions(tilewright_report PRIVATE TW_HAVE_PNG)
  target_link_libraries(tilewright_report PRIVATE PkgConfig::PNG)
else()
  message(WARNING "PNG pictures and HTML reports are left out: they need libpng (package libpng-dev).")
endif()

if(TARGET tilewright_io)
  target_sources(tilewright_report PRIVATE
    html/chart.c html/page.c html/player.c html/scale.c html/svg.c html/table.c
    loops/charts.c loops/listing.c loops/page.c
    map/coastline_table.c map/coastlines.c map/graticule.c map/grid.c map/view.c
    plume.c plume_budget.c plume_maps.c plume_page.c plume_profile.c)
  target_link_libraries(tilewright_report PRIVATE tilewright_io)
endif()
