#include "scenario_file/toml_reader.hpp"

#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"
#include "scenario/limits.hpp"
#include "scenario_file/utf8_source.hpp"
#include "trace/magic.hpp"

namespace sametick::harness {
namespace {

struct TomlPiece {
  std::string_view text;
  std::uint32_t first_line = 1;
};

// Cuts a document before each header with a one-part key, and refuses what toml++ could not survive.
class TomlCutter {
 public:
  TomlCutter(std::string_view text, const std::string& path) : text_(text), path_(path) {}

  std::vector<TomlPiece> cut() {
    for (; at_ < text_.size(); ++at_) {
      const char c = text_[at_];
      if (c == '#') {
        at_ = std::min(text_.find('\n', at_), text_.size()) - 1;
      } else if (c == '"' || c == '\'') {
        skip_string(c);
      } else if (c == '.') {
        check(++dots_ + 1, kKeyPartsMax, "a key has more than {} parts");
      } else if (c == '\n' || c == '=' || c == ',' || c == '[' || c == ']' || c == '{' || c == '}') {
        punctuation(c);
      }
    }
    pieces_.push_back({text_.substr(piece_start_), piece_line_});
    return std::move(pieces_);
  }

 private:
  void check(std::uint64_t count, std::uint64_t limit, const char* message) const {
    if (count > limit) refuse_line(path_, {line_}, fmt::format(fmt::runtime(message), limit));
  }

  void skip_string(char quote) {
    const std::string triple(3, quote);
    const bool is_long = text_.substr(at_).starts_with(triple);
    for (at_ += is_long ? 3 : 1; at_ < text_.size(); ++at_) {
      if (text_[at_] == '\\' && quote == '"' && !text_.substr(at_ + 1).starts_with('\n')) {
        ++at_;
      } else if (text_[at_] == '\n' && !is_long) {
        --at_;
        return;
      } else if (text_[at_] == '\n') {
        ++line_;
      } else if (text_[at_] == quote && (!is_long || text_.substr(at_).starts_with(triple))) {
        if (is_long) at_ = std::min(text_.find_first_not_of(quote, at_), text_.size()) - 1;
        return;
      }
    }
  }

  void punctuation(char c) {
    if (c == '[' && depth_ == 0 && !in_value_) begin_header();
    if (c == '[' || c == '{') check(++depth_, kNestingMax, "arrays and tables are nested more than {} deep");
    if ((c == ']' || c == '}') && depth_ > 0) --depth_;
    if (c == '=' || (c == ']' && in_header_)) {
      check(table_dots_ += dots_, kTableDotsMax, "the keys of one table have more than {} dots");
    }
    if (c == ']' && std::exchange(in_header_, false) && dots_ == 0) end_piece();
    if (c == '=' || (c == ',' && !closers_.empty() && closers_.back() == ']')) {
      check(++values_, kScenarioValuesMax, "the file has more than {} values");
      check(++table_values_, kTableValuesMax, "one table has more than {} values");
    }
    closers_.resize(depth_, c == '[' ? ']' : '}');
    in_value_ = c == '=' || (in_value_ && (c != '\n' || depth_ > 0));
    if (c == '\n') {
      ++line_;
      line_start_ = at_ + 1;
    }
    dots_ = 0;
  }

  void begin_header() {
    in_header_ = true;
    // toml++ assumes that a key follows the brackets, and does not check.
    const std::size_t brackets = text_.substr(at_).starts_with("[[") ? 2 : 1;
    const std::size_t key = text_.find_first_not_of(" \t", at_ + brackets);
    const char first = key == std::string_view::npos ? '\n' : static_cast<char>(text_[key] | 0x20);
    const bool is_key = (first >= 'a' && first <= 'z') || (first != '\n' && contains(kKeyStarts, text_[key]));
    if (!is_key) refuse_line(path_, {line_}, "expected the name of a table after `[`");
  }

  void end_piece() {
    if (line_start_ <= piece_start_) return;
    pieces_.push_back({text_.substr(piece_start_, line_start_ - piece_start_), piece_line_});
    check(pieces_.size(), kScenarioEntriesMax, "the file has more than {} tables");
    piece_start_ = line_start_;
    piece_line_ = line_;
    table_values_ = table_dots_ = 0;
  }

