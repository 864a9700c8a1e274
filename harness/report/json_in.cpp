#include "report/json_in.hpp"

#include <fmt/format.h>

#include <array>
#include <charconv>
#include <istream>
#include <limits>
#include <nlohmann/json.hpp>
#include <utility>

#include "base/error.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "report/json_document.hpp"
#include "report/json_keys.hpp"
#include "report/words.hpp"

namespace sametick::harness {
namespace {

using Json = nlohmann::json;

constexpr std::size_t kJsonDepthMax = 32;
constexpr std::size_t kJsonScenarioBytesMax = 64 << 20;
constexpr std::size_t kJsonScenarioValuesMax = 4'000'000;

class NotAResult : public InputError {
 public:
  using InputError::InputError;
};

class JsonIn {
 public:
  template <class T>
  using Ref = T&;

  explicit JsonIn(const Json& object) : object_(object) {}

  template <class T>
  void operator()(const char* key, T&& value) {
    key_ = key;
    const auto found = object_.find(key);
    if (found != object_.end()) take(*found, value);
  }
  template <class T>
  void always(const char* key, T&& value) {
    if (!object_.contains(key)) throw NotAResult(fmt::format("`{}` is missing", key));
    (*this)(key, value);
  }
  template <class T>
  void extra(const char* key, T& value) {
    (*this)(key, value);
  }
  void first_of(const char* key, std::vector<FieldDifference>& differences) { (*this)(key, differences); }

  void cell(const char* key, const char* bits_key, std::optional<Cell>& cell) {
    if (!object_.contains(key)) return;
    (*this)(key, cell.emplace().text);
    (*this)(bits_key, cell->bits);
  }
  void lines(const char* key, std::vector<std::string>& lines) {
    std::string text;
    (*this)(key, text);
    lines = split(text, '\n');
  }

  void kind(Phase& phase) {
    std::string word;
    always("kind", word);
    phase.is_group = word == "group";
    phase.is_hook = word == "hook";
    phase.playback = word == "playback";
    require(word == phase_kind(phase), "a kind of phase");
  }

  void status(Status& status) {
    std::uint32_t code = 0;
    std::string word;
    (*this)("exit_code", code);
    always("status", word);
    status = word == "pass"      ? Status::kPass
             : word == "skipped" ? Status::kSkipped
             : word == "fail"    ? Status::kFail
             : code == 3         ? Status::kBroken
                                 : Status::kBadInput;
    require(word == status_word(status), "a status");
  }

 private:
  void require(bool holds, const char* what) const {
    if (!holds) throw NotAResult(fmt::format("`{}` is not {}", key_, what));
  }

  void take(const Json& json, std::string& text) {
    require(json.is_string(), "a string");
    text = json.get_ref<const std::string&>();
  }
  void take(const Json& json, Verdict& verdict) {
    std::string word;
    take(json, word);
    const auto index = std::find(kVerdictWords.begin(), kVerdictWords.end(), word) - kVerdictWords.begin();
    require(std::cmp_less(index, kVerdictWords.size()), "a verdict");
    verdict = static_cast<Verdict>(index);
  }
  void take(const Json& json, PositionFrame::Point& point) {
    require(json.is_array() && (json.size() == 4 || json.size() == 6), "a list of points");
    AsText<std::uint64_t> entity{point.entity};
    take(json[0], entity);
    point.differs = json[1] != 0;
    for (const auto& [place, at] :
         {std::pair(&point.a, std::size_t{2}), std::pair(&point.b, json.size() - 2)}) {
      if (json[at].is_number() && json[at + 1].is_number())
        place->emplace(json[at].get<float>(), json[at + 1].get<float>());
    }
  }
  template <class T>
  void take(const Json& json, AsText<T>& text) {
    std::string digits;
    take(json, digits);
    std::uint64_t number = 0;
    const auto [end, error] =
        std::from_chars(digits.data(), digits.data() + digits.size(), number, text.base);
    require(error == std::errc() && end == digits.data() + digits.size(), "a 64-bit number");
    text.number = number;
  }
  template <class T>
  void take(const Json& json, std::optional<T>& value) {
    value = T{};
    take(json, *value);
  }
  template <class A, class B>
  void take(const Json& json, std::pair<A, B>& pair) {
    require(json.is_array() && json.size() == 2, "a pair");
    take(json[0], pair.first);
    take(json[1], pair.second);
  }
  template <class T>
  void take(const Json& json, std::vector<T>& items) {
    require(json.is_array(), "a list");
    for (const Json& item : json) take(item, items.emplace_back());
  }
  template <class T>
  void take(const Json& json, T& value) {
    if constexpr (std::is_same_v<T, bool>) {
      require(json.is_boolean(), "true or false");
      value = json.get<bool>();
    } else if constexpr (std::is_integral_v<T>) {
      require(json.is_number_unsigned()
                  ? std::in_range<T>(json.get<std::uint64_t>())
                  : json.is_number_integer() && std::in_range<T>(json.get<std::int64_t>()),
              "a whole number in range");
      value = json.get<T>();
    } else if constexpr (std::is_floating_point_v<T>) {
      require(json.is_number() || json.is_null(), "a number");
      value = json.is_null() ? std::numeric_limits<T>::quiet_NaN() : json.get<T>();
    } else {
      require(json.is_object(), "an object");
      JsonIn inner(json);
      list_keys(inner, value);
    }
  }

