#include <cmath>

#include "support/api.hpp"

using namespace testing;

namespace {

using Texts = std::vector<const char *>;
using Strings = std::vector<std::string>;

template <class T> evenly_labels labels(int32_t type, const std::vector<T> &values) {
    return {sizeof(evenly_labels),
            type,
            values.data(),
            static_cast<int64_t>(values.size()),
            nullptr,
            0};
}

struct Found {
    Strings names;
    Classes numbers;
    Checked error;

    explicit Found(const evenly_labels &given) : numbers(given.codes ? given.rows : given.count) {
        size_t size = 0;
        error(evenly_classes_find_size(&given, &size, &error));
        const Buffer memory(size);
        auto classes = sized<evenly_classes>();
        if (evenly_classes_find(&given, memory.data(), size, &classes, numbers.data(), &error) == 0)
            names.assign(classes.names, classes.names + classes.count);
    }
};

// -1 for a label of no class.
Classes match(const Texts &names, const evenly_labels &given, int32_t loose = 0) {
    const evenly_classes classes = {sizeof classes, static_cast<int32_t>(names.size()),
                                    names.data(), loose, 1};
    Checked ok;
    size_t size = 0;
    ok(evenly_classes_match_size(&classes, &given, &size, &ok));
    Classes numbers(given.count);
    ok(evenly_classes_match(&classes, &given, Buffer(size).data(), size, numbers.data(), &ok));
    return numbers;
}

Classes choose(const Texts &offered, const Texts &wanted, Checked &error) {
    const evenly_columns has = {sizeof has, static_cast<int32_t>(offered.size()), offered.data(),
                                nullptr, nullptr};
    const evenly_columns needs = {sizeof needs, static_cast<int32_t>(wanted.size()), wanted.data(),
                                  nullptr, nullptr};
    size_t size = 0;
    error(evenly_columns_match_size(&has, &needs, &size, &error));
    Classes chosen(offered.size());
    int32_t count = 0;
    if (evenly_columns_match(&has, &needs, Buffer(size).data(), size, chosen.data(), &count,
                             &error) != 0)
        count = 0;
    chosen.resize(count);
    return chosen;
}

} // namespace

TEST_CASE("text names its class exactly, and numbers stand in order of value") {
    for (const int32_t type : {EVENLY_VALUES_TEXT, EVENLY_VALUES_CELLS}) {
        const Found found(labels(type, Texts{"10", "1.10", "007", "1.1", "7", "10"}));
        CHECK(found.names == Strings{"1.1", "1.10", "007", "7", "10"});
        CHECK(found.numbers == Classes{4, 1, 2, 0, 3, 4});
        CHECK(Found(labels(type, Texts{"high", "+", " high", "2"})).names ==
              Strings{" high", "+", "2", "high"});
    }
}

TEST_CASE("a number is named by its shortest spelling in its own type") {
    CHECK(Found(labels(EVENLY_VALUES_FLOAT32, std::vector{3.0F, 0.1F, -0.0F, 0.0F})).names ==
          Strings{"0", "0.1", "3"});
    CHECK(Found(labels(EVENLY_VALUES_FLOAT64, Values{0.1 + 0.2, 1e-5, -2})).names ==
          Strings{"-2", "1e-05", "0.30000000000000004"});
    CHECK(Found(labels(EVENLY_VALUES_INT64, std::vector<int64_t>{INT64_MAX, INT64_MAX - 1}))
              .numbers == Classes{1, 0});
}

TEST_CASE("cells that are all ordinary numbers, or all booleans, count as numbers") {
    CHECK(Found(labels(EVENLY_VALUES_CELLS, Texts{"2.0", "1", "1.000e+00"})).names ==
          Strings{"1", "2"});
    CHECK(Found(labels(EVENLY_VALUES_CELLS, Texts{"True", "FALSE", "true"})).numbers ==
          Classes{1, 0, 1});
    CHECK(Found(labels(EVENLY_VALUES_CELLS, Texts{"true", "1"})).names.size() == 2);
    CHECK(Found(labels(EVENLY_VALUES_TEXT, Texts{"1.0", "1"})).names.size() == 2);
}

