#include <assert.h>
#include <string.h>

#include <algorithm>
#include <fstream>
#include <iomanip>
#include <iostream>
#include <sstream>
#include <string>

using namespace std;

const std::string kPrefix = "-D";
struct Setting { string name; int value; };

static string option(const string &name, int value) {
  ostringstream text;
  text << kPrefix << name << '=' << value;
  return text.str();
}

static void log(std::ostream &out, string text) { out << text << std::endl; }

int main() {
  string a = "ab", b(a), c;
  b[0] = 'x';
  c += a + "-" + b + '!';
  assert(c == "ab-xb!" && a != b && c.size() == 6 && c.substr(3, 2) == b && c.find("b!") == 4);
  assert(c.find('z') == string::npos && string(2, 'z') == "zz" && to_string(12) + "3" == "123" && stoi("42") == 42);
  assert(strcmp(option("N", 4).c_str(), "-DN=4") == 0 && std::min(2, 3) == 2 && max(0.5, 1.5) == 1.5);
  Setting setting;
  assert(setting.name.empty());
  for (int i = 0; i < 3; i++) {
    string each = a;
    if (i == 1) continue;
    setting.name = each += "c";
  }
  assert(setting.name == "abc");

  stringstream numbers;
  numbers << 1.5f << ' ' << fixed << setprecision(2) << 0.125 << setw(4) << 7u << " word";
  assert(numbers.str() == "1.5 0.12   7 word");
  float x;
  double y;
  int z;
  assert(numbers >> x >> y >> z >> c && x == 1.5f && z == 7 && c == "word" && !(numbers >> z));
  istringstream lines("one\ntwo");
  int count = 0;
  while (getline(lines, c)) count++;
  assert(count == 2);
  cout << "x = " << x << ", " << a << endl;
  log(cout, "done");

  ifstream missing("no such file");
  assert(!missing && !missing.is_open() && missing.fail());
  ifstream file(__FILE__, std::ios::in | ios::binary);
  string whole((istreambuf_iterator<char>(file)), std::istreambuf_iterator<char>());
  ifstream again(__FILE__);
  ostringstream copy;
  copy << again.rdbuf();
  assert(whole.size() > 1000 && copy.str() == whole);
  ifstream sized(__FILE__, ios::ate);
  size_t size = sized.tellg();
  string bytes(size, ' ');
  sized.seekg(0, ios::beg);
  sized.read(&bytes[0], size);
  sized.close();
  assert(bytes == whole);
  assert(ENDS_WELL);
}
