# The macros of windows.h must reach no other file.
if(WIN32)
  set_target_properties(sametick_base PROPERTIES UNITY_BUILD OFF)
endif()
target_include_directories(sametick_base PUBLIC ${CMAKE_CURRENT_SOURCE_DIR} include)
target_compile_features(sametick_base PUBLIC cxx_std_20)
target_compile_definitions(sametick_base PRIVATE SAMETICK_VERSION="${PROJECT_VERSION}")
sametick_exact_floats(sametick_base)
