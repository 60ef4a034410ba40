find_package(GTest REQUIRED)

# tests/ROOM/*.cpp become the program ROOM_tests. They may use every room, so that they can start from source text.
foreach(room IN LISTS CLVERIFY_ROOMS)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${room}/*.cpp)
  if(sources)
    add_executable(${room}_tests)
    clverify_add_sources(${room}_tests ${CMAKE_CURRENT_SOURCE_DIR}/${room})
    target_link_libraries(${room}_tests PRIVATE clverify_cli GTest::gmock GTest::gtest_main)
    add_test(NAME ${room} COMMAND ${room}_tests --gtest_brief=1 WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  endif()
endforeach()

add_subdirectory(fuzz)

find_package(Python3 REQUIRED)
file(GLOB suites LIST_DIRECTORIES true RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS cases/*)
list(FILTER suites EXCLUDE REGEX "\\.md$")
foreach(suite IN LISTS suites)
  add_test(NAME ${suite}
           COMMAND Python3::Interpreter accept.py --clverify ${PROJECT_BINARY_DIR}/clverify --timeout 60 ${suite}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
endforeach()

# tests/cli/test_NAME.py runs the program as users do. Debian installs Selenium for its own Python.
file(GLOB scripts RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/cli CONFIGURE_DEPENDS cli/test_*.py)
foreach(script IN LISTS scripts)
  add_test(NAME cli/${script} COMMAND /usr/bin/python3 -B ${script} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/cli)
  set_tests_properties(cli/${script} PROPERTIES ENVIRONMENT CLVERIFY=${PROJECT_BINARY_DIR}/clverify)
endforeach()

# Quick slices of the comparisons between the prover, exhaustive exploration and Oclgrind.
foreach(script compare protocols)
  add_test(NAME soundness/${script} COMMAND Python3::Interpreter -B ${script}.py --clverify ${PROJECT_BINARY_DIR}/clverify
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/soundness)
endforeach()
add_test(NAME soundness/break_rules COMMAND Python3::Interpreter -B soundness/break_rules.py --dry-run
         WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})

add_test(NAME replay/sweep
         COMMAND Python3::Interpreter -B replay/sweep.py --clverify ${PROJECT_BINARY_DIR}/clverify --jobs 2
                 --device "Portable Computing Language" --expect replay/hidden_on_cpu.tsv
                 cases/core cases/kernels cases/locks
         WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(replay/sweep PROPERTIES PROCESSORS 2)
