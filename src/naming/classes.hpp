// From labels to class numbers: finding the classes, or matching those that are known.
#pragma once

#include <utility>

#include "naming/labels.hpp"

namespace evenly {

class ClassFinder {
  public:
    explicit ClassFinder(const evenly_labels &labels) : values_(labels) {}
    void operator()(Arena &arena); // its layout

    [[nodiscard]] Status run(evenly_classes &classes, int32_t *numbers, Error *error);
    // In place of run(): as evenly_labels_are_targets.
    [[nodiscard]] Status are_targets(int32_t &answer, Error *error);

  private:
    [[nodiscard]] Status sort(Error *error);

    struct Found {
        const char *name;
        double value;
        int32_t first, count; // its run of `order_`
    };

    LabelValues values_;
    Span<int32_t> order_, by_value_;
    Span<Found> found_;
    Span<const char *> names_;
    Span<char> text_;
};

// Class numbers by a hash. Those of one chain come in rising order, if they are added in falling.
class ClassChains {
  public:
    void layout(Arena &arena, int64_t classes);
    void clear() { std::fill(first_.begin(), first_.end(), -1); }
    void add(uint64_t hash, int32_t number) { next_[number] = std::exchange(head(hash), number); }

    // Both give -1 at the end.
    int32_t first(uint64_t hash) const { return head(hash); }
    int32_t next(int32_t number) const { return next_[number]; }

  private:
    int32_t &head(uint64_t hash) const { return first_[(hash >> 32) * first_.size >> 32]; }

    Span<int32_t> first_, next_;
};

class ClassMatcher {
  public:
    ClassMatcher(const evenly_classes &classes, const evenly_labels &labels)
        : classes_(classes), values_(labels) {}
    void operator()(Arena &arena); // its layout

    [[nodiscard]] Status run(int32_t *numbers, Error *error);

  private:
    const char *name(int32_t number) const {
        return classes_.names != nullptr ? classes_.names[number] : numerals_[number].data();
    }
    int32_t named(const char *label) const;
    bool same_number(const Decimal &label, const Decimal &known) const;
    template <class Matches>
    int32_t only(const ClassChains &chains, uint64_t hash, const Matches &matches) const;
    void index_numbers();
    int32_t nearest(Text label);
    [[nodiscard]] Status unknown(int64_t value, Error *error) const;

    evenly_classes classes_;
    LabelValues values_;
    Span<int32_t> order_, by_value_;
    ClassChains by_name_, by_number_;
    Span<NumberText> numerals_;
    Span<std::optional<Decimal>> numbers_; // of the classes, once a label has needed them
    bool has_numbers_ = false;
};

} // namespace evenly
