// weigh DATA.csv MODEL: prints a weight for each row, and saves the model.
// The file has a header, and its last column is a label.
#include <evenly/evenly.hpp>
#include <fstream>
#include <iostream>
#include <sstream>

int main(int argc, char **argv) try {
    std::ifstream file(argc == 3 ? argv[1] : "");
    std::string line, field;
    if (!std::getline(file, line)) throw std::runtime_error("usage: weigh DATA.csv MODEL");
    const auto columns = std::count(line.begin(), line.end(), ',');
    std::vector<float> values;
    std::vector<std::string> labels;
    while (std::getline(file, line)) {
        std::istringstream fields(line);
        while (std::getline(fields, field, ',') && !fields.eof())
            values.push_back(std::stof(field));
        labels.push_back(field.substr(0, field.find('\r')));
    }

    const evenly::Fit fit = evenly::fit({values, columns}, labels);
    for (const double weight : fit.weights().weights) std::cout << weight << '\n';
    return std::ofstream(argv[2], std::ios::binary) << fit.model().save() << std::flush ? 0 : 1;
} catch (const std::exception &error) {
    std::cerr << error.what() << '\n';
    return 1;
}
