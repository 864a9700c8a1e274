#include "trace/logs/json_line.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "scenario/number_text.hpp"

namespace sametick::harness {
namespace {

class JsonLineBuilder {
 public:
  bool null() { return add(JsonNode::kNull); }
  bool boolean(bool value) { return add(JsonNode::kValue, {value ? "true" : "false"}); }
  // Only a number with a minus comes here, so a zero was -0.
  bool number_integer(std::int64_t value) {
    return add(JsonNode::kValue, {value == 0 ? "-0" : std::to_string(value)});
  }
  bool number_unsigned(std::uint64_t value) { return add(JsonNode::kValue, {std::to_string(value)}); }
  bool number_float(double /*rounded*/, std::string text) {
    std::replace(text.begin(), text.end(), ',', '.');  // The parser puts in the locale's decimal point.
    return add(JsonNode::kValue, {std::move(text)});
  }
  bool string(std::string& text) { return add(JsonNode::kValue, {text, true}); }
  static bool binary(nlohmann::json::binary_t& /*never*/) { return false; }
  bool start_object(std::size_t /*unknown*/) { return open(JsonNode::kObject); }
  bool start_array(std::size_t /*unknown*/) { return open(JsonNode::kArray); }
  bool end_object() { return close(); }
  bool end_array() { return close(); }
  bool key(std::string& name) {
    key_ = name;
    return true;
  }
  bool parse_error(std::size_t position, const std::string& /*token*/, const std::exception& cause) {
    const std::string_view what = cause.what();
    const std::size_t dash = what.find(" - ");
    const std::string_view reason =
        what.substr(dash != std::string_view::npos ? dash + 3 : what.find("] ") + 2);
    error = fmt::format("invalid JSON at column {}: {}", position,
                        reason.substr(0, std::min<std::size_t>(reason.find("; last read"), 200)));
    return false;
  }

  JsonNode root;
  std::string error;

 private:
  bool add(JsonNode::Kind kind, LogToken token = {}) {
    if (++values_ > kLogLineValuesMax)
      throw BadRow(fmt::format("the line has more than {} values", kLogLineValuesMax));
    latest_ = open_.empty() ? &root : &open_.back()->children.emplace_back();
    *latest_ = {kind, std::exchange(key_, {}), std::move(token)};
    return true;
  }
  bool open(JsonNode::Kind kind) {
    if (open_.size() >= kLogNestingMax)
      throw BadRow(fmt::format("the line is nested more than {} deep", kLogNestingMax));
    add(kind);
    if (open_.size() < 2) latest_->children.reserve(4);
    open_.push_back(latest_);
    return true;
  }
  bool close() {
    open_.pop_back();
    return true;
  }

  std::vector<JsonNode*> open_;
  JsonNode* latest_ = nullptr;
  std::string key_;
  std::size_t values_ = 0;
};

std::string with_nans_quoted(std::string_view line) {
  std::string out;
  while (!line.empty()) {
    std::size_t size = std::max<std::size_t>(line.find_first_of("\",:[]{} \t"), 1);
    if (line[0] == '"') {
      for (size = 1; size < line.size() && line[size] != '"';) size += line[size] == '\\' ? 2 : 1;
      ++size;
    }
    const std::string_view word = line.substr(0, size);
    const bool is_nan = !parse_decimal(word) && parse_double(word);
    out += is_nan ? fmt::format("\"{}\"", word) : std::string(word);
    line.remove_prefix(word.size());
  }
  return out;
}

}  // namespace

JsonNode parse_json_line(std::string_view line) {
  const auto parse = [](std::string_view text, JsonLineBuilder& builder) {
    return nlohmann::json::sax_parse(text.data(), text.data() + text.size(), &builder);
  };
  JsonLineBuilder strict;
  if (parse(line, strict)) return std::move(strict.root);
  strict.root = {};
  JsonLineBuilder lenient;
  if (parse(with_nans_quoted(line), lenient)) return std::move(lenient.root);
  throw BadRow(without_padding(line) == "{"
                   ? "a log has one whole JSON object on each line, as `jq -c .` writes"
                   : strict.error);
}

}  // namespace sametick::harness
