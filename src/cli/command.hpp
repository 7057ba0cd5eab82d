// The program's commands, and reading the command line.
#pragma once

#include "arguments.hpp"

namespace evenly::cli {

class Job;

enum class Section { jobs, more, models };

// A command's help, apart from its flags.
struct About {
    Section section;
    const char *purpose; // one line, for the list of commands
    const char *details;
    const char *example;
};

struct Command {
    std::string name;
    About about;
    std::vector<FlagGroup> groups;
    void (*run)(Job &job);
};

Command fit_command();
Command score_command();
Command transform_command();
Command weigh_command();
Command select_command();
Command collect_command();
Command merge_command();
Command tune_command();
Command risk_command();
Command audit_command();
Command bounds_command();
Command report_command();
Command sample_command();
Command info_command();
Command convert_command();

struct Request {
    const Command *command = nullptr; // null if only `help` is wanted
    Arguments arguments;
    std::string help;
};

Request parse_command_line(const std::vector<Command> &commands, Names words);

} // namespace evenly::cli
