cmake_minimum_required(VERSION 3.20)
project(sward_examples LANGUAGES C CXX)
find_package(sward 0.1 REQUIRED)
find_package(Threads REQUIRED)
set(CMAKE_C_STANDARD 99)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_EXTENSIONS OFF)

add_executable(host_c host.c)
# The static library in the download for Windows is for MinGW.
target_link_libraries(host_c PRIVATE "$<IF:$<BOOL:${MSVC}>,sward::shared,sward::static>")

add_executable(draw_c draw.c)
target_link_libraries(draw_c PRIVATE sward::shared)

add_executable(host_cpp host.cpp)
target_link_libraries(host_cpp PRIVATE sward::shared Threads::Threads)
