// The files of this folder, and the expected results in them.
#pragma once

#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <iterator>
#include <sstream>
#include <vector>

inline std::string read_file(const std::string &name) {
    std::ifstream file(EVENLY_TESTS_DIR "/conformance/" + name, std::ios::binary);
    return {std::istreambuf_iterator<char>(file), {}};
}

// Up to the first word.
template <class T> std::vector<T> numbers_in(std::string text) {
    std::replace(text.begin(), text.end(), ',', ' ');
    std::istringstream stream(text);
    return {std::istream_iterator<T>(stream), {}};
}

class Expected {
  public:
    explicit constexpr Expected(const char *file) : file_(file) {}

    template <class T = double> std::vector<T> values(const std::string &name) const {
        const std::string text = "\n" + read_file(file_);
        return numbers_in<T>(text.substr(text.find("\n" + name + " ")).substr(name.size() + 1));
    }
    template <class T = double> T setting(const std::string &name) const {
        return values<T>(name).at(0);
    }

    bool matches(const std::vector<double> &got, const std::string &name) const {
        const std::vector<double> wanted = values(name);
        const double tolerance = setting("tolerance");
        return std::equal(got.begin(), got.end(), wanted.begin(), wanted.end(),
                          [&](double a, double b) {
                              return std::abs(a - b) <= tolerance * std::max(1.0, std::abs(b));
                          });
    }

  private:
    const char *file_;
};