TEST_CASE("a missing label is refused with its row") {
    CHECK(Found(labels(EVENLY_VALUES_FLOAT64, Values{1, 2, NAN})).error.row == 2);
    CHECK(Found(labels(EVENLY_VALUES_TEXT, Texts{"a", nullptr})).error.status == EVENLY_BAD_DATA);
    CHECK(Found(labels(EVENLY_VALUES_CELLS, Texts{"NA", "EU"})).names.size() == 2);
    const Texts cells = {"1", "NA"};
    const Classes codes = {0, 0, 0, 1};
    evenly_labels coded = labels(EVENLY_VALUES_CELLS, cells);
    coded.codes = codes.data();
    coded.rows = 4;
    CHECK(Found(coded).error.says("row 3: the label is missing ('NA')"));
}

TEST_CASE("a label matches its own name, or the one class that is plainly the same number") {
    const Texts names = {"007", "0.1", "1", "1.10", " high"};
    CHECK(match(names, labels(EVENLY_VALUES_CELLS, Texts{"007", "7", "1.0", "True", "01", "1.1",
                                                         "high", "0.10000000149011612"})) ==
          Classes{0, -1, 2, 2, -1, -1, 4, 1});
    CHECK(match(names, labels(EVENLY_VALUES_FLOAT32, std::vector{7.0F, 0.1F, 2.0F})) ==
          Classes{0, 1, -1});
    CHECK(match({"01", "001"}, labels(EVENLY_VALUES_FLOAT64, Values{1})) == Classes{-1});
}

TEST_CASE("each of many classes is found by its name, with spaces, and as a number") {
    Strings names, spelled;
    Classes expected;
    for (int32_t number = 0; number < 3000; ++number) {
        const std::string &name = names.emplace_back(std::to_string(1000 - number));
        spelled.insert(spelled.end(), {name, " " + name, name + ".0", name + ".5"});
        expected.insert(expected.end(), {number, number, number, -1});
    }
    const auto texts_of = [](const Strings &strings) {
        Texts texts;
        for (const std::string &text : strings) texts.push_back(text.c_str());
        return texts;
    };
    CHECK(match(texts_of(names), labels(EVENLY_VALUES_CELLS, texts_of(spelled))) == expected);
}

TEST_CASE("the classes of a format 1 model match the labels that were respelled for them") {
    CHECK(match({"7", "1.1", "high", "0.10000000149011612", "1"},
                labels(EVENLY_VALUES_TEXT, Texts{"007", "1.10", " high", "0.1", "TRUE", "8"}),
                1) == Classes{0, 1, 2, 3, 4, -1});
}

TEST_CASE("columns are found by exact name first, and an index is no feature unless it is wanted") {
    Checked error;
    CHECK(choose({"Unnamed: 0", "b", "a"}, {}, error) == Classes{1, 2});
    CHECK(choose({"Unnamed: 0", "b", "a"}, {"a", "Unnamed: 0"}, error) == Classes{2, 0});
    CHECK(choose({"x", " X ", "z", "z"}, {"X", "x"}, error) == Classes{1, 0});
    CHECK(choose({"a", "b"}, {"a", "c", "d"}, error).empty());
    CHECK(error.says("missing 2 columns of the fitted data: 'c', 'd'"));
    CHECK(choose({"a", "b", "a"}, {}, error).empty());
    CHECK(error.says("columns 0 and 2 have a duplicate name"));
}

TEST_CASE("labels are taken for a number to predict when they could hardly be classes") {
    const auto are_targets = [](const evenly_labels &given) {
        Checked ok;
        size_t size = 0;
        int32_t answer = -1;
        ok(evenly_classes_find_size(&given, &size, &ok));
        ok(evenly_labels_are_targets(&given, Buffer(size).data(), size, &answer, &ok));
        return answer == 1;
    };
    const auto of_numbers = [&](int64_t rows, int64_t distinct, double step) {
        Values values;
        for (int64_t i = 0; i < rows; ++i)
            values.push_back(static_cast<double>(i % distinct) * step);
        return are_targets(labels(EVENLY_VALUES_FLOAT64, values));
    };
    CHECK(of_numbers(300, 21, 0.5));
    CHECK(of_numbers(300, 151, 1));
    CHECK(of_numbers(EVENLY_MAX_CLASSES + 1, EVENLY_MAX_CLASSES + 1, 1));
    CHECK_FALSE(of_numbers(300, 20, 0.5));
    CHECK_FALSE(of_numbers(300, 150, 1));

    Strings spelled;
    Texts cells;
    for (int i = 0; i < 30; ++i) spelled.push_back(std::to_string(i) + ".5");
    for (const std::string &text : spelled) cells.push_back(text.c_str());
    CHECK(are_targets(labels(EVENLY_VALUES_CELLS, cells)));
    CHECK_FALSE(are_targets(labels(EVENLY_VALUES_TEXT, cells)));
}
