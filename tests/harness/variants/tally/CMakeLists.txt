# A project of its own, whose tests build it as other platforms would.
cmake_minimum_required(VERSION 3.25)
project(tally LANGUAGES CXX)
find_package(sametick 1 REQUIRED)
enable_testing()

# This library does not link sametick, so nothing keeps its multiply-adds from being fused.
add_library(rules STATIC rules.cpp)
add_executable(tally tally.cpp)
target_link_libraries(tally PRIVATE rules sametick::c)
sametick_add_variants(tally)
