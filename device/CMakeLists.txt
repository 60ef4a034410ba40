# The ICD loader is opened at run time, so only its headers are needed here.
find_path(OPENCL_INCLUDE_DIR CL/cl.h REQUIRED)
target_include_directories(clverify_device SYSTEM PRIVATE ${OPENCL_INCLUDE_DIR})
target_link_libraries(clverify_device PUBLIC ${CMAKE_DL_LIBS})

# The part of a replayed program that is the same for every kernel becomes one string.
foreach(part protocol.h runtime/item.cl runtime/waiting.cl runtime/memory.cl runtime/rounds.cl)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS replay/${part})
  file(READ replay/${part} text)
  string(APPEND runtime "R\"runtime(${text})runtime\"\n")
endforeach()
file(CONFIGURE OUTPUT replay_runtime.inc CONTENT "@runtime@" @ONLY)

add_subdirectory(record)
