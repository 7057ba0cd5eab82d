#include "naming/classes.hpp"

#include <cfloat>
#include <cmath>

#include "base/random.hpp"

namespace evenly {
namespace {

constexpr int32_t no_class = -1;
constexpr int64_t most_grades = 20; // so few values may be classes, such as ratings in half stars

// The same with or without outer spaces.
uint64_t hash_name(Text name) {
    uint64_t hash = 0;
    for (const char byte : trimmed(name)) hash = hash * 257 + static_cast<uint8_t>(byte);
    return mix(hash);
}

// The same for any two that ClassMatcher::same_number accepts.
uint64_t hash_number(double value) {
    const double key = (value == std::floor(value) ? value : static_cast<float>(value)) + 0.0;
    uint64_t bits = 0;
    std::memcpy(&bits, &key, sizeof bits);
    return mix(bits);
}

} // namespace

void ClassFinder::operator()(Arena &arena) {
    order_ = arena.take<int32_t>(values_.count());
    by_value_ = arena.take<int32_t>(values_.count());
    found_ = arena.take<Found>(std::min<int64_t>(values_.count(), EVENLY_MAX_CLASSES));
    names_ = arena.take<const char *>(found_.size);
    text_ = arena.take<char>(values_.name_bytes());
}

Status ClassFinder::sort(Error *error) {
    EVENLY_TRY(values_.check([](const char *) { return false; }, error));
    values_.read_cells_as_numbers();
    values_.sort(order_);
    return EVENLY_OK;
}

Status ClassFinder::are_targets(int32_t &answer, Error *error) {
    EVENLY_TRY(sort(error));
    int64_t count = 0;
    bool numeric = values_.are_cells() || !values_.are_text(), whole = true;
    EVENLY_TRY(values_.for_each_run(order_, [&](Span<const int32_t> run) -> Status {
        NumberText spelled;
        const auto number = parse_decimal(text_of(values_.name(run[0], spelled)));
        numeric = numeric && number;
        whole = whole && number && number->value == std::floor(number->value);
        ++count;
        return EVENLY_OK;
    }));
    answer = numeric && count > most_grades && (!whole || 2 * count > values_.rows()) ? 1 : 0;
    return EVENLY_OK;
}

Status ClassFinder::run(evenly_classes &classes, int32_t *numbers, Error *error) {
    EVENLY_TRY(sort(error));
    int32_t count = 0;
    char *next = text_.data;
    bool numeric = true;
    EVENLY_TRY(values_.for_each_run(order_, [&](Span<const int32_t> run) -> Status {
        if (count == found_.size)
            return fail(error, EVENLY_TOO_LARGE,
                        "there are more different labels than the limit of %d classes; a "
                        "number to predict needs regression",
                        EVENLY_MAX_CLASSES);
        NumberText spelled;
        const Text name = text_of(values_.name(run[0], spelled));
        const auto number = parse_decimal(name);
        numeric = numeric && number;
        found_[count++] = {next, number ? number->value : 0,
                           static_cast<int32_t>(run.data - order_.data),
                           static_cast<int32_t>(run.size)};
        next = std::copy_n(name.data, name.size + 1, next);
        return EVENLY_OK;
    }));
    if (numeric)
        std::sort(found_.data, found_.data + count, [](const Found &a, const Found &b) {
            return std::pair(a.value, a.first) < std::pair(b.value, b.first);
        });
    for (int32_t number = 0; number < count; ++number) {
        names_[number] = found_[number].name;
        for (const int32_t i : order_.slice(found_[number].first, found_[number].count))
            by_value_[i] = number;
    }
    values_.spread(by_value_, {numbers, values_.rows()});
    classes = {sizeof classes, count, names_.data, 0, 0};
    return EVENLY_OK;
}

void ClassChains::layout(Arena &arena, int64_t classes) {
    first_ = arena.take<int32_t>(classes);
    next_ = arena.take<int32_t>(classes);
}

void ClassMatcher::operator()(Arena &arena) {
    order_ = arena.take<int32_t>(values_.count());
    by_value_ = arena.take<int32_t>(values_.count());
    by_name_.layout(arena, classes_.count);
    by_number_.layout(arena, classes_.count);
    numerals_ = arena.take<NumberText>(classes_.names == nullptr ? classes_.count : 0);
    numbers_ = arena.take<std::optional<Decimal>>(classes_.count);
}

int32_t ClassMatcher::named(const char *label) const {
    int32_t number = by_name_.first(hash_name(text_of(label)));
    while (number != no_class && std::strcmp(name(number), label) != 0)
        number = by_name_.next(number);
    return number;
}

// Either may be the other after a time in float32: 0.1, and 0.10000000149011612.
bool ClassMatcher::same_number(const Decimal &label, const Decimal &known) const {
    const double a = label.value;
    const double b = known.value;
    if (a == std::floor(a) || b == std::floor(b))
        return a == b && (std::fabs(a) < 0x1p53 || classes_.loose != 0);
    if (std::fabs(a) > FLT_MAX || std::fabs(b) > FLT_MAX) return false;
    return a == b || static_cast<float>(a) == b || static_cast<float>(b) == a;
}

// Loose classes take the first of several.
template <class Matches>
int32_t ClassMatcher::only(const ClassChains &chains, uint64_t hash, const Matches &matches) const {
    int32_t found = no_class;
    for (int32_t number = chains.first(hash); number != no_class; number = chains.next(number)) {
        if (!matches(number)) continue;
        if (found != no_class) return classes_.loose != 0 ? found : no_class;
        found = number;
    }
    return found;
}

void ClassMatcher::index_numbers() {
    by_number_.clear();
    for (int32_t c = classes_.count - 1; c >= 0; --c) {
        const auto &number =
            *new (&numbers_[c]) std::optional<Decimal>(number_named(text_of(name(c))));
        if (number) by_number_.add(hash_number(number->value), c);
    }
}

// For a label that names no class exactly.
int32_t ClassMatcher::nearest(Text label) {
    const bool loose = classes_.loose != 0;
    if (loose || values_.are_cells()) {
        label = trimmed(label);
        const int32_t found = only(by_name_, hash_name(label), [&](int32_t c) {
            return same_text(trimmed(text_of(name(c))), label);
        });
        if (found != no_class) return found;
    }
    const auto number = number_named(label);
    if (!number || !(number->ordinary || loose)) return no_class;
    if (!std::exchange(has_numbers_, true)) index_numbers();
    const auto find = [&](bool any_spelling) {
        return only(by_number_, hash_number(number->value), [&](int32_t c) {
            const std::optional<Decimal> &known = numbers_[c];
            return known && (known->ordinary || any_spelling) && same_number(*number, *known);
        });
    };
    const int32_t found = find(false);
    return found == no_class && (loose || !values_.are_text()) ? find(true) : found;
}

Status ClassMatcher::unknown(int64_t value, Error *error) const {
    NameList known;
    for (int32_t number = 0; number < classes_.count; ++number) known.add(name(number));
    NumberText spelled;
    const int64_t row = values_.first_row(value);
    return fail_at(error, EVENLY_UNKNOWN_LABEL, row, -1,
                   "row %lld: unknown label %s is not among the classes, which are %s; correct it, "
                   "drop the row, or fit again with it",
                   lld(row), Quoted(values_.name(value, spelled)).finish(), known.finish());
}

Status ClassMatcher::run(int32_t *numbers, Error *error) {
    for (int64_t c = 0; c < numerals_.size; ++c) numerals_[c] = spell_number(c);
    by_name_.clear();
    for (int32_t c = classes_.count - 1; c >= 0; --c) by_name_.add(hash_name(text_of(name(c))), c);
    EVENLY_TRY(values_.check([this](const char *cell) { return named(cell) != no_class; }, error));
    values_.sort(order_);
    EVENLY_TRY(values_.for_each_run(order_, [&](Span<const int32_t> run) -> Status {
        NumberText spelled;
        const char *label = values_.name(run[0], spelled);
        int32_t number = named(label);
        if (number == no_class) number = nearest(text_of(label));
        for (const int32_t i : run) by_value_[i] = number;
        return EVENLY_OK;
    }));
    values_.spread(by_value_, {numbers, values_.rows()});
    const int32_t *end = numbers + values_.rows();
    const int64_t row = std::find<const int32_t *>(numbers, end, no_class) - numbers;
    if (classes_.open != 0 || row == values_.rows()) return EVENLY_OK;
    return unknown(values_.value_of(row), error);
}

} // namespace evenly
