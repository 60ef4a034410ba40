# What `find_package(clverify)` gives: the program as clverify::clverify, and the function below.
include("${CMAKE_CURRENT_LIST_DIR}/clverify-targets.cmake")

# clverify_add_test(NAME name SOURCES path... [OPTIONS option...] [HOST_ARGS argument...])
#
# Adds a CTest test, labelled `clverify`, that fails unless the sources are proved. Paths are relative to the current
# source folder.
function(clverify_add_test)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" NAME "SOURCES;OPTIONS;HOST_ARGS")
  if(NOT DEFINED arg_NAME OR NOT DEFINED arg_SOURCES OR DEFINED arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "Usage: clverify_add_test(NAME name SOURCES path... [OPTIONS ...] [HOST_ARGS ...])")
  endif()
  add_test(NAME "${arg_NAME}"
           COMMAND clverify::clverify --cache-dir "${CMAKE_BINARY_DIR}/clverify-cache" ${arg_OPTIONS} ${arg_SOURCES}
                   -- ${arg_HOST_ARGS}
           WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
  set_tests_properties("${arg_NAME}" PROPERTIES LABELS clverify)
endfunction()
