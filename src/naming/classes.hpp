// From labels to class numbers: finding the classes, or matching those that are known.
#pragma once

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
    template <class Matches> int32_t only(const Matches &matches) const;
    int32_t nearest(Text label);
    [[nodiscard]] Status unknown(int64_t value, Error *error) const;

    evenly_classes classes_;
    LabelValues values_;
    Span<int32_t> order_, by_value_, by_name_;
    Span<NumberText> numerals_;
    Span<std::optional<Decimal>> numbers_; // of the classes, once a label has needed them
    bool has_numbers_ = false;
};

} // namespace evenly
