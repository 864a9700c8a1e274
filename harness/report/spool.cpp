#include "report/spool.hpp"

#include <array>
#include <bit>

#include "base/error.hpp"
#include "report/json_in.hpp"

namespace sametick::harness {
namespace {

using SizeBytes = std::array<char, sizeof(std::uint64_t)>;

}  // namespace

void Spool::append(const ScenarioResult& result, JsonDetail detail) {
  StringSink record;
  JsonWriter json(record, JsonStrings::kBytes);
  JsonOut(json, detail).put(result);
  const auto size = std::bit_cast<SizeBytes>(static_cast<std::uint64_t>(record.bytes.size()));
  record.bytes.insert(0, size.data(), size.size());
  file_.write(record.bytes);
  end_ += record.bytes.size();
}

ScenarioResult Spool::read(std::uint64_t& offset) const {
  InputFile file(path_);
  const auto fill = [&](auto& bytes) {
    if (file.read(bytes.data(), bytes.size()) != bytes.size())
      throw IoError(path_, "was cut short while in use");
    offset += bytes.size();
  };
  file.seek(offset);
  SizeBytes size{};
  fill(size);
  std::string record(std::bit_cast<std::uint64_t>(size), '\0');
  fill(record);
  return parse_scenario_result(record);
}

}  // namespace sametick::harness
