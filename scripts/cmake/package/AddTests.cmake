# sametick_add_tests(TARGET [SCENARIOS folder] [GOLDEN_DIR folder] [PREFIX text] [ARGS flag...])
#
# Makes each scenario that is not manual a CTest test, which runs TARGET's `verify` on it. The folders default
# to scenarios and golden, beside the calling CMakeLists.txt. A test is named PREFIX, "TARGET." by default, and
# the scenario's name. Scenarios are listed each time that ctest starts, so a new one needs no build.
function(sametick_add_tests target)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "" "SCENARIOS;GOLDEN_DIR;PREFIX;_AFTER_BUILD" "ARGS")
  if(DEFINED ARG_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "sametick_add_tests: unknown arguments: ${ARG_UNPARSED_ARGUMENTS}")
  endif()
  if(NOT TARGET ${target})
    message(FATAL_ERROR "sametick_add_tests: there is no target `${target}`")
  endif()
  if(NOT DEFINED ARG_SCENARIOS)
    set(ARG_SCENARIOS scenarios)
  endif()
  if(NOT DEFINED ARG_GOLDEN_DIR)
    set(ARG_GOLDEN_DIR golden)
  endif()
  if(NOT DEFINED ARG_PREFIX)
    set(ARG_PREFIX ${target}.)
  endif()
  get_filename_component(scenarios "${ARG_SCENARIOS}" ABSOLUTE)
  get_filename_component(goldens "${ARG_GOLDEN_DIR}" ABSOLUTE)
  set(flags --golden-dir "${goldens}" --artifacts "${CMAKE_CURRENT_BINARY_DIR}/sametick-artifacts" ${ARG_ARGS})

  get_property(earlier DIRECTORY PROPERTY TEST_INCLUDE_FILES)
  list(LENGTH earlier number)
  set(stem "${CMAKE_CURRENT_BINARY_DIR}/${target}-scenarios-${number}")
  set(generated "${stem}.cmake")
  get_property(is_multi_config GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
  if(is_multi_config)
    set(generated "${stem}-$<CONFIG>.cmake")
    file(WRITE "${stem}.cmake" "if(CTEST_CONFIGURATION_TYPE)\n"
      "  include(\"\${CMAKE_CURRENT_LIST_DIR}/${target}-scenarios-${number}-\${CTEST_CONFIGURATION_TYPE}.cmake\")\n"
      "else()\n  add_test([==[${ARG_PREFIX}scenarios]==] NOT_AVAILABLE)\nendif()\n")
  endif()
  file(GENERATE OUTPUT "${generated}" CONTENT
"include([==[${CMAKE_CURRENT_FUNCTION_LIST_DIR}/ListTests.cmake]==])
_sametick_list_tests([==[$<TARGET_FILE:${target}>]==] [==[${CMAKE_CURRENT_SOURCE_DIR}]==] [==[${scenarios}]==]
  [==[${ARG_PREFIX}]==] [==[${flags}]==] [==[${ARG__AFTER_BUILD}]==])
")
  set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES "${stem}.cmake")
endfunction()

include("${CMAKE_CURRENT_LIST_DIR}/AddVariants.cmake")
