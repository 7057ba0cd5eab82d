// The one file that sees nlohmann's JSON, which is slow to compile.
#include "summary.hpp"

#include <nlohmann/json.hpp>

namespace evenly::cli {
namespace {

using Json = nlohmann::ordered_json;

Json to_json(const Value &value) {
    return std::visit([](const auto &held) { return Json(held); }, value);
}

void add_table(const SummaryTable &table, Json &object) {
    if (!table.spread && table.field.key.empty()) return; // it is only for a person
    if (!table.spread) object[table.field.key] = Json::array();
    for (size_t row = 0; row < table.rows.size(); ++row) {
        for (size_t column = 0; column < table.columns.size(); ++column) {
            const std::string &key = table.columns[column].key;
            Json &place = !table.spread            ? object[table.field.key][row][key]
                          : table.rows.size() == 1 ? object[key]
                                                   : object[key][row];
            place = to_json(table.rows[row][column]);
        }
    }
}

} // namespace

std::string Summary::json() const {
    Json object = Json::object();
    for (const auto &[field, value] : values_) object[field.key] = to_json(value);
    for (const SummaryTable &table : tables_) add_table(table, object);
    if (!remarks_.empty()) object["remarks"] = remarks_;
    object["warnings"] = warnings_;
    // In ASCII, so that no name from a file can steer a terminal or spoil the encoding.
    return object.dump(2, ' ', true, Json::error_handler_t::replace) + '\n';
}

} // namespace evenly::cli
