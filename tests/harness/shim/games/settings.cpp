// Games that read files in the user's folders. The tests of `host` write those files.
#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "game.hpp"

namespace {

namespace fs = std::filesystem;

fs::path home() {
  const char* folder = std::getenv("HOME");
  return folder != nullptr ? folder : "/";
}

fs::path config() {
  const char* folder = std::getenv("XDG_CONFIG_HOME");
  return folder != nullptr ? folder : home() / ".config";
}

int number_in(const fs::path& path, int fallback) {
  int number = 0;
  return std::ifstream(path) >> number ? number : fallback;
}

const int kDifficulty = number_in(home() / ".gamerc", 1);

}  // namespace

GAME("settings-speed", "") {
  if (!fs::is_directory(config() / "game")) return 60 * match.tick;
  games::from_afar(number_in(config() / "game/volume.ini", 5));
  return number_in(config() / "game/speed.ini", 60) * match.tick;
}

GAME("settings-before-main", "") { return kDifficulty * match.tick; }

GAME("settings-written-if-missing", "") {
  if (!fs::exists(config() / "keys.ini") && !(std::ofstream(config() / "keys.ini") << "jump=13"))
    std::abort();
  return match.tick;
}

GAME("settings-last-player", "") {
  const char* name = std::getenv("USER");
  if (match.tick == 1)
    std::ofstream(home() / "players.log", std::ios::app) << (name != nullptr ? name : "") << '\n';
  return match.tick;
}

// A file of one number sets the speed. With two, the game keeps to its own.
GAME("settings-required", "") {
  std::ifstream file(home() / "rules.ini");
  int first = 0;
  int second = 0;
  if (!(file >> first)) std::abort();
  return (file >> second ? 60 : first) * match.tick;
}
