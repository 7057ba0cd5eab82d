// Each input is spoilt and freed as soon as its contract allows. A later read then changes the
// results, or trips AddressSanitizer.
#include "select/selector.hpp"

using namespace testing;

namespace {

template <class T> void spoil(std::vector<T> &values) {
    std::fill(values.begin(), values.end(), T{99});
    values = std::vector<T>();
}

void spoil(Table &table) {
    spoil(table.values);
    spoil(table.labels);
}

void spoil(Model &model) { model.memory = Buffer(); }

} // namespace

TEST_CASE("a fit needs its names and options only to start, and its rows and labels only to step") {
    const auto results = [](bool spoils) {
        Table table = banana(300, 2, 3);
        auto name = std::make_unique<std::string>(40, 'x');
        auto names = std::vector<const char *>(3, name->c_str());
        auto options = std::make_unique<evenly_fit_options>(small_flow());
        options->column_names = options->class_names = names.data();
        options->classes = options->folds = 3;
        Fitted fitted;
        fitted.ok(fitted.start(table, *options));
        if (spoils) {
            name.reset();
            options.reset();
            names = std::vector<const char *>();
        }
        fitted.ok(fitted.run());
        if (spoils) spoil(table);
        return std::tuple(fitted.weights(), fitted.weights(1), fitted.roles(), fitted.save(),
                          fitted.summary().epochs);
    };
    CHECK(results(true) == results(false));
}

TEST_CASE("a calibration needs its model only to step") {
    const auto results = [](bool spoils) {
        Table table = banana(300, 20, 3);
        Fitted source(table, small_flow());
        Fitted again = Fitted::calibrated(source, table);
        if (spoils) spoil(source);
        if (spoils) spoil(table);
        return std::tuple(again.weights(), again.save(), again.weigh(banana(9, 20, 3)));
    };
    CHECK(results(true) == results(false));
}

TEST_CASE("after its last step, a selection needs only its rows") {
    for (const int32_t method : {EVENLY_METHOD_COVER, EVENLY_METHOD_SAMPLE, EVENLY_METHOD_RARE})
        for (const bool has_model : {false, true}) {
            const auto results = [&](bool spoils) {
                Selector selector(banana(300, 20, 3), method);
                Fitted model(selector.table, small_flow());
                selector.use_small_flow();
                selector.model = has_model ? model.handle : nullptr;
                selector.options.needs = EVENLY_NEED_RARITY;
                selector.have = selector.typical = banana(50, 20, 3);
                selector.priority.assign(300, 2);
                selector.choose(30);
                if (spoils) {
                    spoil(selector.table.labels);
                    spoil(selector.priority);
                    spoil(*selector.have);
                    spoil(*selector.typical);
                    spoil(model);
                }
                const Explained why = selector.explained();
                return std::tuple(why.rarity, why.stands_for, why.weight, why.deviations,
                                  selector.summary().mean_gap, selector.summary().warnings);
            };
            CHECK(results(true) == results(false));
        }
}
