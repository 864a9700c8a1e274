#include "report/json_value.hpp"

#include <fmt/format.h>
#include <rapidjson/memorystream.h>
#include <rapidjson/reader.h>

#include <array>
#include <charconv>
#include <cmath>

#include "base/files.hpp"
#include "scenario/number_text.hpp"

namespace sametick::harness {
namespace {

constexpr std::size_t kJsonDepthMax = 32;
constexpr std::size_t kJsonScenarioBytesMax = 64 << 20;
constexpr std::size_t kJsonScenarioValuesMax = 4'000'000;

template <class T>
std::optional<T> json_integer(std::string_view text) {
  T value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(value) : std::nullopt;
}

// RapidJSON chooses these names, and finds them without virtual calls.
// NOLINTBEGIN(readability-identifier-naming,bugprone-derived-method-shadowing-base-method)

// A file as a stream for RapidJSON, which takes a zero byte for the end.
class JsonFileStream {
 public:
  using Ch = char;

  explicit JsonFileStream(const std::string& path) : file_(path) {
    refill();
    if ((Peek() & 0xFE) == 0xFE)
      throw InputError(path, "is UTF-16, as PowerShell's `>` writes; save it as UTF-8");
    if (std::string_view(bytes_.data(), size_).starts_with("\xEF\xBB\xBF")) next_ = 3;
  }

  [[nodiscard]] char Peek() const { return next_ < size_ ? bytes_[next_] : '\0'; }
  char Take() {
    const char c = Peek();
    if (next_ == size_) return c;
    if (++next_ == size_) refill();
    return c;
  }
  [[nodiscard]] std::size_t Tell() const { return offset_ + next_; }
  // RapidJSON names these, but calls them only when it parses in place.
  static char* PutBegin() { return nullptr; }
  static void Put(char /*c*/) {}
  static std::size_t PutEnd(char* /*begin*/) { return 0; }

  void end_scenario() { scenario_offset_ = offset_; }

 private:
  void refill() {
    offset_ += size_;
    if (offset_ - scenario_offset_ > kJsonScenarioBytesMax)
      throw NotAResult(fmt::format("a scenario takes more than {} MiB", kJsonScenarioBytesMax >> 20));
    size_ = file_.read(bytes_.data(), bytes_.size());
    next_ = 0;
  }

  InputFile file_;
  std::array<char, 1 << 14> bytes_{};
  std::size_t size_ = 0;
  std::size_t next_ = 0;
  std::size_t offset_ = 0;  // Of `bytes_` in the file.
  std::size_t scenario_offset_ = 0;
};

// Builds a JsonValue from the reader's events.
class JsonTreeBuilder : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, JsonTreeBuilder> {
 public:
  using Visit = std::function<void(const JsonValue&)>;

  explicit JsonTreeBuilder(std::size_t values_max = SIZE_MAX, Visit visit_scenario = {})
      : values_max_(values_max), visit_scenario_(std::move(visit_scenario)) {}

  JsonValue take() { return std::move(root_); }

  bool Null() { return add({nullptr}); }
  bool Bool(bool value) { return add({value}); }
  // RapidJSON's own conversion does not always give the nearest double. False stops it at a number too large.
  bool RawNumber(const char* digits, rapidjson::SizeType size, bool /*copy*/) {
    const std::string_view text(digits, size);
    if (const auto whole = json_integer<std::uint64_t>(text)) return add({*whole});
    if (const auto negative = json_integer<std::int64_t>(text)) return add({*negative});
    const std::optional<double> real = parse_double(text);
    return real && std::isfinite(*real) && add({*real});
  }
  bool String(const char* text, rapidjson::SizeType size, bool /*copy*/) {
    return add({std::string(text, size)});
  }
  bool Key(const char* text, rapidjson::SizeType size, bool /*copy*/) {
    key_.assign(text, size);
    if (open_.size() == 1) in_scenarios_ = visit_scenario_ && key_ == "scenarios";
    return true;
  }
  bool StartArray() { return add({JsonValue::List()}); }
  bool StartObject() { return add({JsonValue::Object()}); }
  bool EndArray(rapidjson::SizeType /*count*/) {
    open_.pop_back();
    return true;
  }
  bool EndObject(rapidjson::SizeType /*count*/) {
    open_.pop_back();
    if (!in_scenarios_ || open_.size() != 2 || !open_.back()->is<JsonValue::List>()) return true;
    auto& scenarios = std::get<JsonValue::List>(open_.back()->value);
    visit_scenario_(scenarios.back());
    scenarios.pop_back();
    values_ = 0;
    return true;
  }

