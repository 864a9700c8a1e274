#include "lint.hpp"

#include <algorithm>
#include <map>

#include "access.hpp"
#include "fail.hpp"

namespace sametick::detail {
namespace {

// More findings than this about one thing become one finding.
constexpr std::size_t kFindingsEachMax = 10;

// "A, B, C and 297 more systems"
std::string some_of(const std::vector<std::string>& systems) {
  return concat({systems[0], ", ", systems[1], ", ", systems[2], " and ", std::to_string(systems.size() - 3),
                 " more systems"});
}

bool plays_commands(const Node& group) {
  return !group.plays_at_begin.empty() || !group.plays_at_end.empty();
}

bool has_use(const Node& node, const Table& table, bool changing) {
  const auto& accesses = node.spec.declaration.accesses;
  return std::any_of(accesses.begin(), accesses.end(), [&](const Access& access) {
    return access.table == table.id && changes(access.use) == changing;
  });
}

// The two groups, or the nodes themselves, that are siblings. None if one node is inside the other.
std::optional<std::pair<const Node*, const Node*>> sibling_ancestors(const Node& first, const Node& second) {
  for (const Node* a = &first; a != nullptr; a = a->parent) {
    for (const Node* b = &second; b != nullptr; b = b->parent) {
      if (a != b && a->parent == b->parent) return std::pair(a, b);
    }
  }
  return std::nullopt;
}

// Whether a group that the user has chained says in which order the two run.
bool are_chained(const Node& first, const Node& second) {
  const auto siblings = sibling_ancestors(first, second);
  const Node* group = siblings ? siblings->first->parent : nullptr;
  return group != nullptr && group->parent != nullptr && group->spec.chained;
}

class Linter {
 public:
  Linter(const Scheduler& scheduler, const Storage& storage) : scheduler_(scheduler), storage_(storage) {
    for (const Node* node : scheduler.tree.declared_order()) {
      if (!node->spec.group || (!node->built_in && plays_commands(*node))) actors_.push_back(node);
    }
  }

  std::vector<LintFinding> run() {
    for (const LintFinding& dropped : scheduler_.tree.dropped_edges()) report(dropped);
    check_tick_rate(*scheduler_.tree.find(FixedStep));
    check_order();
    for (const Node* node : actors_) {
      if (node->spec.group) continue;
      if (node->per_frame()) {
        check_frame_system(*node);
      } else {
        check_tick_system(*node);
      }
      if (node->spec.parallel) check_jobs(*node);
    }
    for (const auto& table : storage_.tables()) {
      if (!table->own && table->type().kind == Kind::Singleton) check_single_writer(*table);
    }
    return std::move(findings_);
  }

 private:
  // The unordered pairs of actors that conflict over one thing.
  struct Dispute {
    std::size_t pairs = 0;
    std::vector<bool> involved;  // For each actor.
  };

  // A group's waivers hold for its members, and a waiver that names a group is about its members.
  static bool waives(const Node* node, Lint found, std::string_view subject, const Node* other) {
    for (; node != nullptr; node = node->parent) {
      for (const auto& [kind, name] : node->spec.waivers) {
        if (kind != found && !(kind == Lint::Ambiguous && found == Lint::LateRead)) continue;
        if (name.empty() || name == subject) return true;
        for (const Node* at = other; at != nullptr; at = at->parent) {
          if (at->name() == name) return true;
        }
      }
    }
    return false;
  }

  static bool either_waives(const Node* a, const Node* b, Lint found, std::string_view subject) {
    return waives(a, found, subject, b) || waives(b, found, subject, a);
  }

  void report(LintFinding finding) {
    const Node* other = finding.systems.size() == 2 ? scheduler_.tree.find(finding.systems[1]) : nullptr;
    if (!either_waives(scheduler_.tree.find(finding.systems[0]), other, finding.kind, finding.component))
      findings_.push_back(std::move(finding));
  }

  [[nodiscard]] std::string_view subject_of(std::uint32_t table) const {
    if (table == Conflict::kWorld) return "the world";
    return table == Conflict::kInput ? "the input" : std::string_view(storage_.tables()[table]->name);
  }

  // None if the two are ordered, share nothing, or waive the finding.
  [[nodiscard]] std::optional<Conflict> unordered_conflict(const Node& first, const Node& second) const {
    const auto siblings = sibling_ancestors(first, second);
    if (!siblings || siblings->first->precedes(*siblings->second)) return std::nullopt;
    const bool playback = first.spec.group || second.spec.group;
    const std::optional<Conflict> conflict =
        playback ? Conflict{Conflict::kWorld} : find_conflict(first, second, Grain::Entities);
    if (!conflict) return std::nullopt;
    const Lint kind = conflict->first_only_reads ? Lint::LateRead : Lint::Ambiguous;
    return either_waives(&first, &second, kind, subject_of(conflict->table)) ? std::nullopt : conflict;
  }

