# The build step of tilewright_tile, for one source. The script that includes this sets its inputs.
cmake_policy(VERSION 3.22)

# In the order of CMake's own command lines, as a later -D or -U overrides an earlier one.
list(REMOVE_ITEM definitions "")
list(REMOVE_ITEM folders "")
list(TRANSFORM definitions PREPEND -D)
list(TRANSFORM folders PREPEND -I)
separate_arguments(shell_flags UNIX_COMMAND "${shell_flags}")
set(flags ${definitions} ${folders} ${shell_flags})
if(sysroot)
  list(APPEND flags "--sysroot=${sysroot}")
endif()
# Older compilers know C23 only by its draft's name.
string(REPLACE 23 2x standard "${standard}")
if(standard AND (extensions OR extensions STREQUAL ""))
  list(APPEND flags -std=gnu${standard})
elseif(standard)
  list(APPEND flags -std=c${standard})
endif()
foreach(option IN LISTS compile_options)
  if(option MATCHES "^SHELL:(.*)")
    separate_arguments(option UNIX_COMMAND "${CMAKE_MATCH_1}")
  endif()
  list(APPEND flags ${option})
endforeach()

# Left to itself, the command would add the flags of the nearest compile_commands.json, which may be
# those of another target. So it is given one with no flags.
cmake_path(GET output PARENT_PATH folder)
string(REGEX REPLACE "([\\\"])" "\\\\\\1" escaped "${source}")
file(WRITE "${folder}/compile_commands.json"
  "[{\"directory\": \"/\", \"file\": \"${escaped}\", \"arguments\": [\"cc\", \"${escaped}\"]}]\n")

execute_process(COMMAND "${compiler}" ${flags} -w -M -MQ "${output}" -MF "${output}.d" "${source}"
  COMMAND_ERROR_IS_FATAL ANY)
execute_process(COMMAND "${command}" tile "${source}" -o "${output}" -p "${folder}" ${options}
  -- ${flags} COMMAND_ERROR_IS_FATAL ANY)