 private:
  JsonValue& next_place() {
    if (open_.empty()) return root_;
    if (auto* list = std::get_if<JsonValue::List>(&open_.back()->value)) return list->emplace_back();
    auto& member = std::get<JsonValue::Object>(open_.back()->value).emplace_back();
    member.key = key_;
    return member.value;
  }

  bool add(JsonValue value) {
    if (open_.size() > kJsonDepthMax) throw NotAResult("it is nested too deeply");
    if (++values_ > values_max_)
      throw NotAResult(fmt::format("a scenario has more than {} values", values_max_));
    JsonValue& place = next_place();
    place = std::move(value);
    if (place.is<JsonValue::List>() || place.is<JsonValue::Object>()) open_.push_back(&place);
    return true;
  }

  std::size_t values_max_;
  Visit visit_scenario_;
  JsonValue root_;
  std::vector<JsonValue*> open_;  // The lists and objects that have begun and not ended, outermost first.
  std::string key_;
  bool in_scenarios_ = false;
  std::size_t values_ = 0;  // Since the last scenario ended.
};

// NOLINTEND(readability-identifier-naming,bugprone-derived-method-shadowing-base-method)

}  // namespace

bool JsonValue::is_list_of(std::size_t size) const { return is<List>() && as<List>().size() == size; }

std::optional<double> JsonValue::number() const {
  if (is<std::uint64_t>()) return static_cast<double>(as<std::uint64_t>());
  if (is<std::int64_t>()) return static_cast<double>(as<std::int64_t>());
  return is<double>() ? std::optional(as<double>()) : std::nullopt;
}

const JsonValue* JsonValue::find(std::string_view key) const {
  if (!is<Object>()) return nullptr;
  const auto& members = as<Object>();
  for (std::size_t at = members.size(); at-- > 0;) {
    if (members[at].key == key) return &members[at].value;
  }
  return nullptr;
}

JsonValue parse_own_json(std::string_view json) {
  rapidjson::MemoryStream stream(json.data(), json.size());
  JsonTreeBuilder builder;
  const rapidjson::ParseResult result =
      rapidjson::Reader().Parse<rapidjson::kParseNumbersAsStringsFlag>(stream, builder);
  SAMETICK_ASSERT(!result.IsError());
  return builder.take();
}

JsonValue read_result_json(const std::string& path,
                           const std::function<void(const JsonValue&)>& visit_scenario) {
  constexpr unsigned kFlags = rapidjson::kParseNumbersAsStringsFlag | rapidjson::kParseValidateEncodingFlag;
  JsonFileStream stream(path);
  JsonTreeBuilder builder(kJsonScenarioValuesMax, [&](const JsonValue& scenario) {
    visit_scenario(scenario);
    stream.end_scenario();
  });
  const rapidjson::ParseResult result = rapidjson::Reader().Parse<kFlags>(stream, builder);
  if (result.Code() == rapidjson::kParseErrorNumberTooBig ||
      result.Code() == rapidjson::kParseErrorTermination)
    throw InputError(path, "holds a number that is too large");
  if (result.IsError())
    throw InputError(path, fmt::format("is not JSON, or is cut short, at byte {}", result.Offset() + 1));
  return builder.take();
}

}  // namespace sametick::harness
