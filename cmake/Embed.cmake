# tw_embed(OUTPUT TABLE FILES...) sets OUTPUT to C that defines TABLE, an array of tw_source with
# the files' names and texts, and then an empty element.
function(tw_embed output table)
  set(entries "")
  foreach(path ${ARGN})
    get_filename_component(name ${path} NAME)
    file(READ ${path} digits HEX)
    string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${digits}")
    string(APPEND entries "    {\"${name}\", \"${escaped}\"},\n")
  endforeach()
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARGN})
  set(${output} "const tw_source ${table}[] = {\n${entries}    {0}};\n" PARENT_SCOPE)
endfunction()
