#include "launch/calling_program.hpp"

#include "base/files.hpp"
#include "trace/limits.hpp"

namespace sametick::harness {

CallingProgram::Answer CallingProgram::ask(const Request& request) {
  if (exchange_folder.empty())
    throw InputError("this runs in the simulation's process, so start that program itself");
  const unsigned number = asked_++;
  if (!path_exists(exchange_file("reply", number))) {
    replace_file(exchange_file("request", number), serialize(request));
    throw NeedsCaller();  // NOLINT(bugprone-std-exception-baseclass): no handler of errors may catch it.
  }
  Answer answer{.output_path = exchange_file("output", number)};
  if (!parse(read_file(exchange_file("reply", number), kRecordBytesMax), answer.reply))
    throw RunError("the program's reply cannot be read");
  if (!answer.reply.error.empty()) throw RunError(answer.reply.error);
  return answer;
}

}  // namespace sametick::harness
