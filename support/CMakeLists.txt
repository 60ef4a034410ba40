find_package(Boost 1.74 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
target_link_libraries(clverify_support PUBLIC Boost::headers fmt::fmt nlohmann_json::nlohmann_json)
