// Plans and answers as bytes, for the workers' sockets and the cache.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "cli/task.h"

namespace clverify::cli {

// Each string after its length, so that no two lists give the same bytes.
std::string pack(const std::vector<std::string>& strings);

// Takes the first string off packed bytes, if it is all there.
std::optional<std::string_view> take_packed(std::string_view& bytes);

std::string encode(const Plan& plan);
std::string encode(const Answer& answer);
Plan decode_plan(std::string_view bytes);
Answer decode_answer(std::string_view bytes);

}  // namespace clverify::cli
