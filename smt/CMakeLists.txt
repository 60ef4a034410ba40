# Z3 is opened at run time, by the first question that needs it.
find_path(Z3_INCLUDE_DIR z3.h REQUIRED)
target_include_directories(clverify_smt SYSTEM PRIVATE ${Z3_INCLUDE_DIR})
target_link_libraries(clverify_smt PRIVATE ${CMAKE_DL_LIBS})
