# Each target is a program fuzz_NAME, which runs the files that it is given. With CLVERIFY_SANITIZE, it also fuzzes.
add_library(fuzz_mutator OBJECT mutator.cpp)

foreach(name configuration source trace witness)
  add_executable(fuzz_${name} ${name}.cpp)
  set_target_properties(fuzz_${name} PROPERTIES UNITY_BUILD OFF)
  target_link_libraries(fuzz_${name} PRIVATE clverify_cli)
  if(CLVERIFY_SANITIZE)
    target_link_libraries(fuzz_${name} PRIVATE fuzz_mutator -fsanitize=fuzzer)
  else()
    target_sources(fuzz_${name} PRIVATE main.cpp)
  endif()

  # The smallest input for each fault that fuzzing has found.
  file(GLOB inputs CONFIGURE_DEPENDS inputs/${name}/*)
  if(inputs)
    add_test(NAME fuzz/${name} COMMAND fuzz_${name} ${inputs})
  endif()
endforeach()
