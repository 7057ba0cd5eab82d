#include "report/html.hpp"

#include <iomanip>
#include <sstream>

#include "text.hpp"

namespace evenly::cli {

Html::Html(const std::string &text) {
    for (const char letter : printable(text)) {
        if (std::string_view("&<>\"'").find(letter) == std::string_view::npos)
            markup_ += letter;
        else
            markup_ += concat("&#", static_cast<int>(letter), ";");
    }
}

Html Html::verbatim(std::string_view markup) {
    Html html;
    html.markup_ = markup;
    return html;
}

Html &Html::operator+=(const Html &more) {
    markup_ += more.markup_;
    return *this;
}

Html element(const char *name, Html::Attributes attributes, const Html &content) {
    std::string markup = concat("<", name);
    for (const auto &[attribute, value] : attributes)
        markup += concat(" ", attribute, "=\"", Html(value).markup_, "\"");
    return Html::verbatim(concat(markup, ">", content.markup_, "</", name, ">"));
}

std::string grouped(long long count) {
    std::string digits = std::to_string(count);
    for (auto place = static_cast<int>(digits.size()) - 3; place > 0; place -= 3)
        digits.insert(place, ",");
    return digits;
}

std::string percent(double share) {
    return fixed(100 * share, share > 0 && share < 0.001 ? 3 : 1) + "%";
}

std::string fixed(double value, int decimals) {
    std::ostringstream text;
    text << std::fixed << std::setprecision(decimals) << value;
    return text.str();
}

} // namespace evenly::cli
