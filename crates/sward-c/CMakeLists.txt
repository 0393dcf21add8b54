# Builds Sward's C libraries with cargo, and installs them as a CMake package and for pkg-config.
cmake_minimum_required(VERSION 3.20)
file(STRINGS "${CMAKE_CURRENT_SOURCE_DIR}/../../Cargo.toml" version REGEX "^version = ")
string(REGEX MATCH "[0-9.]+" version "${version}")
project(sward VERSION "${version}" LANGUAGES C)
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

find_program(SWARD_CARGO cargo REQUIRED)
set(SWARD_PROFILE release CACHE STRING "The cargo profile")
set(SWARD_TARGET "" CACHE STRING "The Rust target, if it is not this machine's")
get_filename_component(target_dir ../../target ABSOLUTE)
set(SWARD_TARGET_DIR "${target_dir}" CACHE PATH "Where cargo builds")

string(REGEX REPLACE "^dev$" debug profile_dir "${SWARD_PROFILE}")
set(built "${SWARD_TARGET_DIR}/${SWARD_TARGET}/${profile_dir}")
add_custom_target(sward_c ALL
    COMMAND "${SWARD_CARGO}" build --locked --package sward-c --profile "${SWARD_PROFILE}"
        --target-dir "${SWARD_TARGET_DIR}" "$<$<BOOL:${SWARD_TARGET}>:--target=${SWARD_TARGET}>"
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
    COMMAND_EXPAND_LISTS USES_TERMINAL VERBATIM)

# The system libraries listed here are the ones that Rust's standard library needs.
set(static_name "${CMAKE_STATIC_LIBRARY_PREFIX}sward_c${CMAKE_STATIC_LIBRARY_SUFFIX}")
set(shared_name "${CMAKE_SHARED_LIBRARY_PREFIX}sward_c${CMAKE_SHARED_LIBRARY_SUFFIX}")
set(shared_dir "${CMAKE_INSTALL_LIBDIR}")
if(WIN32)
    set(shared_name sward_c.dll)
    set(shared_dir "${CMAKE_INSTALL_BINDIR}")
    set(import_name "${CMAKE_STATIC_LIBRARY_PREFIX}sward_c.dll${CMAKE_STATIC_LIBRARY_SUFFIX}")
    install(FILES "${built}/${import_name}" TYPE LIB)
    set(system_libraries ntdll userenv ws2_32 dbghelp bcrypt advapi32)
elseif(APPLE OR ANDROID)
    set(system_libraries m)
else()
    set(system_libraries pthread dl m)
endif()
list(TRANSFORM system_libraries PREPEND -l OUTPUT_VARIABLE system_flags)
list(JOIN system_flags " " system_flags)
file(RELATIVE_PATH up_to_prefix "/prefix/${CMAKE_INSTALL_LIBDIR}/pkgconfig" /prefix)

set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/sward")
configure_package_config_file(cmake/swardConfig.cmake.in swardConfig.cmake
    INSTALL_DESTINATION "${package_dir}"
    PATH_VARS CMAKE_INSTALL_LIBDIR CMAKE_INSTALL_INCLUDEDIR shared_dir)
# Every release is backward compatible, so any newer version satisfies a request.
write_basic_package_version_file(swardConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
configure_file(cmake/sward.pc.in sward.pc @ONLY)

install(FILES include/sward.h include/sward.hpp TYPE INCLUDE)
install(FILES "${built}/${static_name}" TYPE LIB)
install(PROGRAMS "${built}/${shared_name}" DESTINATION "${shared_dir}")
install(FILES "${PROJECT_BINARY_DIR}/swardConfig.cmake" "${PROJECT_BINARY_DIR}/swardConfigVersion.cmake"
    DESTINATION "${package_dir}")
install(FILES "${PROJECT_BINARY_DIR}/sward.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
