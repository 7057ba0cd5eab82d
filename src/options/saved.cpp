#include "options/saved.hpp"

#include <algorithm>

namespace evenly {

void write_options(OptionTable table, const void *options, FieldWriter &fields) {
    fields(table.size);
    for (const Option &option : table) {
        const char *name = option.field.name;
        uint64_t bits = 0;
        std::memcpy(&bits, static_cast<const char *>(options) + option.field.offset, option.size());
        fields(Span(name, static_cast<int64_t>(std::strlen(name))), bits);
    }
}

bool read_options(OptionTable table, void *options, FieldReader &fields) {
    bool known = true;
    for (auto count = fields.in.value<int64_t>(); count > 0 && fields.in.ok(); --count) {
        Span<const char> name;
        uint64_t bits = 0;
        fields(name, bits);
        const Option *option = std::find_if(table.begin(), table.end(), [&](const Option &line) {
            const char *own = line.field.name;
            return std::equal(name.begin(), name.end(), own, own + std::strlen(own));
        });
        if (option != table.end())
            std::memcpy(static_cast<char *>(options) + option->field.offset, &bits, option->size());
        else
            known = known && !fields.in.ok();
    }
    return known;
}

} // namespace evenly
