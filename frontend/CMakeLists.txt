file(CONFIGURE OUTPUT empty.cpp CONTENT "")
target_sources(clverify_frontend PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/empty.cpp)
