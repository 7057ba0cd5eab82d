// Labels, and the class numbers that the library takes for them. Include evenly.hpp, not this file.
#ifndef EVENLY_CPP_LABELS_HPP
#define EVENLY_CPP_LABELS_HPP

#include <charconv>
#include <locale>
#include <map>
#include <optional>
#include <sstream>

#include "base.hpp"

namespace evenly {
inline namespace v1 {

// One label for each row, or none at all.
class Labels {
  public:
    Labels() = default;

    // From a container of integers or text. Each label names its class, and a fitted model stores
    // the names. Classes are numbered as by the evenly program: in numerical order if all names
    // are numbers, otherwise in the order of their bytes.
    template <class Container, class Label = typename Container::value_type>
    Labels(const Container &labels) : given_(true) {
        std::map<std::string, int32_t> number_of;
        for (const Label &label : labels) number_of[name_of(label)];
        for (const auto &entry : number_of) names_.push_back(entry.first);
        if (std::all_of(names_.begin(), names_.end(), as_number))
            std::stable_sort(names_.begin(), names_.end(), [](const auto &a, const auto &b) {
                return as_number(a) < as_number(b);
            });
        int32_t next = 0;
        for (const std::string &name : names_) number_of[name] = next++;
        for (const Label &label : labels) numbers_.push_back(number_of[name_of(label)]);
    }

    // Class numbers from 0, which are passed on as they are.
    static Labels from_class_numbers(std::vector<int32_t> numbers) {
        Labels labels;
        labels.given_ = true;
        labels.numbers_ = std::move(numbers);
        return labels;
    }

    explicit operator bool() const { return given_; }
    const std::vector<std::string> &names() const { return names_; } // empty for class numbers
    const std::vector<int32_t> &class_numbers() const { return numbers_; }

    int32_t classes() const {
        if (numbers_.empty()) return 0;
        return std::clamp(*std::max_element(numbers_.begin(), numbers_.end()), 0, INT32_MAX - 1) +
               1;
    }

    // What the C ABI takes for `rows` rows: NULL if there are no labels.
    const int32_t *data(int64_t rows) const {
        return given_ ? detail::exactly<int32_t>(rows, numbers_, "labels") : nullptr;
    }

    // The same labels as numbers among other classes. If those have no names, a label is the
    // number.
    Labels numbered_by(const std::vector<std::string> &known) const {
        if (names_.empty()) return *this;
        std::map<std::string, int32_t> number_of;
        int32_t next = 0;
        for (const std::string &name : known) number_of.emplace(name, next++);
        std::vector<int32_t> found, numbers;
        for (const std::string &name : names_) {
            const auto entry = number_of.find(name);
            const int32_t by_name = entry != number_of.end() ? entry->second : -1;
            found.push_back(known.empty() ? as_class_number(name) : by_name);
        }
        for (const int32_t own : numbers_) {
            const auto place = static_cast<size_t>(own);
            if (found[place] < 0)
                throw unknown(static_cast<int64_t>(numbers.size()), names_[place]);
            numbers.push_back(found[place]);
        }
        return from_class_numbers(std::move(numbers));
    }

  private:
    template <class Label> static std::string name_of(const Label &label) {
        static_assert(!std::is_floating_point_v<Label>, "labels are integers or text");
        if constexpr (std::is_integral_v<Label>)
            return std::to_string(label);
        else
            return std::string(label);
    }

    static std::optional<double> as_number(const std::string &name) {
        std::istringstream text(name);
        text.imbue(std::locale::classic());
        double value = 0;
        if (text >> std::noskipws >> value && text.eof()) return value;
        return std::nullopt;
    }

    static int32_t as_class_number(const std::string &name) {
        int32_t number = -1;
        const char *end = name.data() + name.size();
        return std::from_chars(name.data(), end, number).ptr == end ? number : -1;
    }

    static Error unknown(int64_t row, const std::string &name) {
        return {EVENLY_UNKNOWN_LABEL,
                "row " + std::to_string(row) + " has the label \"" + name +
                    "\", which is not among the fitted classes; drop the row or fit again",
                row};
    }

    bool given_ = false;
    std::vector<std::string> names_;
    std::vector<int32_t> numbers_;
};

} // namespace v1
} // namespace evenly

#endif
