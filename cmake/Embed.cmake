# Text files become string literals, so that the program needs no files of its own at run time.

function(_clverify_literal_of file result)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  file(READ ${file} text)
  set(${result} "R\"embedded(${text})embedded\"" PARENT_SCOPE)
endfunction()

# Makes `output` in the current build folder: one literal of all the remaining files' text.
function(clverify_embed output)
  foreach(file IN LISTS ARGN)
    _clverify_literal_of(${file} literal)
    string(APPEND content "${literal}\n")
  endforeach()
  file(CONFIGURE OUTPUT ${output} CONTENT "@content@" @ONLY)
endfunction()

# Likewise, but with an initialiser `{"path", "text"},` for each file under a folder.
function(clverify_embed_folder output folder)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/${folder} ${folder}/*)
  foreach(file IN LISTS files)
    _clverify_literal_of(${folder}/${file} literal)
    string(APPEND content "{\"${file}\", ${literal}},\n")
  endforeach()
  file(CONFIGURE OUTPUT ${output} CONTENT "@content@" @ONLY)
endfunction()
