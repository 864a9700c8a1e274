#include "report/advice.hpp"

namespace sametick::harness {

Advice advice_on(CheckId check) {
  switch (check) {
    case CheckId::kShow:
      return {.why =
                  "if reading the state also rounds, sorts or fills in a value, the game depends on how "
                  "often it is read, and a test reads it more often than a player's machine",
              .help = "let the show hook only read, and work on a copy of whatever it must change"};
    case CheckId::kRepeat:
      return {.why = "two ordinary runs differ, and none of the other checks could tell why",
              .help = "look at what the system reads besides the state and the inputs"};
    case CheckId::kOrder:
      return {.why =
                  "they run in the order in which they happen to be registered, which a refactoring or "
                  "another build can change",
              .help = "declare which of the two runs first"};
    case CheckId::kPacing:
      return {.what = "the frame rate",
              .why =
                  "a frame can hold no tick, one or several, so work that is done once a frame, or that uses "
                  "the frame's duration, differs with the frame rate",
              .help =
                  "change the game's state only in the fixed step, using the step's dt and inputs that are "
                  "sampled once for each tick"};
    case CheckId::kThreads:
      return {.what = "which job runs first, or on how the work is split among workers",
              .why =
                  "machines differ in their number of cores, and jobs finish in another order on every run; "
                  "even a sum of floats changes with its order",
              .help =
                  "give each job its own output, let it read nothing that other jobs write, and combine the "
                  "outputs in the order of the jobs once all have ended"};
    case CheckId::kPresentation:
      return {.what = "whether frames are drawn, or for whom",
              .why =
                  "each player's machine draws another view, and a server draws none, so anything that "
                  "drawing changes differs between them",
              .help =
                  "let drawing only read the game's state, give it a random generator of its own, and keep "
                  "the local player and camera out of the rules"};
    case CheckId::kRestore:
      return {.what = "a value that saving and loading does not bring back",
              .why =
                  "saves often miss a cache, a solver's last result, a system's own member or the order of a "
                  "container; a player who joins late or loads a game then desyncs",
              .help = "save that value too, or always compute it from saved state"};
    case CheckId::kRollback:
      return {.what = "a value that changed during predicted ticks, and that the rollback did not undo",
              .why =
                  "a load can work in a fresh process and still fail in a running game, if it merges into "
                  "the old state or skips flags, queues and caches that start empty",
              .help = "save that value too, or reset it on every load"};
    case CheckId::kReuse:
      return {.what = "something that the earlier match left behind",
              .why =
                  "a static, a global or a pool outlives the match, so a player who has played before starts "
                  "from other state",
              .help = "keep that value in the match's own state, or reset it in set-up"};
    case CheckId::kMemory:
      return {.why =
                  "memory that was never written, or was freed, holds whatever was there before, and that "
                  "differs between machines, builds and runs",
              .help =
                  "initialise every member and local variable, and use no object after freeing it; Valgrind "
                  "and the sanitizers can name the line"};
    case CheckId::kAddress:
      return {.why =
                  "addresses differ between machines and runs, and so does the order of anything that is "
                  "sorted or hashed by pointer",
              .help =
                  "key maps and sets by id instead of by pointer, break ties by id, and let no address reach "
                  "the state or a seed"};
    case CheckId::kClock:
      return {.why = "no two machines read the same time, or get the same work done in a millisecond",
              .help =
                  "count ticks instead of time, bound work by a number of items instead of a time budget, "
                  "and seed generators from the match's seed"};
    case CheckId::kEntropy:
      return {.why =
                  "random_device, getrandom, /dev/urandom and the process id give every machine different "
                  "numbers",
              .help =
                  "draw from a generator that is seeded from the match's seed and saved with the state; or "
                  "draw on one machine, and send the result as input"};
    case CheckId::kHost:
      return {.why =
                  "players' machines differ in locale, time zone, file system, core count, user and settings "
                  "files",
              .help =
                  "parse numbers without the locale, work in UTC, sort directory listings, and split work "
                  "without regard to the core count"};
    case CheckId::kLibm:
      return {.why =
                  "no standard fixes the last bits of sin, exp, pow and the like, so they differ between "
                  "systems, library versions and even processors",
              .help =
                  "compile your own versions into the game, such as sametick::math in C++, or use "
                  "tables; sqrt and + - * / are the same everywhere. If you need only one kind of machine, "
                  "with the same CPU and libraries, say `portable = false` in the scenario"};
    case CheckId::kFpenv:
      return {.why =
                  "drivers, audio libraries and plug-ins change a thread's floating-point modes, and some "
                  "never change them back",
              .help =
                  "set the modes at the start of every tick, on each thread that computes: "
                  "fesetenv(FE_DFL_ENV) resets both rounding and flush-to-zero"};
    case CheckId::kBuild:
      return {
          .why =
              "C and C++ leave things to the compiler, the library and the CPU: the order in which arguments "
              "are evaluated, random distributions, ties in a sort, the sign of char, fused multiply-adds "
              "and maths functions",
          .help = "look for one of those in the system that is named, and compile with -ffp-contract=off"};
    case CheckId::kExpect:
    case CheckId::kSchedule:
    case CheckId::kGolden:
    case CheckId::kActivity:
      break;
  }
  return {};
}

Advice advice_on(Cause::Kind cause) {
  using Kind = Cause::Kind;
  constexpr const char* kFreedHelp =
      "refer to objects by id instead of by pointer, or free them after their last use, and take no pointer "
      "into a vector that may grow; AddressSanitizer can name the line";
  switch (cause) {
    case Kind::kUnexplained:
      return {.what = "unexplained: two runs differ although they were started alike",
              .why =
                  "the simulation reads something that is not held still, such as a cycle counter, a file, "
                  "the network, or the timing of threads of its own",
              .help = "look at what the system reads besides the state and the inputs"};
    case Kind::kMissingStamp:
      return {.what = "the state changed, but the engine did not mark it as changed",
              .why =
                  "change tracking misses a write through a pointer or reference that was kept from earlier, "
                  "so the recorder and incremental saves keep the old value",
              .help = "get the component again each time that it is written, and keep no pointer to it"};
    case Kind::kShowChangesState:
      return {.what = "the show hook changes the simulation, or what it will show next"};
    case Kind::kSaveChangesState:
      return {.what = "the save hook changes the simulation",
              .why =
                  "if saving drains a queue, sorts a list or takes an id, the machine that saves desyncs "
                  "from those that do not",
              .help = "let the save only read, and work on a copy of whatever it must change"};
    case Kind::kLoadLosesState:
      return {.what = "the load did not bring back the state that was saved"};
    case Kind::kLoadKeepsSetup:
      return {.what = "the load keeps something that set-up took from the seed or a parameter",
              .why =
                  "a player who joins late, or loads a game, has set up another match, so whatever the save "
                  "leaves out keeps that match's value",
              .help =
                  "save it too; or, if every player has the same value of the parameter anyway, name it in "
                  "sametick_declare_complete_saves"};
    case Kind::kUnsetLocal:
      return {.what = "the simulation reads a local variable that it never wrote",
              .help =
                  "give every local variable an initial value (`Hit hit{};`); -Wmaybe-uninitialized, "
                  "Valgrind or MemorySanitizer can name the line"};
    case Kind::kUnsetHeap:
      return {
          .what = "the simulation reads heap memory that it never wrote",
          .help =
              "give every member an initial value (with `= 0`, `new T{}` or calloc), and clear what "
              "realloc adds; or an index may be past the end. Valgrind or MemorySanitizer can name the line"};
    case Kind::kReadAfterFree:
      return {.what = "the simulation reads an object after it was freed", .help = kFreedHelp};
    case Kind::kWriteAfterFree:
      return {.what = "the simulation writes to an object after it was freed", .help = kFreedHelp};
    case Kind::kReusedAddress:
      return {
          .what = "the simulation depends on whether a new object gets the address of a freed one",
          .help =
              "remove a pointer from every map, set and cache when its object is freed, or key them by id"};
    case Kind::kHeapAddresses:
      return {.what = "the simulation depends on the addresses of its heap objects"};
    case Kind::kOtherAddresses:
      return {.what = "the simulation depends on where its objects, variables or functions lie in memory",
              .help =
                  "key maps and sets by id instead of by pointer, and let no address reach the state. If the "
                  "values look like pieces of a pointer, a local variable may be unset: a build with -O0 "
                  "names it"};
    case Kind::kClockReading:
      return {.what = "a reading of the clock reaches the simulation's state"};
    case Kind::kElapsedTime:
      return {.what = "the simulation depends on how much real time passes"};
    case Kind::kEntropy:
      return {.what = "a random number from the system reaches the simulation's state"};
    case Kind::kHashSeed:
      return {
          .what = "the order of a set, or the hash() of a string, reaches the program's output",
          .why =
              "Python hashes strings differently in each process, and a set is in the order of its hashes"};
    case Kind::kLocale:
      return {.what = "the simulation depends on the user's locale",
              .help =
                  "read and write numbers with std::from_chars and std::to_chars, or with a stream imbued "
                  "with std::locale::classic(); strtod, atof, scanf, printf and strcoll follow setlocale"};
    case Kind::kTimeZone:
      return {.what = "the simulation depends on the time zone",
              .help = "work in UTC, with gmtime and timegm instead of localtime and mktime"};
    case Kind::kListingOrder:
      return {.what = "the simulation depends on the order of a directory listing",
              .help =
                  "sort the names, byte by byte, before loading: each file system lists them in an order of "
                  "its own"};
    case Kind::kCoreCount:
      return {.what = "the simulation depends on the number of cores",
              .help =
                  "split work into pieces of a fixed size and merge them in order, so that the core count "
                  "decides only who runs them"};
    case Kind::kMachine:
      return {.what = "the simulation depends on the machine's name, user or amount of memory",
              .help = "take seeds, ids and limits from the match's settings, which every peer shares"};
    case Kind::kHomeFolder:
    case Kind::kHomeFile:
      return {.help =
                  "take rules, seeds and limits from the match's settings, which every peer shares; a "
                  "player's own files may decide only what stays out of the state, such as sound and keys"};
    case Kind::kInexactMaths:
      return {.what =
                  "the last bits of a result from the platform's maths library reach the simulation's state"};
    case Kind::kRoundingMode:
      return {.what = "the simulation computes in whatever rounding mode it finds"};
    case Kind::kFlushToZero:
      return {.what = "the simulation computes in whatever flush-to-zero mode it finds"};
    case Kind::kBuildsDifferInSchema:
      return {.why =
                  "a digest covers every field of the state, so builds with different fields never have the "
                  "same digest"};
    case Kind::kBehaviourChanged:
      return {.what = "the simulation behaves differently than when its golden was made"};
    case Kind::kEntityIdsMoved:
      return {
          .what = "entity ids moved, as entities are spawned with other sets of components than before",
          .why =
              "above 1,024 entities, the ECS gives each set of components its own pages of ids, so even a "
              "tag that nothing reads moves them; ids decide the order of queries, and key random streams"};
    case Kind::kUnknown:
    case Kind::kUnorderedSystems:
    case Kind::kFrameSystemWrites:
    case Kind::kReadsFrameSystem:
    case Kind::kScenarioChanged:
      break;
  }
  return {};
}

const char* how_to_turn_on(const CheckResult& check) {
  if (check.missing == Missing::kNothing) return "";
  if (check.missing == Missing::kEveryHook)
    return "give the program hooks, as `sametick init DIR --c-api` shows";
  switch (check.id) {
    case CheckId::kExpect:
      return "add an [[expect]] to the scenario";
    case CheckId::kGolden:
      return "remove `golden = false` from the scenario, and run `accept`";
    case CheckId::kSchedule:
    case CheckId::kOrder:
      return "add a reorder hook";
    case CheckId::kPacing:
      return "add a frame hook";
    case CheckId::kThreads:
      return "add a set_workers hook";
    case CheckId::kPresentation:
      return "add a present hook";
    case CheckId::kRestore:
    case CheckId::kRollback:
      return "add save and load hooks";
    case CheckId::kFpenv:
      return "say `portable = true` in the scenario";
    case CheckId::kBuild:
      return "give --against CMD, the command of another build";
    default:
      return "";
  }
}

}  // namespace sametick::harness
