#include "trace/logs/sources.hpp"

#include "trace/logs/log_source.hpp"
#include "trace/logs/shared_keys.hpp"
#include "trace/trace_reader.hpp"

namespace sametick::harness {
namespace {

// Keeps the copy of a pipe for as long as its trace is read.
class PipedTrace final : public TickSource {
 public:
  explicit PipedTrace(LogFile file)
      : file_(std::move(file)), input_(file_.path()), trace_(read_trace(input_, file_.name())) {}
  [[nodiscard]] Form form() const override { return Form::kTrace; }
  [[nodiscard]] const std::string& name() const override { return trace_->name(); }
  [[nodiscard]] const TraceHeader& header() const override { return trace_->header(); }
  const TickRecord* next() override { return trace_->next(); }
  [[nodiscard]] const Ending& ending() const override { return trace_->ending(); }
  [[nodiscard]] std::vector<std::string> notes() const override { return trace_->notes(); }

 private:
  LogFile file_;
  InputFile input_;
  std::unique_ptr<TickSource> trace_;
};

}  // namespace

std::vector<std::unique_ptr<TickSource>> open_sources(const std::vector<std::string>& paths) {
  std::vector<std::unique_ptr<TickSource>> sources(paths.size());
  std::vector<std::unique_ptr<LogSurvey>> surveys(paths.size());
  std::vector<const Schema*> traces;
  std::vector<LogSurvey*> logs;
  bool any_hexadecimal = false;
  for (std::size_t i = 0; i < paths.size(); ++i) {
    LogFile file(paths[i]);
    if (!file.first_bytes().empty() && looks_like_trace(file.first_bytes())) {
      sources[i] =
          file.path() == paths[i] ? open_trace(paths[i]) : std::make_unique<PipedTrace>(std::move(file));
      traces.push_back(&sources[i]->header().schema);
    } else {
      file.decode();
      surveys[i] = std::make_unique<LogSurvey>(std::move(file));
      logs.push_back(surveys[i].get());
    }
    any_hexadecimal =
        any_hexadecimal || sources[i] || surveys[i]->hashes_with_letters * 2 > surveys[i]->hashes;
  }

  share_keys(logs, traces);
  std::vector<LogSchema> schemas = agree_on_schemas({logs.begin(), logs.end()}, traces);
  auto schema = schemas.begin();
  for (std::size_t i = 0; i < paths.size(); ++i) {
    if (sources[i]) continue;
    const bool decimal_hashes =
        any_hexadecimal && surveys[i]->hashes_in_long_decimal * 2 > surveys[i]->hashes;
    sources[i] = read_log(std::move(surveys[i]), std::move(*schema++), decimal_hashes);
  }
  return sources;
}

}  // namespace sametick::harness