  static constexpr std::string_view kKeyStarts = "0123456789_-\"'";
  std::string_view text_;
  const std::string& path_;
  std::vector<TomlPiece> pieces_;
  std::string closers_;
  std::size_t at_ = 0, line_start_ = 0, piece_start_ = 0;
  std::uint32_t line_ = 1, piece_line_ = 1;
  std::uint64_t depth_ = 0, dots_ = 0, table_dots_ = 0, values_ = 0, table_values_ = 0;
  bool in_value_ = false;
  bool in_header_ = false;
};

TomlNode convert_toml(const toml::node& from, const TomlPiece& piece, const std::string& path) {
  TomlNode node;
  node.line = {piece.first_line + std::max<std::uint32_t>(from.source().begin.line, 1) - 1};
  if (const auto* table = from.as_table()) {
    node.kind = TomlNode::kTable;
    node.children.reserve(table->size());
    for (const auto& [key, child] : *table) {
      node.children.emplace_back(convert_toml(child, piece, path)).key = key.str();
    }
  } else if (const auto* array = from.as_array()) {
    node.kind = TomlNode::kArray;
    node.children.reserve(array->size());
    for (const toml::node& child : *array) node.children.push_back(convert_toml(child, piece, path));
  } else if (const auto* truth = from.as_boolean()) {
    node.value = truth->get();
  } else if (const auto* integer = from.as_integer()) {
    node.value = integer->get();
  } else if (const auto* real = from.as_floating_point()) {
    node.value = real->get();
  } else if (const auto* text = from.as_string()) {
    node.value = text->get();
  } else {
    refuse_line(path, node.line, "a scenario has no use for a date or time; put text in quotes");
  }
  return node;
}

// Names the usual reason for a syntax error in this line.
std::string_view syntax_advice(std::string_view line, std::string_view description) {
  const auto has = [&](std::string_view part) { return line.find(part) != std::string_view::npos; };
  const auto says = [&](std::string_view part) { return description.find(part) != std::string_view::npos; };
  if (has("\u201C") || has("\u201D") || has("\u2018")) return "; use straight quotes (\")";
  if (has("\u00A0")) return "; the line has a no-break space";
  if (has("\u2212") || has("\u2013")) return "; write a minus as -";
  if (has("<<<<<<<")) return "; the file has a merge conflict";
  if (says("not representable")) return "; put a number above 9223372036854775807 in quotes";
  const auto is_digit = [](char c) { return c >= '0' && c <= '9'; };
  for (std::size_t i = 1; i + 1 < line.size(); ++i) {
    if (line[i] == ',' && is_digit(line[i - 1]) && is_digit(line[i + 1]) && !has("[")) {
      return "; write numbers with a decimal point and no comma, as in 1000.5";
    }
  }
  return "";
}

toml::table parse_piece(const TomlPiece& piece, const std::string& path) {
  try {
    return toml::parse(piece.text);
  } catch (const toml::parse_error& error) {
    const std::uint32_t lines_before = std::max<std::uint32_t>(error.source().begin.line, 1) - 1;
    std::string_view line = piece.text;
    for (std::uint32_t i = 0; i < lines_before; ++i) line.remove_prefix(line.find('\n') + 1);
    std::string_view cause = error.description();
    constexpr std::string_view kPrefix = "Error while parsing ";
    const bool has_prefix = cause.starts_with(kPrefix);
    if (has_prefix) cause.remove_prefix(kPrefix.size());
    refuse_line(path, {piece.first_line + lines_before},
                fmt::format("invalid TOML{} {}{}", has_prefix ? " in this" : ":", cause,
                            syntax_advice(line.substr(0, line.find('\n')), cause)));
  }
}

std::string scenario_text(std::string_view bytes, const std::string& path) {
  if (bytes.starts_with("\177ELF"))
    throw InputError(path,
                     "is a program, not a scenario; name a build with --exec, or for `bisect`, --exec-a");
  if (bytes.starts_with(kTraceMagic))
    throw InputError(
        path, "is a trace, not a scenario; `verify`, `replay`, `bisect`, `shrink` and `diff` take traces");
  if (bytes.size() > kScenarioBytesMax) {
    throw InputError(path, fmt::format("is larger than {} MiB", kScenarioBytesMax >> 20));
  }
  StringSource source{std::string(bytes)};
  StringSink decoded;
  if (!copy_as_utf8(source, decoded)) throw InputError(path, "ends in the middle of a UTF-16 character");
  std::string text = with_line_feeds(decoded.bytes);
  if (const std::size_t valid = std::min(valid_utf8_bytes(text), text.find('\0')); valid < text.size()) {
    const auto line = std::count(text.data(), text.data() + valid, '\n') + 1;
    refuse_line(path, {static_cast<std::uint32_t>(line)},
                fmt::format("byte 0x{:02x} is not UTF-8 text; save the file as UTF-8", text[valid] & 0xFF));
  }
  if (!text.ends_with('\n')) text += '\n';
  return text;
}

}  // namespace

const TomlNode* TomlNode::find(std::string_view child) const {
  for (const TomlNode& node : children) {
    if (node.key == child) return &node;
  }
  return nullptr;
}

void refuse_line(const std::string& path, Line line, const std::string& cause) {
  const std::string place = line.number == 0 ? path : fmt::format("{}:{}", path, line.number);
  // A cause quotes keys and values, which may be megabytes long.
  constexpr std::size_t kEndBytes = 500;
  const std::string shown =
      printable(cause.size() <= 2 * kEndBytes
                    ? cause
                    : cause.substr(0, kEndBytes) + "..." + cause.substr(cause.size() - kEndBytes));
  throw path.empty() ? InputError(shown) : InputError(place, shown);
}

void read_toml(std::string_view bytes, const std::string& path,
               const std::function<void(const TomlNode& root)>& visit) {
  const std::string text = scenario_text(bytes, path);
  for (const TomlPiece& piece : TomlCutter(text, path).cut()) {
    const TomlNode root = convert_toml(parse_piece(piece, path), piece, path);
    visit(root);
  }
}

}  // namespace sametick::harness
