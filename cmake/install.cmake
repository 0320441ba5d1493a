# What `cmake --install` and `cpack` write. No path in it is absolute, so the result can be moved.
include(CMakePackageConfigHelpers)

install(TARGETS tapegrad EXPORT tapegrad-targets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY ${layers} ${roots}/generated/tapegrad/
  DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/tapegrad FILES_MATCHING PATTERN *.hpp)
install(FILES LICENSE TYPE DOC)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/tapegrad)
configure_file(cmake/tapegrad-config.cmake.in tapegrad-config.cmake @ONLY)
write_basic_package_version_file(tapegrad-config-version.cmake COMPATIBILITY SameMinorVersion)
install(EXPORT tapegrad-targets NAMESPACE tapegrad:: DESTINATION ${package_folder})
install(FILES
  ${PROJECT_BINARY_DIR}/tapegrad-config.cmake ${PROJECT_BINARY_DIR}/tapegrad-config-version.cmake
  DESTINATION ${package_folder})

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  include(CPack)
endif()
