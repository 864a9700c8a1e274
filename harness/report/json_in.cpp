#include "report/json_in.hpp"

#include <fmt/format.h>

#include <charconv>
#include <limits>
#include <utility>

#include "base/error.hpp"
#include "base/text.hpp"
#include "report/json_document.hpp"
#include "report/json_keys.hpp"
#include "report/json_value.hpp"
#include "report/words.hpp"

namespace sametick::harness {
namespace {

using Json = JsonValue;

class JsonIn {
 public:
  template <class T>
  using Ref = T&;

  explicit JsonIn(const Json& object) : object_(object) {}

  template <class T>
  void operator()(const char* key, T&& value) {
    key_ = key;
    if (const Json* found = object_.find(key)) take(*found, value);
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
    require(json.is<std::string>(), "a string");
    text = json.as<std::string>();
  }
  void take(const Json& json, CheckId& check) {
    std::string name;
    take(json, name);
    require(check_named(name).has_value(), "a check that this version knows");
    check = *check_named(name);
  }
  void take(const Json& json, Hook& hook) {
    std::string name;
    take(json, name);
    hook = hook_named(name);
    require(hook != Hook::kNone, "a hook that this version knows");
  }
  template <HasWords Enum>
  void take(const Json& json, Enum& value) {
    std::string word;
    take(json, word);
    const auto words = words_for(value);
    const auto index = std::ranges::find(words, word) - words.begin();
    require(std::cmp_less(index, words.size()), "a word that this version knows");
    value = static_cast<Enum>(index);
  }
  void take(const Json& json, Verdict& verdict) {
    std::string word;
    take(json, word);
    const auto index = std::find(kVerdictWords.begin(), kVerdictWords.end(), word) - kVerdictWords.begin();
    require(std::cmp_less(index, kVerdictWords.size()), "a verdict");
    verdict = static_cast<Verdict>(index);
  }
  void take(const Json& list, PositionFrame::Point& point) {
    require(list.is_list_of(4) || list.is_list_of(6), "a list of points");
    const auto& json = list.as<Json::List>();
    AsText<std::uint64_t> entity{point.entity};
    take(json[0], entity);
    point.differs = json[1].number() != 0.0;
    for (const auto& [place, at] :
         {std::pair(&point.a, std::size_t{2}), std::pair(&point.b, json.size() - 2)}) {
      const std::optional<double> x = json[at].number();
      const std::optional<double> y = json[at + 1].number();
      if (x && y) place->emplace(static_cast<float>(*x), static_cast<float>(*y));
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
    require(json.is_list_of(2), "a pair");
    take(json.as<Json::List>()[0], pair.first);
    take(json.as<Json::List>()[1], pair.second);
  }
  template <class T>
  void take(const Json& json, std::vector<T>& items) {
    require(json.is<Json::List>(), "a list");
    for (const Json& item : json.as<Json::List>()) take(item, items.emplace_back());
  }
  template <class T>
  void take(const Json& json, T& value) {
    if constexpr (std::is_same_v<T, bool>) {
      require(json.is<bool>(), "true or false");
      value = json.as<bool>();
    } else if constexpr (std::is_integral_v<T>) {
      const std::optional<T> whole = json.whole_number<T>();
      require(whole.has_value(), "a whole number in range");
      value = *whole;
    } else if constexpr (std::is_floating_point_v<T>) {
      require(json.number() || json.is<std::nullptr_t>(), "a number");
      value = static_cast<T>(json.number().value_or(std::numeric_limits<double>::quiet_NaN()));
    } else {
      require(json.is<Json::Object>(), "an object");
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

}  // namespace

ScenarioResult parse_scenario_result(std::string_view json) {
  return result_of<ScenarioResult>(parse_own_json(json));
}

SuiteResult read_suite_result(const std::string& path,
                              const std::function<void(const ScenarioResult&)>& visit) {
  try {
    const Json document =
        read_result_json(path, [&](const Json& scenario) { visit(result_of<ScenarioResult>(scenario)); });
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
