# The ICD loader is opened at run time, so only its headers are needed here.
find_path(OPENCL_INCLUDE_DIR CL/cl.h REQUIRED)
target_include_directories(clverify_device SYSTEM PRIVATE ${OPENCL_INCLUDE_DIR})
target_link_libraries(clverify_device PUBLIC ${CMAKE_DL_LIBS})

# The part of a replayed program that is the same for every kernel becomes one string.
clverify_embed(replay_runtime.inc replay/protocol.h replay/runtime/item.cl replay/runtime/waiting.cl
               replay/runtime/memory.cl replay/runtime/rounds.cl)

add_subdirectory(record)
