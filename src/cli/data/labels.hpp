// From labels as they are written to class numbers.
#pragma once

#include "files/table.hpp"

namespace evenly::cli {

struct Classes {
    int32_t count = 0; // 0 without labels
    Names names;       // empty in a model whose labels are the class numbers themselves
    bool open = false; // whether a later file may have other labels, whose class is then -1

    std::string name(int32_t number) const {
        return names.empty() ? concat(number) : names[number];
    }
};

// In order of value if every label is a number, so that 1 and 1.0 agree; otherwise of bytes.
Classes find_classes(const TextColumn &labels, Names &warnings);

// Gives each row its class. A label that `origin` does not have is an error that names it,
// unless the classes are open.
class ClassMatcher {
  public:
    ClassMatcher(Classes classes, std::string origin);
    std::vector<int32_t> match(const TextColumn &labels) const;

  private:
    int32_t find(const std::string &label) const;

    Classes classes_;
    std::string origin_;
    std::unordered_map<std::string, int32_t> numbers_;
};

} // namespace evenly::cli
