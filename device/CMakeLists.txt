file(CONFIGURE OUTPUT empty.cpp CONTENT "")
target_sources(clverify_device PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/empty.cpp)
