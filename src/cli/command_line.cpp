// The one file that sees CLI11, which is slow to compile.
#include "help.hpp"

#include <CLI/CLI.hpp>
#include <evenly/evenly.h>

namespace evenly::cli {
namespace {

bool may_repeat(const Flag &flag) {
    return flag.takes == Takes::values || flag.takes == Takes::list || flag.takes == Takes::table;
}

void declare(CLI::App &parser, const Flag &flag) {
    const std::string names = flag.name == "-o" ? "-o,--output" : flag.name;
    CLI::Option *option = flag.takes == Takes::nothing
                              ? parser.add_flag(names, flag.help)->disable_flag_override()
                              : parser.add_option(names, flag.help);
    option->required(flag.required);
    if (may_repeat(flag)) option->take_all();
    if (may_repeat(flag) && option->get_positional()) option->allow_extra_args();
}

// In `--have a.csv b.csv` the second file would silently join DATA.
void refuse_stray_tables(const CLI::App &parser, const Command &command) {
    const CLI::Option *data = parser.get_option_no_throw("DATA");
    if (data == nullptr || data->results().size() < 2) return;
    const std::vector<CLI::Option *> &order = parser.parse_order();
    for (const FlagGroup &group : command.groups)
        for (const Flag &flag : group.flags)
            for (size_t i = 1; i < order.size(); ++i)
                if (flag.takes == Takes::table && flag.name != "DATA" && order[i] == data &&
                    order[i - 1] == parser.get_option(flag.name))
                    throw UsageError(concat(flag.name, " takes one file; repeat the flag for each, "
                                                       "and give the files of DATA before it"));
}

Arguments collect(const CLI::App &parser, const Command &command) {
    refuse_stray_tables(parser, command);
    Arguments arguments;
    for (const FlagGroup &group : command.groups) {
        for (const Flag &flag : group.flags) {
            const Names &values = parser.get_option(flag.name)->results();
            if (values.empty()) continue;
            if (values.size() > 1 && !may_repeat(flag) && flag.takes != Takes::nothing)
                throw UsageError(concat(flag.name, " is given more than once"));
            for (const std::string &value : values)
                if (value.empty()) throw UsageError(concat(flag.name, " is empty"));
            arguments.given[flag.name] = values;
        }
    }
    return arguments;
}

} // namespace

Request parse_command_line(const std::vector<Command> &commands, Names words) {
    CLI::App program("", "evenly");
    program.set_version_flag("--version", concat("evenly ", evenly_version()));
    program.require_subcommand(0, 1);
    Names names;
    for (const Command &command : commands) {
        names.push_back(command.name);
        CLI::App *parser = program.add_subcommand(command.name);
        for (const FlagGroup &group : command.groups)
            for (const Flag &flag : group.flags) declare(*parser, flag);
    }
    if (!words.empty() && !starts_with(words[0], "-") &&
        std::find(names.begin(), names.end(), words[0]) == names.end())
        throw UsageError(concat(quote(words[0]), " is not a command; use ", quote_some(names)));

    try {
        std::reverse(words.begin(), words.end());
        program.parse(words);
    } catch (const CLI::CallForVersion &version) {
        return {nullptr, {}, concat(version.what(), "\n")};
    } catch (const CLI::CallForHelp &) {
        for (const Command &command : commands)
            if (program.got_subcommand(command.name)) return {nullptr, {}, command_help(command)};
        return {nullptr, {}, program_help(commands)};
    } catch (const CLI::ParseError &error) {
        throw UsageError(error.what());
    }
    for (const Command &command : commands)
        if (program.got_subcommand(command.name))
            return {&command, collect(*program.get_subcommand(command.name), command), {}};
    throw UsageError(concat("give a command: ", quote_some(names)));
}

} // namespace evenly::cli
