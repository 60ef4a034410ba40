clverify_embed(findings.md.inc ${PROJECT_SOURCE_DIR}/docs/findings.md)

find_package(CLI11 REQUIRED)
find_package(tomlplusplus REQUIRED)
# toml++ and xxHash are compiled in, because each shared library adds to the start of every run.
find_library(XXHASH_LIBRARY libxxhash.a REQUIRED)
target_link_libraries(clverify_cli PRIVATE CLI11::CLI11 ${XXHASH_LIBRARY})

add_executable(clverify main.cpp)
target_link_libraries(clverify PRIVATE clverify_cli)
# The cache tells builds apart by their id.
target_link_options(clverify PRIVATE LINKER:--build-id)
set_target_properties(clverify PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
