// A world's commands from players as inputs, in the form that sametick_declare_command describes.
#pragma once

#include <sametick/sametick.h>

#include <sametick/detail/inspector.hpp>
#include <vector>

namespace sametick::detail {

class CommandInputs {
 public:
  // Declares the commands that the world has now.
  CommandInputs(World& world, sametick_schema* schema);

  // Gives the world those of the tick that has just begun.
  void give(sametick_run* run, std::uint32_t players) const;
  // Writes those of the world's last tick into the recorder's open tick.
  void record(sametick_recorder* recorder) const;

 private:
  World& world_;
  std::vector<sametick_input> handles_;  // For each of the world's kinds.
};

}  // namespace sametick::detail
