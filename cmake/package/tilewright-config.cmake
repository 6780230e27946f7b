# find_package(tilewright) gives this function, which rewrites loops at build time:
#
#   tilewright_tile(TARGET name SOURCES file.c...
#                   [FUNCTIONS name...] [PARAMS name=value...] [REASSOCIATE] [OPTIONS option...])
#
# The target then compiles the output of `tilewright tile` in place of each source.
if(CMAKE_VERSION VERSION_LESS 3.22)
  set(${CMAKE_FIND_PACKAGE_NAME}_FOUND FALSE)
  set(${CMAKE_FIND_PACKAGE_NAME}_NOT_FOUND_MESSAGE "tilewright_tile needs CMake 3.22 or later")
  return()
endif()
cmake_policy(VERSION 3.22)

get_filename_component(_tilewright_prefix "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
set(TILEWRIGHT_COMMAND "${_tilewright_prefix}/bin/tilewright" CACHE FILEPATH "The command")
unset(_tilewright_prefix)

# What a source may have been given for itself, and its replacement must have too.
function(_tilewright_copy_properties from to)
  foreach(property COMPILE_DEFINITIONS COMPILE_FLAGS COMPILE_OPTIONS INCLUDE_DIRECTORIES
                   OBJECT_DEPENDS)
    get_property(value SOURCE "${from}" PROPERTY ${property})
    set_property(SOURCE "${to}" PROPERTY ${property} "${value}")
  endforeach()
  # An #include "..." looks beside the file first, and the replacement lies elsewhere.
  cmake_path(GET from PARENT_PATH folder)
  get_property(options SOURCE "${from}" PROPERTY COMPILE_OPTIONS)
  set_property(SOURCE "${to}" PROPERTY COMPILE_OPTIONS "-iquote${folder}" ${options})
  # Other sources in the same unit would get neither those flags nor their own folders.
  set_property(SOURCE "${to}" PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()

# The variables that rewrite.cmake runs with. A target's flags are known only once all of the
# project is read, and may depend on the language, which only file(GENERATE) can evaluate.
function(_tilewright_write_script script target config source output options)
  foreach(property COMPILE_DEFINITIONS COMPILE_FLAGS COMPILE_OPTIONS INCLUDE_DIRECTORIES)
    get_property(own_${property} SOURCE "${source}" PROPERTY ${property})
    set(all_${property} "$<TARGET_PROPERTY:${target},${property}>")
  endforeach()
  if(CMAKE_INCLUDE_CURRENT_DIR)
    list(APPEND own_INCLUDE_DIRECTORIES "${CMAKE_CURRENT_BINARY_DIR}" "${CMAKE_CURRENT_SOURCE_DIR}")
  endif()
  string(TOUPPER "CMAKE_C_FLAGS_${config}" config_flags)
  set(shell_flags "${CMAKE_C_FLAGS} ${${config_flags}} ${all_COMPILE_FLAGS} ${own_COMPILE_FLAGS}")
  file(GENERATE OUTPUT "${script}" CONTENT "\
set(command [==[${TILEWRIGHT_COMMAND}]==])
set(options [==[${options}]==])
set(source [==[${source}]==])
set(output [==[${output}]==])
set(compiler [==[${CMAKE_C_COMPILER}]==])
set(sysroot [==[${CMAKE_SYSROOT}]==])
set(standard [==[$<TARGET_PROPERTY:${target},C_STANDARD>]==])
set(extensions [==[$<TARGET_PROPERTY:${target},C_EXTENSIONS>]==])
set(definitions [==[${all_COMPILE_DEFINITIONS};${own_COMPILE_DEFINITIONS}]==])
set(folders [==[${own_INCLUDE_DIRECTORIES};${all_INCLUDE_DIRECTORIES}]==])
set(shell_flags [==[${shell_flags}]==])
set(compile_options [==[${all_COMPILE_OPTIONS};${own_COMPILE_OPTIONS}]==])
include([==[${CMAKE_CURRENT_FUNCTION_LIST_DIR}/rewrite.cmake]==])
" CONDITION "$<AND:$<COMPILE_LANGUAGE:C>,$<STREQUAL:$<CONFIG>,${config}>>" TARGET ${target})
endfunction()

# Headers that the build itself makes must be there before the first list of dependencies is.
function(_tilewright_made_first result target source)
  get_property(files SOURCE "${source}" PROPERTY OBJECT_DEPENDS)
  get_property(headers TARGET ${target} PROPERTY SOURCES)
  list(FILTER headers INCLUDE REGEX "\\.(h|inc)$")
  foreach(header IN LISTS headers)
    get_property(is_generated SOURCE "${header}" PROPERTY GENERATED)
    if(is_generated)
      cmake_path(ABSOLUTE_PATH header BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
      list(APPEND files "${header}")
    endif()
  endforeach()
  set(${result} "${files}" PARENT_SCOPE)
endfunction()

function(_tilewright_add_rewritten target config source options)
  # Sources in different folders may share a name.
  string(SHA1 tag "${config} ${source}")
  string(SUBSTRING ${tag} 0 8 tag)
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/tilewright-${target}/${tag}")
  cmake_path(GET source FILENAME name)
  set(output "${folder}/${name}")
  _tilewright_write_script("${folder}/rewrite.cmake" ${target} "${config}" "${source}" "${output}"
    "${options}")
  _tilewright_made_first(made_first ${target} "${source}")
  add_custom_command(OUTPUT "${output}"
    COMMAND "${CMAKE_COMMAND}" -P "${folder}/rewrite.cmake"
    DEPENDS "${source}" "${folder}/rewrite.cmake" "${TILEWRIGHT_COMMAND}" ${made_first}
    DEPFILE "${output}.d"
    COMMENT "Rewriting the loops of ${name}"
    VERBATIM)
  _tilewright_copy_properties("${source}" "${output}")
  target_sources(${target} PRIVATE "$<$<STREQUAL:$<CONFIG>,${config}>:${output}>")
endfunction()

# Other targets may still compile the same file as it is.
function(_tilewright_remove_source target source)
  get_property(sources TARGET ${target} PROPERTY SOURCES)
  set(kept "")
  foreach(listed IN LISTS sources)
    cmake_path(ABSOLUTE_PATH listed NORMALIZE OUTPUT_VARIABLE path)
    if(NOT path STREQUAL source)
      list(APPEND kept "${listed}")
    endif()
  endforeach()
  set_property(TARGET ${target} PROPERTY SOURCES "${kept}")
endfunction()

function(tilewright_tile)
  cmake_parse_arguments(PARSE_ARGV 0 arg REASSOCIATE TARGET "SOURCES;FUNCTIONS;PARAMS;OPTIONS")
  if(DEFINED arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "tilewright_tile does not know the argument '${arg_UNPARSED_ARGUMENTS}'")
  elseif(NOT TARGET "${arg_TARGET}" OR NOT DEFINED arg_SOURCES)
    message(FATAL_ERROR "tilewright_tile needs a TARGET that exists already, and SOURCES")
  endif()
  get_property(home TARGET ${arg_TARGET} PROPERTY SOURCE_DIR)
  if(NOT home STREQUAL CMAKE_CURRENT_SOURCE_DIR)
    message(FATAL_ERROR "tilewright_tile must be called where ${arg_TARGET} is made, in ${home}")
  endif()

  list(TRANSFORM arg_FUNCTIONS PREPEND --function=)
  list(TRANSFORM arg_PARAMS PREPEND --param=)
  set(options ${arg_FUNCTIONS} ${arg_PARAMS} ${arg_OPTIONS})
  if(arg_REASSOCIATE)
    list(APPEND options --reassociate)
  endif()
  get_property(has_many_configs GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
  foreach(source IN LISTS arg_SOURCES)
    cmake_path(ABSOLUTE_PATH source NORMALIZE)
    _tilewright_remove_source(${arg_TARGET} "${source}")
    if(has_many_configs)
      foreach(config IN LISTS CMAKE_CONFIGURATION_TYPES)
        _tilewright_add_rewritten(${arg_TARGET} ${config} "${source}" "${options}")
      endforeach()
    else()
      _tilewright_add_rewritten(${arg_TARGET} "${CMAKE_BUILD_TYPE}" "${source}" "${options}")
    endif()
  endforeach()
endfunction()
