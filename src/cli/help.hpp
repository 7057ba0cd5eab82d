// What --help prints.
#pragma once

#include "command.hpp"

namespace evenly::cli {

// Lists the commands by section, in their order.
std::string program_help(const std::vector<Command> &commands);
std::string command_help(const Command &command);

} // namespace evenly::cli
