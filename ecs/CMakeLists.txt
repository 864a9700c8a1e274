find_package(Threads REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS src/*.cpp)
add_library(sametick_ecs STATIC ${sources})
sametick_public(sametick_ecs ecs)
sametick_target(sametick_ecs OPTIMIZE 2)
sametick_exact_floats(sametick_ecs)
target_compile_features(sametick_ecs PUBLIC cxx_std_20)
target_compile_options(sametick_ecs PUBLIC $<$<CXX_COMPILER_ID:MSVC>:/Zc:preprocessor>)
target_include_directories(sametick_ecs PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
# Otherwise GCC inlines none of our functions into another in position-independent code.
target_compile_options(sametick_ecs PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-semantic-interposition>)
target_link_libraries(sametick_ecs PUBLIC Threads::Threads)
# It includes the system's headers, whose macros must reach no other file.
set_source_files_properties(src/platform.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
