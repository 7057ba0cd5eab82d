// Labels, and the class numbers that the library takes for them. Include evenly.hpp, not this file.
#ifndef EVENLY_CPP_LABELS_HPP
#define EVENLY_CPP_LABELS_HPP

#include "base.hpp"

namespace evenly {
inline namespace v1 {

// The classes of a model or of some labels; names.h has the rules.
struct Classes {
    int32_t count = 0;
    std::vector<std::string> names = {}; // empty where they are named by their numbers
    bool loose = false;
    bool open = false;

    // `numbers` gets each row's class.
    static Classes find(const evenly_labels &labels, std::vector<int32_t> &numbers) {
        const detail::Memory memory(evenly_classes_find_size, &labels);
        auto found = detail::blank<evenly_classes>();
        numbers = room_for(labels);
        detail::call(evenly_classes_find, &labels, memory.data(), memory.size(), &found,
                     numbers.data());
        return {found.count, {found.names, found.names + found.count}};
    }

    // Whether the labels seem to be a number to predict, and no classes.
    static bool are_targets(const evenly_labels &labels) {
        const detail::Memory scratch(evenly_classes_find_size, &labels);
        return detail::output<int32_t>(evenly_labels_are_targets, &labels, scratch.data(),
                                       scratch.size()) != 0;
    }

    std::vector<int32_t> match(const evenly_labels &labels) const {
        const detail::CStrings texts(names);
        const evenly_classes known = {sizeof known, count, texts.get(), loose, open};
        const detail::Memory scratch(evenly_classes_match_size, &known, &labels);
        std::vector<int32_t> numbers = room_for(labels);
        detail::call(evenly_classes_match, &known, &labels, scratch.data(), scratch.size(),
                     numbers.data());
        return numbers;
    }

    std::string name(int32_t number) const {
        return names.empty() ? std::to_string(number) : names.at(static_cast<size_t>(number));
    }

  private:
    static std::vector<int32_t> room_for(const evenly_labels &labels) {
        return detail::room<int32_t>(labels.codes != nullptr ? labels.rows : labels.count);
    }
};

// One label for each row, or none at all.
class Labels {
  public:
    Labels() = default;

    // From a container of numbers or text. Each label names its class, and a fitted model stores
    // the names.
    template <class Container, class Label = typename Container::value_type>
    Labels(const Container &labels) : given_(true) {
        if constexpr (std::is_same_v<Label, float>) {
            hold<float>(labels, EVENLY_VALUES_FLOAT32);
        } else if constexpr (std::is_floating_point_v<Label>) {
            hold<double>(labels, EVENLY_VALUES_FLOAT64);
        } else if constexpr (std::is_integral_v<Label>) {
            const auto fits = [](Label label) {
                return (label > 0) == (static_cast<int64_t>(label) > 0);
            };
            if (std::all_of(labels.begin(), labels.end(), fits))
                hold<int64_t>(labels, EVENLY_VALUES_INT64);
            else
                find_texts(labels, [](Label label) { return std::to_string(label); });
        } else {
            find_texts(labels, [](const Label &label) { return std::string(label); });
        }
    }

    // Class numbers from 0, which are passed on as they are, with their classes' names if any.
    static Labels from_class_numbers(std::vector<int32_t> numbers,
                                     std::vector<std::string> names = {}) {
        Labels labels;
        labels.given_ = true;
        labels.numbers_ = std::move(numbers);
        labels.names_ = std::move(names);
        return labels;
    }

    explicit operator bool() const { return given_; }
    const std::vector<std::string> &names() const { return names_; } // empty for class numbers
    bool are_text() const { return !values_ && !names_.empty(); }
    // Whether they seem to be a number to predict, which `weigh_targets` is for.
    bool are_targets() const { return values_ && Classes::are_targets(view_); }
    const std::vector<int32_t> &class_numbers() const { return numbers_; }

    int32_t classes() const {
        if (numbers_.empty() || !names_.empty()) return static_cast<int32_t>(names_.size());
        return std::clamp(*std::max_element(numbers_.begin(), numbers_.end()), 0, INT32_MAX - 1) +
               1;
    }

    // What the C ABI takes for `rows` rows: NULL if there are no labels.
    const int32_t *data(int64_t rows) const {
        return given_ ? detail::exactly<int32_t>(rows, numbers_, "labels") : nullptr;
    }

    // The same labels as numbers among other classes.
    Labels among(const Classes &known) const {
        if (names_.empty()) return *this;
        const detail::CStrings texts(names_);
        const evenly_labels by_name = {sizeof by_name,  EVENLY_VALUES_TEXT,
                                       texts.get(),     static_cast<int64_t>(names_.size()),
                                       numbers_.data(), static_cast<int64_t>(numbers_.size())};
        return from_class_numbers(known.match(values_ ? view_ : by_name));
    }

    // The same by their names. If they have none, a label is the number.
    Labels numbered_by(const std::vector<std::string> &known) const {
        return among(
            {known.empty() ? EVENLY_MAX_CLASSES : static_cast<int32_t>(known.size()), known});
    }

  private:
    template <class T, class Container> void hold(const Container &labels, int32_t type) {
        const auto values = std::make_shared<const std::vector<T>>(labels.begin(), labels.end());
        values_ = values;
        view_ = {sizeof view_, type, values->data(), static_cast<int64_t>(values->size()),
                 nullptr,      0};
        names_ = Classes::find(view_, numbers_).names;
    }

    template <class Container, class Text> void find_texts(const Container &labels, Text text_of) {
        std::vector<std::string> texts;
        std::transform(labels.begin(), labels.end(), std::back_inserter(texts), text_of);
        const detail::CStrings pointers(texts);
        const evenly_labels view = {sizeof view,    EVENLY_VALUES_TEXT,
                                    pointers.get(), static_cast<int64_t>(texts.size()),
                                    nullptr,        0};
        names_ = Classes::find(view, numbers_).names;
    }

    bool given_ = false;
    std::vector<std::string> names_;
    std::vector<int32_t> numbers_;
    std::shared_ptr<const void> values_; // numbers, which match more than their names do
    evenly_labels view_{};
};

} // namespace v1
} // namespace evenly

#endif
