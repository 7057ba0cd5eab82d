// The files in models/ were saved by releases. They and their results are never made again: a new
// format version adds files of its own. A line of expected.txt is a file's name, then the
// log-densities and the weights of the five rows below.
#include <fstream>

#include "support/api.hpp"
#include "support/files.hpp"

using namespace testing;

TEST_CASE("every released model opens, with the results that it always had") {
    const std::string folder = EVENLY_TESTS_DIR "/abi/models/";
    std::ifstream expected(folder + "expected.txt");
    int models = 0;
    for (std::string name; expected >> name; ++models) {
        CAPTURE(name);
        Model model = Model::load(read_bytes(folder + name));
        Table rows(5, model.info().columns, [](int64_t i, int64_t j) {
            return 0.5 * static_cast<double>((3 * i + 5 * j) % 7) - 1;
        });
        if (model.info().classes > 0) rows.labels = {0, 1, 0, 1, 0};
        for (const Values &results : {model.score(rows), model.weigh(rows)})
            for (const double found : results) {
                double value = 0;
                expected >> value;
                CHECK(found == doctest::Approx(value).epsilon(1e-4));
            }
    }
    CHECK(models >= 6);
}
