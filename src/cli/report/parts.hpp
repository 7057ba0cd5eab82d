// The pieces that the report's sections are made of.
#pragma once

#include "report/html.hpp"

namespace evenly::cli {

inline Html section(const char *title, const std::string &caption, const Html &content) {
    return element("section", element("h2", title) + element("p", caption) + content);
}

inline Html pair(const Html &panels) { return element("div", {{"class", "pair"}}, panels); }
inline Html text_cell(const char *tag, const Html &content) {
    return element(tag, {{"class", "text"}}, content);
}
inline Html table(const Html &heads, const Html &rows) {
    return element("div", {{"class", "scroll"}}, element("table", element("tr", heads) + rows));
}
// A table whose rows a narrow screen wraps: a long cell gets a line, and each figure its name.
inline Html stacking_table(const Html &heads, const Html &rows) {
    return element("div", {{"class", "stacks"}}, table(heads, rows));
}
inline Html long_cell(const Html &content) { return element("td", {{"class", "long"}}, content); }
inline Html figure_cell(const std::string &name, const std::string &figure) {
    return element("td", {{"data-name", name}}, figure);
}

inline Html fact(const std::string &value, const char *name) {
    return element("div", element("b", value) + name);
}

} // namespace evenly::cli
