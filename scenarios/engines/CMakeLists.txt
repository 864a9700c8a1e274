# Real physics engines, from the system. Only this program needs them.
find_package(box2d CONFIG QUIET)
find_package(Bullet MODULE QUIET)
if(NOT box2d_FOUND OR NOT BULLET_FOUND)
  message(STATUS "Leaving out sametick-engines: it needs Box2D 2.4 and Bullet (Debian: libbox2d-dev libbullet-dev)")
  return()
endif()

sametick_program(sametick-engines box2d.cpp bullet.cpp)
sametick_target(sametick-engines OPTIMIZE 1)
target_include_directories(sametick-engines SYSTEM PRIVATE ${BULLET_INCLUDE_DIRS})
target_link_libraries(sametick-engines PRIVATE box2d::box2d ${BULLET_LIBRARIES})
