// Chooses 4 of 10 flights, from a table with a category, numbers and a gap.
#include <cmath>
#include <evenly/evenly.hpp>
#include <iostream>

int main() try {
    const std::vector<std::string> carrier = {"AA", "AA", "AA", "AA", "AA",
                                              "UA", "UA", "UA", "UA", "HA"};
    const std::vector<double> miles = {200, 210, 230, 1100, 220, 730, 720, 750, 740, 4980};
    const std::vector<double> delay = {3, 5, 4, 95, 8, 12, NAN, 10, 15, 0};
    const evenly::Table flights({{"carrier", carrier}, {"miles", miles}, {"delay", delay}});
    const evenly::JobOptions options(EVENLY_JOB_SELECT);
    for (const int64_t row : evenly::select(flights, {}, 4, options).rows)
        std::cout << row << ' ' << carrier[row] << ' ' << miles[row] << '\n';
} catch (const std::exception &error) {
    std::cerr << error.what() << '\n';
    return 1;
}
