#include <iostream>
#include <sstream>

int main() {
  std::ostringstream text;
  text << "-DN=" << 4;
  const std::string options = text.str();
  std::cout << options.c_str() << std::endl;
}
