#include "naming/text.hpp"

namespace evenly {

std::optional<Decimal> number_named(Text name) {
    if (is_word(name, "true")) return Decimal{1};
    if (is_word(name, "false")) return Decimal{0};
    return parse_decimal(name);
}

bool marks_missing(Text cell, bool among_numbers) {
    if (cell.size > 4) return false;
    if (cell.empty() || same_text(cell, text_of("nan")) || same_text(cell, text_of("NaN")))
        return true;
    const auto marks = {"na", "n/a", "#n/a", "nan", "null", "none", "<na>", "?"};
    return among_numbers && std::any_of(marks.begin(), marks.end(),
                                        [&](const char *mark) { return is_word(cell, mark); });
}

} // namespace evenly
