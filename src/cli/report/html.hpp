// Markup that cannot be confused with text: a string becomes part of a page only by being escaped.
#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>

namespace evenly::cli {

class Html {
  public:
    using Attributes = std::initializer_list<std::pair<const char *, std::string>>;

    Html() = default;
    // Text, whoever wrote it.
    Html(const std::string &text);
    Html(const char *text) : Html(std::string(text)) {}

    // For the program's own constants.
    static Html verbatim(std::string_view markup);

    friend Html element(const char *name, Attributes attributes, const Html &content);

    Html &operator+=(const Html &more);
    const std::string &markup() const { return markup_; }

  private:
    std::string markup_;
};

inline Html operator+(Html first, const Html &second) { return first += second; }

Html element(const char *name, Html::Attributes attributes, const Html &content);
inline Html element(const char *name, const Html &content) { return element(name, {}, content); }

// "12,408", "7.5%" and a number with `decimals` digits after the point.
std::string grouped(long long count);
std::string percent(double share);
std::string fixed(double value, int decimals);

} // namespace evenly::cli
