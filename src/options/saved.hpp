// A struct of options in a saved file: a count, and for each option its name and its value. An
// option that the file lacks keeps the value that it had.
#pragma once

#include "base/sections.hpp"
#include "options/option.hpp"

namespace evenly {

void write_options(OptionTable table, const void *options, FieldWriter &fields);
// False if the file has an option that the table lacks.
[[nodiscard]] bool read_options(OptionTable table, void *options, FieldReader &fields);

} // namespace evenly
