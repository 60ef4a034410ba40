# Every file under include/ becomes a string in the program, so that it needs no files of its own at run time.
file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/include include/*)
foreach(header IN LISTS headers)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS include/${header})
  file(READ include/${header} text)
  string(APPEND entries "Header{\"${header}\", R\"header(${text})header\"},\n")
endforeach()
file(CONFIGURE OUTPUT embedded_headers.inc CONTENT "@entries@" @ONLY)
