# `cmake --install`, and `cpack` for a .deb and a relocatable archive.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

# The archive's libraries lie here. RPATH, unlike RUNPATH, also serves the libraries that they load in turn.
set(private_libraries lib/clverify)
set_target_properties(clverify PROPERTIES INSTALL_RPATH "$ORIGIN/../${private_libraries}")
target_link_options(clverify PRIVATE LINKER:--disable-new-dtags)
install(TARGETS clverify EXPORT clverify-targets RUNTIME_DEPENDENCY_SET linked)
install(FILES LICENSE TYPE DOC RENAME copyright)
install(DIRECTORY docs/ TYPE DOC)

# Installs what clverify prints for the remaining arguments, under the given name.
function(_clverify_install_output name destination)
  set(file ${PROJECT_BINARY_DIR}/share/${name})
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share)
  add_custom_command(OUTPUT ${file} COMMAND clverify ${ARGN} > ${file} DEPENDS clverify VERBATIM)
  add_custom_target(print-${name} ALL DEPENDS ${file})
  install(FILES ${file} DESTINATION ${destination})
endfunction()
_clverify_install_output(clverify.1 ${CMAKE_INSTALL_MANDIR}/man1 manual)
_clverify_install_output(clverify ${CMAKE_INSTALL_DATADIR}/bash-completion/completions completions bash)
_clverify_install_output(_clverify ${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions completions zsh)
_clverify_install_output(clverify.fish ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d completions fish)

write_basic_package_version_file(clverify-config-version.cmake COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)
install(EXPORT clverify-targets NAMESPACE clverify:: DESTINATION lib/cmake/clverify)
install(FILES cmake/clverify-config.cmake ${PROJECT_BINARY_DIR}/clverify-config-version.cmake
        DESTINATION lib/cmake/clverify)

# Only the archive carries libraries. The C and C++ runtimes and the OpenCL loader stay the system's, because the
# drivers that `replay` loads were built for those.
install(RUNTIME_DEPENDENCY_SET linked
        PRE_EXCLUDE_REGEXES "^(ld-linux.*|lib(c|m|gcc_s|stdc\\+\\+|OpenCL))\\.so"
        LIBRARY DESTINATION ${private_libraries} COMPONENT libraries EXCLUDE_FROM_ALL)
find_library(Z3_LIBRARY libz3.so.4 REQUIRED)
file(REAL_PATH ${Z3_LIBRARY} z3_file)
install(FILES ${z3_file} RENAME libz3.so.4 DESTINATION ${private_libraries} COMPONENT libraries EXCLUDE_FROM_ALL)

# The licences of what is bundled or compiled in.
foreach(package libantlr4-runtime-dev libboost-wave1.74.0 libcli11-dev libfmt9 libtomlplusplus-dev libxxhash-dev libz3-4
                nlohmann-json3-dev)
  file(REAL_PATH /usr/share/doc/${package}/copyright licence)
  install(FILES ${licence} RENAME ${package} DESTINATION ${CMAKE_INSTALL_DOCDIR}/licences OPTIONAL)
endforeach()

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_CONTACT "The clverify authors")
set(CPACK_PACKAGE_FILE_NAME clverify-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PROJECT_CONFIG_FILE ${PROJECT_SOURCE_DIR}/cmake/PackageOptions.cmake)
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "It proves them free of data races, barrier divergence and deadlocks,
or shows a concrete run that fails.")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# These are opened at run time, so dpkg-shlibdeps does not see them.
set(CPACK_DEBIAN_PACKAGE_DEPENDS libz3-4)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS ocl-icd-libopencl1)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS pocl-opencl-icd)
include(CPack)
