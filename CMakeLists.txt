cmake_minimum_required(VERSION 3.25)
set(CMAKE_BUILD_TYPE Release CACHE STRING "")
project(clverify VERSION 0.2.0 DESCRIPTION "A formal verifier for OpenCL kernels and hosts" LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_CXX_FLAGS_RELEASE "-O2")
option(CMAKE_UNITY_BUILD "Compile each folder as one unit, which halves a clean build" ON)
option(CLVERIFY_SANITIZE "Build with the address and undefined-behaviour sanitizers, and for libFuzzer" OFF)
# Contraction would make interpreted floats depend on the compiler.
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers -ffp-contract=off)

# With optimisation, GCC 12 gives these falsely, inside Boost's small vectors and strings and the standard map.
add_compile_options(
  "$<$<CXX_COMPILER_ID:GNU>:-Wno-stringop-overread;-Wno-stringop-overflow;-Wno-free-nonheap-object;-Wno-maybe-uninitialized>")

include(CTest)
include(cmake/Embed.cmake)
include(cmake/Rooms.cmake)

# A room may use only the rooms before it.
clverify_add_rooms(support grammar ir smt semantics models frontend checker device report cli)
if(CLVERIFY_SANITIZE)
  include(cmake/Sanitizers.cmake)
endif()
include(cmake/Packaging.cmake)

if(BUILD_TESTING)
  add_subdirectory(tests)
endif()