  void check_order() {
    std::map<std::uint32_t, Dispute> disputes;
    std::vector<std::pair<const Dispute*, LintFinding>> by_pairs;
    // Two actors that are in one large dispute already need no further look, which keeps this quick.
    std::vector<const Dispute*> large(actors_.size());
    for (std::size_t i = 0; i < actors_.size(); ++i) {
      for (std::size_t j = i + 1; j < actors_.size(); ++j) {
        if (large[i] != nullptr && large[i] == large[j]) continue;
        const std::optional<Conflict> conflict = unordered_conflict(*actors_[i], *actors_[j]);
        if (!conflict) continue;
        Dispute& dispute = disputes[conflict->table];
        dispute.involved.resize(actors_.size());
        dispute.involved[i] = dispute.involved[j] = true;
        if (++dispute.pairs > kFindingsEachMax) {
          large[i] = large[j] = &dispute;
        } else {
          by_pairs.emplace_back(&dispute, finding_for(*actors_[i], *actors_[j], *conflict));
        }
      }
    }
    for (auto& [dispute, finding] : by_pairs) {
      if (dispute->pairs <= kFindingsEachMax) findings_.push_back(std::move(finding));
    }
    for (const auto& [table, dispute] : disputes) {
      if (dispute.pairs > kFindingsEachMax) findings_.push_back(finding_for(dispute, subject_of(table)));
    }
  }

  [[nodiscard]] LintFinding finding_for(const Dispute& dispute, std::string_view subject) const {
    LintFinding finding{.kind = Lint::Ambiguous, .component = std::string(subject)};
    for (std::size_t i = 0; i < actors_.size(); ++i) {
      if (dispute.involved[i]) finding.systems.push_back(actors_[i]->name());
    }
    finding.message =
        concat({some_of(finding.systems), " conflict over ", subject, ", and nothing orders them"});
    finding.fix = "put them in a chained() group, or order them with after()";
    return finding;
  }

  [[nodiscard]] LintFinding finding_for(const Node& first, const Node& second, Conflict conflict) const {
    const auto siblings = sibling_ancestors(first, second);
    SAMETICK_ECS_ASSERT(siblings.has_value());
    const std::string subject(subject_of(conflict.table));
    const std::string& earlier = siblings->first->name();
    const std::string& later = siblings->second->name();
    LintFinding finding{Lint::Ambiguous,
                        {first.name(), second.name()},
                        subject,
                        "",
                        concat({"declare ", later, " after ", earlier})};
    if (conflict.first_only_reads) {
      finding.kind = Lint::LateRead;
      finding.message =
          concat({first.name(), " reads ", subject, " before ", second.name(), " writes it, so sees it a ",
                  first.per_frame() ? "frame" : "tick", " late, and nothing orders them"});
      finding.fix = concat({"declare ", earlier, " after ", later, "; or before it, if the delay is meant"});
    } else if (conflict.table >= Conflict::kInput) {
      finding.message = concat({first.name(), " and ", second.name(), " can each affect the other through ",
                                subject, ", and nothing orders them"});
    } else if (has_use(second, *storage_.tables()[conflict.table], true)) {
      finding.message = concat(
          {first.name(), " and ", second.name(), " both write ", subject, ", and nothing orders them"});
    } else {
      finding.message = concat(
          {first.name(), " writes ", subject, " and ", second.name(), " reads it, and nothing orders them"});
    }
    return finding;
  }

  [[nodiscard]] bool synced(const Table& table) const {
    if (table.holds_data()) return !table.local;
    if (table.type().kind == Kind::Service) return scheduler_.services.state_table(table.id) != nullptr;
    return std::any_of(actors_.begin(), actors_.end(),
                       [&](const Node* node) { return !node->per_frame() && has_use(*node, table, false); });
  }

  void check_frame_system(const Node& node) {
    const auto warn = [&](const std::string& subject, Words what, Words fix) {
      report({Lint::FrameWritesSynced,
              {node.name()},
              subject,
              concat({node.name(), " runs once a frame, in ", node.spec.parent, ", but ", concat(what)}),
              concat(fix)});
    };
    if (node.exclusive()) {
      return warn("the world", {"may write anything in the world"},
                  {"move it to FixedStep, take a const World&, or list what it touches"});
    }
    if (node.queues_commands() && node.phase != Phase::Presentation) {
      warn("commands", {"its commands can change synced entities"},
           {"move it to FixedStep, or to Presentation, whose entities are its own"});
    }
    for (const auto& table : storage_.tables()) {
      if (!has_use(node, *table, true) || !synced(*table)) continue;
      warn(table->name, {"writes ", table->name, ", which is synced state"},
           {"move it to FixedStep, or ",
            table->holds_data() ? "make " + table->name + " local" : "go through an input"});
    }
  }

