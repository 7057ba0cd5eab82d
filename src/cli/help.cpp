#include "help.hpp"

#include <algorithm>

namespace evenly::cli {
namespace {

constexpr size_t page_width = 100;
constexpr size_t command_width = 13;
constexpr size_t flag_width = 32;

// `lead`, and then `text` in lines that start at the column `indent`.
std::string wrapped(std::string_view text, size_t indent = 0, std::string lead = "") {
    std::string lines;
    if (!lead.empty() && lead.size() + 2 > indent) {
        lines = lead + '\n';
        lead.clear();
    }
    const size_t room = page_width - indent;
    while (!text.empty()) {
        const size_t end =
            text.size() <= room ? text.size() : std::min(text.rfind(' ', room), text.size());
        lead.resize(indent, ' ');
        lines += concat(lead, text.substr(0, end), "\n");
        lead.clear();
        text.remove_prefix(std::min(end + 1, text.size()));
    }
    return lines;
}

bool is_positional(const Flag &flag) { return !starts_with(flag.name, "-"); }

std::string spelled(const Flag &flag, std::string_view name) {
    const bool is_several = is_positional(flag) && flag.takes == Takes::table;
    return concat(name, is_several ? "..." : "", flag.placeholder.empty() ? "" : " ",
                  flag.placeholder);
}

std::string usage(const Command &command) {
    std::string line = concat("Usage: evenly ", command.name);
    for (const FlagGroup &group : command.groups)
        for (const Flag &flag : group.flags) {
            if (flag.required)
                line += concat(" ", spelled(flag, flag.name));
            else if (is_positional(flag))
                line += concat(" [", spelled(flag, flag.name), "]");
        }
    return line + " [OPTIONS]\n";
}

const char *title_of(Section section) {
    switch (section) {
    case Section::jobs:
        return "The main jobs";
    case Section::more:
        return "Around those jobs";
    default:
        return "Density models, which tell how common each row is";
    }
}

} // namespace

std::string program_help(const std::vector<Command> &commands) {
    std::string help = wrapped(
        "Most data is full of ordinary rows and short of rare ones. evenly chooses or weighs rows "
        "so that the rare ones count too, and finds the rows that a trained model gets wrong.");
    help += "\nUsage: evenly COMMAND [OPTIONS]\n";
    for (const Section section : {Section::jobs, Section::more, Section::models}) {
        help += concat("\n", title_of(section), ":\n");
        for (const Command &command : commands)
            if (command.about.section == section)
                help += wrapped(command.about.purpose, command_width, "  " + command.name);
    }
    return concat(help, "\nExample:\n  ", commands.front().about.example,
                  "\n\nevenly COMMAND --help explains a command, and evenly --version prints the "
                  "release.\n");
}

std::string command_help(const Command &command) {
    const About &about = command.about;
    std::string help = concat(wrapped(concat(about.purpose, ". ", about.details)), "\n",
                              usage(command), "\nExample:\n  ", about.example, "\n");
    for (const FlagGroup &group : command.groups) {
        if (!group.flags.empty()) help += concat("\n", group.title, ":\n");
        for (const Flag &flag : group.flags)
            help += wrapped(flag.help, flag_width,
                            "  " + spelled(flag, flag.name == "-o" ? "-o, --output" : flag.name));
    }
    return help;
}

} // namespace evenly::cli