  const Json& object_;
  const char* key_ = "";
};

template <class Result>
Result result_of(const Json& json) {
  Result result;
  JsonIn in(json);
  list_keys(in, result);
  return result;
}

// Reads a document, and hands over each of its scenarios instead of keeping it. The library's parser with a
// callback could do that, but is quadratic in the length of an array of objects.
class ScenarioStream final : private std::streambuf {
 public:
  ScenarioStream(const std::string& path, const std::function<void(const ScenarioResult&)>& visit)
      : path_(path), file_(path), visit_(visit) {}

  Json read() {
    std::istream stream(this);
    Json::sax_parse(stream, this);
    return std::move(root_);
  }

  bool null() { return add(nullptr); }
  bool boolean(bool value) { return add(value); }
  bool number_integer(std::int64_t value) { return add(value); }
  bool number_unsigned(std::uint64_t value) { return add(value); }
  bool number_float(double value, const std::string& /*text*/) { return add(value); }
  bool string(std::string& text) { return add(std::move(text)); }
  static bool binary(Json::binary_t& /*never*/) { return false; }
  bool start_object(std::size_t /*unknown*/) { return add(Json::object()); }
  bool start_array(std::size_t /*unknown*/) { return add(Json::array()); }
  bool key(std::string& name) {
    if (open_.size() == 1) in_scenarios_ = name == "scenarios";
    key_ = std::move(name);
    return true;
  }
  bool end_array() {
    open_.pop_back();
    return true;
  }
  bool end_object() {
    open_.pop_back();
    if (!in_scenarios_ || open_.size() != 2 || !open_.back()->is_array()) return true;
    visit_(result_of<ScenarioResult>(open_.back()->back()));
    open_.back()->erase(open_.back()->size() - 1);
    values_ = bytes_read_ = 0;
    return true;
  }
  bool parse_error(std::size_t at, const std::string& /*token*/, const Json::exception& cause) const {
    if (dynamic_cast<const Json::out_of_range*>(&cause) != nullptr)
      throw InputError(path_, "holds a number that is too large");
    throw InputError(path_, fmt::format("is not JSON, or is cut short, at byte {}", at));
  }

 private:
  bool add(Json value) {
    if (open_.size() > kJsonDepthMax) throw NotAResult("it is nested too deeply");
    if (++values_ > kJsonScenarioValuesMax)
      throw NotAResult(fmt::format("a scenario has more than {} values", kJsonScenarioValuesMax));
    Json& place = open_.empty()              ? root_
                  : open_.back()->is_array() ? open_.back()->emplace_back()
                                             : (*open_.back())[key_];
    place = std::move(value);
    if (place.is_structured()) open_.push_back(&place);
    return true;
  }

  int_type underflow() override {
    if (bytes_read_ > kJsonScenarioBytesMax)
      throw NotAResult(fmt::format("a scenario takes more than {} MiB", kJsonScenarioBytesMax >> 20));
    const std::size_t size = file_.read(bytes_.data(), bytes_.size());
    if (root_.is_null() && size > 0 && (bytes_[0] & 0xFE) == 0xFE)
      throw InputError(path_, "is UTF-16, as PowerShell's `>` writes; save it as UTF-8");
    bytes_read_ += size;
    setg(bytes_.data(), bytes_.data(), bytes_.data() + size);
    return size == 0 ? traits_type::eof() : traits_type::to_int_type(bytes_[0]);
  }

  const std::string& path_;
  InputFile file_;
  const std::function<void(const ScenarioResult&)>& visit_;
  std::array<char, 1 << 14> bytes_{};
  Json root_;
  std::vector<Json*> open_;
  std::string key_;
  bool in_scenarios_ = false;
  std::size_t values_ = 0;  // Since the last scenario ended, as is the next.
  std::size_t bytes_read_ = 0;
};

// In UTF-8, the characters 128 to 255 take two bytes each.
void characters_to_bytes(std::string& text) {
  std::size_t size = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const auto lead = static_cast<unsigned char>(text[at]);
    text[size++] = static_cast<char>(lead < 0x80 ? lead : lead << 6 | (text[++at] & 0x3F));
  }
  text.resize(size);
}

void restore_bytes(Json& json) {
  if (json.is_string()) characters_to_bytes(json.get_ref<std::string&>());
  if (!json.is_structured()) return;
  for (Json& member : json) restore_bytes(member);
}

}  // namespace

ScenarioResult parse_scenario_result(std::string_view json) {
  Json parsed = Json::parse(json);
  restore_bytes(parsed);
  return result_of<ScenarioResult>(parsed);
}

SuiteResult read_suite_result(const std::string& path,
                              const std::function<void(const ScenarioResult&)>& visit) {
  try {
    const Json document = ScenarioStream(path, visit).read();
    std::uint64_t format = 0;
    JsonIn in(document);
    in.always("format", format);
    if (format != kJsonFormat) {
      throw InputError(path,
                       fmt::format("has format {}, and this sametick reads format {}", format, kJsonFormat));
    }
    std::string failure;
    in("error", failure);
    if (!failure.empty() && !document.contains("scenarios"))
      throw InputError(path, "the command that wrote it failed: " + failure);
    std::vector<ScenarioResult> none_left;
    in.always("scenarios", none_left);
    auto result = result_of<SuiteResult>(document);
    in.always("command", result.command);
    in.status(result.status);
    return result;
  } catch (const NotAResult& error) {
    throw InputError(path, fmt::format("is not a result of `verify --json`: {}", error.what()));
  }
}

}  // namespace sametick::harness