  void check_tick_system(const Node& node) {
    const Node* playback =
        node.spec.playback_group.empty() ? nullptr : scheduler_.tree.find(node.spec.playback_group);
    if (playback != nullptr && playback->per_frame()) {
      report(
          {Lint::TickReadsFrame,
           {node.name()},
           "commands",
           concat({node.name(), " runs in ticks, but its commands play once a frame, in ", playback->name()}),
           "play them in FixedStep, or in a group inside it"});
    }
    for (const auto& table : storage_.tables()) {
      if (synced(*table) || !(has_use(node, *table, false) || has_use(node, *table, true))) continue;
      const auto writer = std::find_if(actors_.begin(), actors_.end(), [&](const Node* other) {
        return other->per_frame() && has_use(*other, *table, true);
      });
      const bool viewer = same_type(table->type(), type_of<Viewer, Kind::Singleton>());
      if ((writer == actors_.end() && !viewer) || table->type().kind == Kind::Event) continue;
      LintFinding finding{Lint::TickReadsFrame,
                          {node.name()},
                          table->name,
                          concat({node.name(), " runs in ticks, but reads ", table->name, ", which ",
                                  viewer ? "presenting" : (*writer)->name(), " writes once a frame"}),
                          "pass the value in as an input, which is latched for each tick"};
      if (!viewer) finding.systems.push_back((*writer)->name());
      report(std::move(finding));
    }
  }

  void check_tick_rate(const Node& fixed_step) {
    const Pacing::Mode mode = fixed_step.spec.rate.mode;
    if (mode != Pacing::Mode::Variable && mode != Pacing::Mode::Every) return;
    report({Lint::TickReadsFrame,
            {fixed_step.name()},
            "Time",
            "the rate of FixedStep makes the length of a tick depend on the frames",
            "use Rate::fixed or Rate::one_step, and give this rate to a group inside it"});
  }

  // A parallel system's jobs would all write it at once, which is a race.
  void check_jobs(const Node& node) {
    const auto warn = [&](const char* kind, std::string_view name) {
      report({Lint::SingletonWriters,
              {node.name()},
              std::string(name),
              concat({node.name(), " runs as parallel jobs, which can all write ", kind, name}),
              "gather their results with Query::reduce or events, or remove parallel()"});
    };
    for (const auto& table : storage_.tables()) {
      if (table->type().kind == Kind::Singleton && has_use(node, *table, true))
        warn("the singleton ", table->name);
    }
    for (const Type* state : node.spec.declaration.states) warn("its state ", state->name);
    for (const auto& table : storage_.tables()) {
      const auto is_shared_write = [&](const Access& access) {
        return access.table == table->id && access.use == Use::Write && !access.own_entity;
      };
      const Declaration& declared = node.spec.declaration;
      const Kind kind = table->type().kind;
      if (!declared.per_entity || kind == Kind::Singleton ||
          std::none_of(declared.accesses.begin(), declared.accesses.end(), is_shared_write))
        continue;
      const char* what = kind == Kind::Service ? "the service "
                         : kind == Kind::Grid  ? "the grid of "
                                               : "any entity's ";
      report({Lint::ParallelWriters,
              {node.name()},
              table->name,
              concat({node.name(), " runs as parallel jobs, which can all write ", what, table->name}),
              "ask for it as const and send events or commands, or remove parallel()"});
    }
  }

  void check_single_writer(const Table& singleton) {
    const std::size_t known = findings_.size();
    std::vector<const Node*> writers;
    for (const Node* node : actors_) {
      if (!has_use(*node, singleton, true)) continue;
      const auto rival = std::find_if(writers.begin(), writers.end(),
                                      [&](const Node* earlier) { return !are_chained(*earlier, *node); });
      const Node* owner = rival != writers.end() ? *rival : nullptr;
      writers.push_back(node);
      if (owner == nullptr) continue;
      report({Lint::SingletonWriters,
              {owner->name(), node->name()},
              singleton.name,
              concat({owner->name(), " and ", node->name(), " both write the singleton ", singleton.name}),
              "let one of them own it, and have the other send it an event"});
    }
    if (findings_.size() - known <= kFindingsEachMax) return;
    LintFinding& all = findings_[known];
    for (const LintFinding& each : std::span(findings_).subspan(known + 1))
      all.systems.push_back(each.systems[1]);
    all.message = concat({some_of(all.systems), " all write the singleton ", singleton.name});
    all.fix = "let one of them own it, and have the others send it events";
    findings_.resize(known + 1);
  }

  const Scheduler& scheduler_;
  const Storage& storage_;
  std::vector<const Node*> actors_;  // Systems, and the user's groups that play commands.
  std::vector<LintFinding> findings_;
};

}  // namespace

std::vector<LintFinding> lint(const Scheduler& scheduler, const Storage& storage) {
  return Linter(scheduler, storage).run();
}

}  // namespace sametick::detail
