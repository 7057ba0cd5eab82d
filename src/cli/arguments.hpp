// The flags that a command takes, and the values that the user gave them.
#pragma once

#include "failure.hpp"
#include "text.hpp"

#include <map>
#include <optional>

namespace evenly::cli {

enum class Takes {
    nothing,
    value,
    values,       // one each time; the flag may be repeated
    list,         // A,B,C; the flag may be repeated
    table,        // files of rows to read as one; the flag may be repeated
    column,       // one such file, or FILE:COLUMN
    model,        // a model to read
    table_output, // a .npy, .csv or .parquet file to write
    text_output,  // a CSV or Parquet file to write
    output        // any other file to write
};

struct Flag {
    std::string name; // "--seed", or "DATA" for the argument that has no flag
    std::string placeholder;
    std::string help;
    Takes takes = Takes::value;
    bool required = false;
};

struct FlagGroup {
    std::string title;
    std::vector<Flag> flags;
};

// The numbers that a flag accepts.
struct Range {
    double least;
    double most;
    const char *description;
};
extern const Range from_zero, zero_to_one;

// The words that a flag accepts, and what the library calls them.
using Choices = std::vector<std::pair<std::string, int32_t>>;
std::string choice_name(const Choices &choices, int32_t value);
std::string choice_list(const Choices &choices); // "a|b|c"

// Each getter throws UsageError for a value of the wrong form.
class Arguments {
  public:
    std::map<std::string, Names> given;

    bool has(const std::string &flag) const { return given.count(flag) > 0; }
    bool has_any(const FlagGroup &group) const;
    const std::string &text(const std::string &flag) const; // the flag is then required
    const Names &texts(const std::string &flag) const;      // each time that it was given
    Names list(const std::string &flag) const;
    std::vector<double> numbers(const std::string &flag, Range range) const;
    std::optional<double> number(const std::string &flag, Range range) const;
    std::optional<int64_t> integer(const std::string &flag, int64_t least, int64_t most) const;
    std::optional<int32_t> choice(const std::string &flag, const Choices &choices) const;

    // For flags that would do nothing. `when` ends the sentence "--flag has no effect ...".
    void refuse(const Names &flags, std::string_view when) const;
    void refuse(const FlagGroup &group, std::string_view when) const;
    void allow_one_of(const Names &flags) const;
    void require_any_of(const Names &flags) const;
    void require_one_of(const Names &flags) const;
};

int64_t parse_integer(const std::string &flag, const std::string &text, int64_t least,
                      int64_t most);

} // namespace evenly::cli
