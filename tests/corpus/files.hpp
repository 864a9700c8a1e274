// The scenario files of the corpus, and the seeds to run them with.
#pragma once

#include <algorithm>

#include "support/program.hpp"

namespace sametick::harness::test {

constexpr std::string_view kCorpus = "scenarios/faults/";

inline std::string folder_of(const std::string& path) {
  const std::size_t start = path.find(kCorpus) + kCorpus.size();
  return path.substr(start, path.find('/', start) - start);
}

// The files in these folders, or in all the others.
inline std::vector<std::string> scenarios(std::initializer_list<std::string_view> folders, bool inside) {
  std::vector<std::string> paths = find_files(std::string(kCorpus), ".toml");
  std::erase_if(paths, [&](const std::string& path) {
    return (std::find(folders.begin(), folders.end(), folder_of(path)) != folders.end()) != inside;
  });
  return paths;
}

inline std::string test_name(const ::testing::TestParamInfo<std::string>& info) {
  std::string name = info.param.substr(info.param.find(kCorpus) + kCorpus.size());
  name.resize(name.rfind('.'));
  std::replace_if(name.begin(), name.end(), [](char c) { return c == '/' || c == '-'; }, '_');
  return name;
}

inline std::vector<std::string> seeds() {
  const char* wanted = std::getenv("SAMETICK_CORPUS_SEEDS");
  std::vector<std::string> list(wanted != nullptr ? std::max(std::stoi(wanted), 1) : 1);
  for (int seed = 0; std::string & text : list) text = std::to_string(++seed);
  return list;
}

}  // namespace sametick::harness::test
