cmake_minimum_required(VERSION 3.16)
project(app C)

find_package(evenly 1.0 REQUIRED)
add_executable(score ../score.c)
target_link_libraries(score PRIVATE evenly::evenly)
add_executable(fit ../fit.c)
target_link_libraries(fit PRIVATE evenly::static)
