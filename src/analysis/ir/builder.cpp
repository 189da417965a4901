#include "analysis/ir/builder.hpp"

#include <algorithm>
#include <array>
#include <ranges>

namespace vulnlore::ir {
namespace {

constexpr std::size_t max_string_bytes = 200;

std::uint64_t mix_bits(std::uint64_t number) {
  number *= 0x9E3779B97F4A7C15;
  return number ^ (number >> 29U);
}

/// Truncates at a character boundary, so that the result stays valid UTF-8.
std::string_view truncate_string(std::string_view text) {
  if (text.size() <= max_string_bytes) return text;
  auto size = max_string_bytes;
  while (size > 0 && (static_cast<unsigned char>(text[size]) & 0xC0U) == 0x80U) --size;
  return text.substr(0, size);
}

}  // namespace

Builder::Builder() {
  intern_string("");
  add_value({});
  file.procedures.push_back({.start_line = 1});
}

StringId Builder::intern_string(std::string_view text) {
  text = truncate_string(text);
  const auto hash = hash_name(text);
  const auto [entry, is_new] = string_ids_.try_emplace(hash, file.strings.size());
  if (is_new) {
    file.strings.emplace_back(file.characters.size(), text.size(), hash);
    file.characters += text;
  }
  return entry->second;
}

ValueId Builder::add_value(Value value, std::span<const ValueId> operands) {
  operands = operands.first(std::min<std::size_t>(operands.size(), UINT16_MAX));
  value.first_operand = file.operands.size();
  value.operand_count = operands.size();
  value.line = line;
  value.procedure = procedure;
  file.operands.insert(file.operands.end(), operands.begin(), operands.end());
  const auto id = static_cast<ValueId>(file.values.size());
  file.values.push_back(value);
  const bool is_root = value.opcode == Opcode::variable || value.opcode == Opcode::parameter ||
                       value.opcode == Opcode::self || value.opcode == Opcode::import;
  locations_.push_back({.identity = is_root ? mix_bits(id) : 0});
  // Ruby reads `params` and `request.body` by calls.
  if (value.opcode == Opcode::call && operands.size() == 1) {
    locations_.back().identity =
        operands[0] == 0 ? file.strings[value.name].hash : get_member_slot(operands[0], value.name);
  }
  return id;
}

ValueId Builder::add_literal(std::string_view text, bool is_string) {
  return add_value(
      {.opcode = Opcode::literal, .is_string = is_string, .name = intern_string(text)});
}

ValueId Builder::add_global(std::string_view name) {
  const auto id = add_value({.opcode = Opcode::global, .name = intern_string(name)});
  locations_[id] = {file.get_name_hash(id), file.get_name_hash(id)};
  return id;
}

ValueId Builder::add_import(std::string_view module, std::string_view member) {
  return add_value({.opcode = Opcode::import, .name = intern_string(member)},
                   {add_literal(module)});
}

Slot Builder::get_member_slot(ValueId object, StringId name) const {
  const auto identity = locations_[object].identity;
  return identity == 0 ? 0 : mix_bits(identity + name);
}

ValueId Builder::read_member(ValueId object, std::string_view name) {
  const auto name_id = intern_string(name);
  const auto slot = get_member_slot(object, name_id);
  if (const auto stored = find_slot(slot)) return stored;
  const auto id = add_value({.opcode = Opcode::member, .name = name_id}, {object});
  locations_[id] = {slot, slot};
  return id;
}

ValueId Builder::read_keyed_call(ValueId call) {
  const auto& value = file.values[call];
  const auto key = file.get_operand(call, 1);
  if (value.operand_count != 2 || value.is_statement || !file.values[key].is_string) return call;
  const auto method = get_member_slot(file.get_operand(call, 0), value.name);
  if (method == 0) return call;
  const auto slot = mix_bits(method + file.values[key].name);
  if (const auto checked = find_slot(slot); file.values[checked].opcode == Opcode::check)
    return checked;
  locations_[call] = {slot, slot};
  return call;
}

void Builder::write_member(ValueId object, std::string_view name, ValueId value) {
  const auto name_id = intern_string(name);
  add_version({.opcode = Opcode::store, .name = name_id}, object, {object, value, 0});
  if (const auto slot = get_member_slot(object, name_id)) {
    const auto variable = add_value({.opcode = Opcode::variable, .name = name_id}, {value});
    locations_[variable].slot = slot;
    bind_slot(slot, variable);
  }
}

void Builder::write_element(ValueId object, ValueId key, ValueId value) {
  add_version({.opcode = Opcode::store}, object, {object, value, key});
}

ValueId Builder::add_version(Value value, ValueId previous,
                             std::initializer_list<ValueId> operands) {
  value.type = file.get_first_version(previous);
  const auto id = add_value(value, operands);
  locations_[id] = locations_[previous];
  if (locations_[id].slot != 0) bind_slot(locations_[id].slot, id);
  return id;
}

ValueId Builder::merge_values(std::vector<ValueId> values) {
  std::erase(values, 0);
  if (values.size() < 2) return values.empty() ? 0 : values.front();
  return add_value({.opcode = Opcode::merge}, values);
}

ValueId Builder::find_slot(Slot slot) const {
  const auto entry = slot == 0 ? environment_.end() : environment_.find(slot);
  return entry == environment_.end() ? 0 : entry->second;
}

void Builder::bind_slot(Slot slot, ValueId value) {
  trail_.emplace_back(slot, std::exchange(environment_[slot], value));
}

void Builder::bind_variable(std::string_view name, ValueId value) {
  const auto slot = hash_name(name);
  const auto opcode = file.values[value].opcode;
  if (opcode == Opcode::variable || opcode == Opcode::parameter) locations_[value].slot = slot;
  bind_slot(slot, value);
}

ValueId Builder::find_current_version(ValueId value) const {
  const auto [slot, identity] = locations_[value];
  if (slot == 0) return 0;
  const auto current = find_slot(slot);
  if (current == 0) return value;
  return locations_[current].identity == identity ? current : 0;
}

std::vector<std::pair<Slot, ValueId>> Builder::undo_assignments(std::size_t trail_size) {
  std::vector<std::pair<Slot, ValueId>> assignments;
  for (; trail_.size() > trail_size; trail_.pop_back()) {
    const auto [slot, previous] = trail_.back();
    assignments.emplace_back(slot, std::exchange(environment_[slot], previous));
  }
  // The last assignment to a slot was undone first.
  std::ranges::stable_sort(assignments, {}, &std::pair<Slot, ValueId>::first);
  const auto duplicates = std::ranges::unique(assignments, {}, &std::pair<Slot, ValueId>::first);
  assignments.erase(duplicates.begin(), duplicates.end());
  return assignments;
}

ValueId Builder::skip_checks(ValueId value, ValueId original) const {
  while (value != original && file.values[value].opcode == Opcode::check) {
    value = file.get_operand(value, 0);
  }
  return value;
}

void Builder::join_slot(Slot slot, std::vector<ValueId> values) {
  const auto original = find_slot(slot);
  const auto is_only_checked = [&](ValueId value) {
    const auto unchecked = skip_checks(value, original);
    const auto opcode = file.values[unchecked].opcode;
    return unchecked == original ||
           (original == 0 &&
            (opcode == Opcode::member || opcode == Opcode::global || opcode == Opcode::call));
  };
  if (values.size() > 1 && std::ranges::all_of(values, is_only_checked)) return;
  std::erase(values, 0);
  if (values.empty()) return;
  const auto first = values.front();
  const auto first_version = file.get_first_version(first);
  const bool is_one_object = std::ranges::all_of(
      values, [&](ValueId value) { return file.get_first_version(value) == first_version; });
  const auto merged = merge_values(std::move(values));
  if (merged != first) {
    if (is_one_object) file.values[merged].type = first_version;
    locations_[merged] = {slot, is_one_object ? locations_[first].identity : mix_bits(merged)};
  }
  bind_slot(slot, merged);
}

ValueId Builder::join_branches(std::span<const Branch> branches) {
  struct Assignment {
    Slot slot;
    ValueId value;
    bool is_live;
  };
  std::vector<Assignment> assignments;
  std::vector<ValueId> results;
  auto joined = Reachability::exited;
  for (const auto& branch : branches) {
    joined = std::min(joined, branch.reachability);
    const bool is_live = branch.reachability == Reachability::live;
    if (is_live) results.push_back(branch.result);
    if (branch.reachability == Reachability::exited) continue;
    // A jumping branch's assignments reach the code after the loop. Its `check` values are
    // skipped, because merging them would cancel the checks of the live branch.
    for (const auto& [slot, value] : branch.assignments) {
      if (is_live || file.values[value].opcode != Opcode::check) {
        assignments.push_back({slot, value, is_live});
      }
    }
  }
  std::ranges::stable_sort(assignments, {}, &Assignment::slot);
  for (const auto group : std::views::chunk_by(
           assignments, [](const auto& a, const auto& b) { return a.slot == b.slot; })) {
    std::vector<ValueId> values;
    if (std::ranges::count(group, true, &Assignment::is_live) < std::ssize(results)) {
      values.push_back(find_slot(group.front().slot));
    }
    for (const auto& assignment : group) values.push_back(assignment.value);
    join_slot(group.front().slot, std::move(values));
  }
  reachability = std::max(reachability, joined);
  return merge_values(std::move(results));
}

void Builder::join_optional_branch(Branch branch) {
  join_branches(std::array{std::move(branch), Branch{}});
}

}  // namespace vulnlore::ir
