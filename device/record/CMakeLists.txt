# The layer is a library of its own, which the ICD loader loads into the recorded program.
file(GLOB layer_sources CONFIGURE_DEPENDS layer/*.cpp)
add_library(clverify_record_layer MODULE ${layer_sources} ${PROJECT_SOURCE_DIR}/models/opencl/device_facts.cpp)

# libbacktrace comes with GCC, in its own folders.
find_library(BACKTRACE_LIBRARY libbacktrace.a HINTS ${CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES} REQUIRED)
cmake_path(GET BACKTRACE_LIBRARY PARENT_PATH gcc_folder)
target_compile_options(clverify_record_layer PRIVATE -idirafter${gcc_folder}/include)
target_include_directories(clverify_record_layer PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(clverify_record_layer PRIVATE ${BACKTRACE_LIBRARY} ${CMAKE_DL_LIBS})
target_link_options(clverify_record_layer PRIVATE LINKER:--exclude-libs,ALL)
set_target_properties(clverify_record_layer PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
                                                       CXX_VISIBILITY_PRESET hidden)

foreach(target clverify_device clverify_record_layer)
  target_compile_definitions(${target} PRIVATE CLVERIFY_LAYER_FILE="libclverify_record_layer.so")
endforeach()
install(TARGETS clverify_record_layer DESTINATION lib/clverify)
