// What a run has to say, for a person or as one JSON object.
#pragma once

#include "text.hpp"

#include <variant>

namespace evenly::cli {

// A NaN is a figure that does not apply: null in JSON, and left out for a person.
using Value = std::variant<int64_t, double, bool, std::string, Names, std::vector<int64_t>>;

struct Field {
    std::string key;   // in JSON
    std::string label; // for a person; empty to show it in JSON alone
};

struct SummaryTable {
    Field field;
    std::vector<Field> columns;
    std::vector<std::vector<Value>> rows;
    // In JSON a table is a list of objects. Spread, each column is a key of the summary itself,
    // with one value, or a list if there are several rows.
    bool spread = false;
    size_t shown_rows = 12; // for a person
};

void print_warning(const std::string &sentence);

class Summary {
  public:
    // A later value for a key replaces the earlier one.
    void add(const Field &field, Value value);
    void add(SummaryTable table) { tables_.push_back(std::move(table)); }
    void remark(std::string sentence) { remarks_.push_back(std::move(sentence)); }
    // A remark, from words in the form of a warning.
    void note(std::string_view words);
    void warn(const std::string &sentence);
    void warn(const Names &sentences);
    // The library's sentence for each EVENLY_WARN_* flag that has not been told yet. Routine ones,
    // such as training on a sample, become notes.
    void warn_flags(uint32_t flags);
    // One flag, in more exact words.
    void warn_flag(uint32_t flag, const char *sentence);

    const Names &warnings() const { return warnings_; }
    // Those that are not yet printed, to standard error.
    void print_warnings();
    std::string text() const; // without the warnings
    std::string json() const;

  private:
    std::vector<std::pair<Field, Value>> values_;
    std::vector<SummaryTable> tables_;
    Names remarks_;
    Names warnings_;
    size_t printed_warnings_ = 0;
    uint32_t told_flags_ = 0;
};

} // namespace evenly::cli
