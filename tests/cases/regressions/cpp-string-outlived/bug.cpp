#include <iostream>
#include <sstream>

int main() {
  std::ostringstream text;
  text << "-DN=" << 4;
  const char *options = text.str().c_str();
  std::cout << options << std::endl;
}
