# A project to copy, with lit.vert.spv and lit.frag.spv from examples/shaders beside this file.
cmake_minimum_required(VERSION 3.16)
project(fill C)

find_package(glspv 0.1 REQUIRED)

add_executable(fill fill.c)
target_link_libraries(fill PRIVATE glspv::glspv)
glspv_add_structs(fill lit.h MODULES lit.vert.spv lit.frag.spv)

add_executable(fill_static fill.c)
target_link_libraries(fill_static PRIVATE glspv::static)
glspv_add_structs(fill_static lit.h MODULES lit.vert.spv lit.frag.spv)
