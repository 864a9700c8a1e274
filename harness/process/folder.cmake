# The macros of windows.h must reach no other file.
if(WIN32)
  set_target_properties(sametick_process PROPERTIES UNITY_BUILD OFF)
endif()
