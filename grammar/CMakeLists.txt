find_program(ANTLR4_TOOL antlr4 REQUIRED)
find_package(antlr4-runtime REQUIRED GLOBAL)

add_custom_command(
  OUTPUT CParser.cpp CParser.h
  COMMAND ${CMAKE_COMMAND} -DTOOL=${ANTLR4_TOOL} -DOUTPUT=${CMAKE_CURRENT_BINARY_DIR} -P generate.cmake
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
  DEPENDS C.g4 generate.cmake
  COMMENT "Generating the parser")
add_custom_target(generated_parser DEPENDS CParser.cpp)
add_dependencies(clverify_grammar generated_parser)
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/CParser.cpp TARGET_DIRECTORY clverify_grammar
                            PROPERTIES GENERATED ON)
target_sources(clverify_grammar PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/CParser.cpp)
target_compile_options(clverify_grammar PRIVATE -w)
target_include_directories(clverify_grammar SYSTEM PRIVATE ${ANTLR4_INCLUDE_DIR})
# A shared runtime would add most of a millisecond to every start.
target_link_libraries(clverify_grammar PRIVATE antlr4_static)
