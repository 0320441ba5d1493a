// Files as people save them give the values of a clean one, or a message that says where and why.
#include <tapegrad/tensor/error.hpp>

#include <locale>

#include "files.hpp"
#include "support/catch.hpp"

using namespace tapegrad::tools;
using namespace std::string_literals;

namespace {

const std::string clean = "size,colour,y\n1.5,red,10.25\n-2,blue,20\n3000.75,red,30\n";
const std::string values = "1.5 -2 3000.75 | red blue red | 10.25 20 30";

std::string error_from(const std::string& text, const TableOptions& options = {}) {
  try {
    return "no error: " + values_of(table_from(text, options));
  } catch (const tapegrad::Error& error) {
    return error.what();
  }
}

std::string utf16(const std::string& ascii) {
  std::string text = "\xff\xfe";
  for (const char c : ascii) text += {c, '\0'};
  return text;
}

}  // namespace

TEST_CASE("every way of saving a table gives the same values") {
  const std::string semicolons = replaced(clean, ",", ";");
  const std::string commas = replaced(semicolons, ".", ",");
  const std::vector<std::string> files{
      clean,
      semicolons,
      commas,
      replaced(commas, ";", "\t"),
      replaced(commas, "3000", "3.000"),
      replaced(commas, "3000", "3\u00a0000"),
      replaced(clean, ",", "\t"),
      replaced(clean, ",", "|"),
      replaced(clean, ",", " , "),
      replaced(clean, "3000.75", "\"3,000.75\""),
      replaced(replaced(replaced(clean, "1.5", "\"1,5\""), "10.25", "\"10,25\""), "3000.75",
               "\"3000,75\""),
      "\ufeff" + clean,
      replaced(clean, "\n", "\r\n"),
      replaced(clean, "\n", "\r"),
      replaced(clean, "\n", "\n\n  \n,,\n"),
      replaced(clean, "\n", ",\n"),
      replaced(clean, "y\n", "y,,\n"),
      replaced(replaced(clean, "\n", ",\n"), "y,\n", "y\n"),
      clean.substr(0, clean.size() - 1),
      "\ufeff\"" +
          replaced(replaced(clean.substr(0, clean.size() - 1), ",", "\",\""), "\n", "\"\n\"") + '"',
      "Sales report\n\n" + clean,
      "Y,,\n,,\n" + clean,
      "Sales, costs, and more\nTarget,y\n" + clean,
      "sep=;\nSales, costs, and more\n" + commas,
      replaced(clean, "size,colour,y", " Size ,COLOUR,\u00a0Y"),
      replaced(clean, "3000.75,red", "3000.75, red\u00a0"),
  };
  for (const std::string& file : files) {
    CAPTURE(file);
    CHECK(values_of(table_from(file)) == values);
  }
}

TEST_CASE("the process's locale changes nothing") {
  struct German : std::numpunct<char> {
    char do_decimal_point() const override { return ','; }
    char do_thousands_sep() const override { return '.'; }
    std::string do_grouping() const override { return "\3"; }
  };
  const std::locale before = std::locale::global(std::locale(std::locale::classic(), new German));
  const std::string read = values_of(table_from(clean));
  std::locale::global(before);
  CHECK(read == values);
}

TEST_CASE("names and categories match in any script, case and composition") {
  const Table table =
      table_from("город,Цена за м2\ncaf\u00e9,1.5\ncafe\u0301,2\n東京,3\nCAFÉ,4\ncaf\u00e9,5\n",
                 {.target = "ЦЕНА_за_м2"});
  CHECK(values_of(table) == "café café 東京 café café | 1.5 2 3 4 5");
  CHECK_THAT(joined(table.notes), ContainsSubstring("read 'CAFÉ' as 'café'"));
  CHECK(values_of(table_from("T,t,y\nAA,1,.5\nAa,2,1\naa,3,2\n")) == "AA Aa aa | 1 2 3 | 0.5 1 2");
  CHECK_THAT(error_from("a,a,y\n1,2,3\n"), ContainsSubstring("columns 1 and 2 are both named 'a'"));
  CHECK_THAT(error_from("a,b\n1,2\n"),
             ContainsSubstring("no column is named 'y'; the columns are 'a', 'b'"));
}

TEST_CASE("other encodings need --encoding") {
  const std::string latin = replaced(clean, "blue", "bl\xe5");
  CHECK_THAT(error_from(latin),
             ContainsSubstring("line 3, column 2") && ContainsSubstring("--encoding"));
  CHECK(table_from(latin, {.read = {.encoding = "windows-1252"}}).inputs[1].labels[0] == "blå");
  CHECK_THAT(error_from(utf16(clean)), ContainsSubstring("--encoding"));
  CHECK_THAT(error_from(utf16(clean).substr(2)), ContainsSubstring("--encoding"));
  CHECK(values_of(table_from(utf16(clean), {.read = {.encoding = "utf-16"}})) == values);
  CHECK_THAT(error_from(latin, {.read = {.encoding = "ascii"}}), ContainsSubstring("line 3"));
  CHECK_THAT(error_from(clean, {.read = {.encoding = "runes"}}),
             ContainsSubstring("'runes' is not an encoding"));
  CHECK_THAT(error_from("a,b,y\n\xc3,\xa9,1\n"), ContainsSubstring("line 2, column 1"));
}

TEST_CASE("characters and line ends survive the joints between pieces of a file") {
  const std::string encoding = GENERATE("", "utf-8");
  const std::string text =
      lines("abc,y\r", 30'000, [](int i) { return i % 2 ? "東京,1\r" : "é,2\r"; });
  CHECK(table_from(text, {.read = {.encoding = encoding}}).inputs[0].labels.size() == 2);
  CHECK_THAT(error_from(text + "x", {.read = {.encoding = encoding}}),
             ContainsSubstring("line 30002,"));
}

TEST_CASE("faults are reported with line and column") {
  const auto error_with = [](const char* from, const char* to) {
    return error_from(replaced(clean, from, to));
  };
  CHECK_THAT(error_with("-2", "oops"),
             ContainsSubstring("line 3, column 1 ('size'): 'oops' is not a number"));
  CHECK_THAT(error_with("-2", "1.5abc"), ContainsSubstring("line 3, column 1"));
  CHECK_THAT(error_with("-2", "inf"), ContainsSubstring("line 3, column 1"));
  CHECK_THAT(error_with("-2", "1e300"), ContainsSubstring("'1e300' is past the limit"));
  CHECK_THAT(error_with(",20", ",twenty"), ContainsSubstring("line 3, column 3 ('y')"));
  CHECK_THAT(error_with(",20", ""),
             ContainsSubstring("line 3, column 3 ('y'): the row has 2 cells"));
  CHECK_THAT(error_with(",20", ",20,7"),
             ContainsSubstring("line 3, column 4: the row has 4 cells"));
  CHECK_THAT(error_with("-2,blue,20", "2,5,blue,"), ContainsSubstring("line 3, column 4"));
  CHECK_THAT(error_with("blue", "\"blue"), ContainsSubstring("line 3, column 2: a quote opens"));
  CHECK_THAT(error_from("a,y\n\"x,1\n\"z\",2\nw,3\n"),
             ContainsSubstring("line 2, column 1: a quote opens"));
  CHECK_THAT(error_from("a,y\r\n\"x\r\n\r\nz\",1\r\n\r\nw\r\n"), ContainsSubstring("line 6,"));
  CHECK_THAT(error_from("a,y\nx,1.5\nz,2\nTotal,3.5\n"),
             ContainsSubstring("line 4, column 1 ('a'): 'Total'"));
  CHECK_THAT(error_from("a,y\n1.5 kg,1\n2 kg,2\n300 g,3\n"),
             ContainsSubstring("'300 g' is not a number in 'kg'"));
  CHECK_THAT(error_from(""), ContainsSubstring("empty"));
  CHECK_THAT(error_from("1,red\n2,red\n"), ContainsSubstring("the columns are '1', 'red'"));
  CHECK_THAT(error_from("a,y\n"), ContainsSubstring("no row"));
  CHECK(values_of(table_from("a,y\n5\" nail,1.5\n\"x\ny\",2\n")) == "5\" nail x\ny | 1.5 2");
}

TEST_CASE("an ambiguous number is never guessed") {
  const std::string doubtful = "a;y\n12;x\n1,234;z\n";
  CHECK_THAT(error_from(doubtful),
             ContainsSubstring("line 3, column 1 ('a'): '1,234' is ambiguous"));
  CHECK_THAT(error_from(replaced(doubtful, ",", ".")), ContainsSubstring("ambiguous"));
  CHECK_THAT(error_from("a,y\n1.5,x\n\"1,234\",z\n"), ContainsSubstring("ambiguous"));
  CHECK_THAT(error_from("a;y\n1.5;x\n2.5;x\n3,5;z\n"), ContainsSubstring("line 4, column 1"));
  CHECK(values_of(table_from(doubtful, {.read = {.decimal = '.'}})) == "12 1234 | x z");
  CHECK(values_of(table_from(doubtful, {.read = {.decimal = ','}})) == "12 1.234 | x z");
  CHECK(values_of(table_from("a,y\n12,x\n1.234,z\n")) == "12 1.234 | x z");
  CHECK(values_of(table_from("a;y\n1,234;x\n0,5;z\n")) == "1.234 0.5 | x z");

  const Table table = table_from("a;y\n1.234;0,5\n12;1\n");
  CHECK(values_of(table) == "1234 12 | 0.5 1");
  CHECK_THAT(joined(table.notes), ContainsSubstring("as thousands"));
}

TEST_CASE("missing cells are kept as such, and rows with no target are counted") {
  const Table table = table_from("a,b,y\n1,x,.5\nNA,None,1\n-,,2\n4,x,\n5,x,n/a\nunknown,z,3\n",
                                 {.read = {.missing = {"unknown"}}});
  CHECK(values_of(table) == "1 - - - | x None - z | 0.5 1 2 3");
  CHECK_THAT(joined(table.notes),
             ContainsSubstring("left out 2 rows with no target, the first on line 5"));
}

TEST_CASE("a column keeps the digits in which it varies") {
  const Table table = table_from("a,b,y\n1700000000.25,1e-60,.5\n1700000001.5,3e-60,1\n");
  CHECK(table.inputs[0][1] == 1700000001.5);
  CHECK_THAT(table.inputs[1][1], WithinRel(3e-60, 1e-7));
}

TEST_CASE("limits are refused by name") {
  std::string wide = "y";
  for (std::size_t i = 0; i < max_columns; ++i) wide += ",c" + std::to_string(i);
  CHECK_THAT(error_from(wide + '\n'), ContainsSubstring("limit of 10000 columns"));
  for (const std::size_t size : {max_cell_bytes + 1, 20 * max_cell_bytes}) {
    CHECK_THAT(error_from("a,y\nx,1\n" + std::string(size, 'x') + ",2\n"),
               ContainsSubstring("line 3, column 1: the cell is longer than the limit"));
  }
  const auto row = [](int i) { return "kind " + std::to_string(i % 1001) + ",1.5"; };
  CHECK_THAT(error_from(lines("a,y", 6000, row)), ContainsSubstring("limit of 1000 categories"));
}

TEST_CASE("a class that is spelled like the target's name does not make its row the header") {
  const auto row = [](int i) {
    return std::string(i % 3 == 0 ? "red," : "blue,") + (i % 2 == 0 ? "n" : "y");
  };
  for (const char* title : {"", "Report,\n", "Report,May\n"}) {
    CHECK(table_from(title + lines("2020,y", 12, row)).target.cells.size() == 12);
  }
  CHECK_THAT(error_from(lines("colour,answer", 12, row)),
             ContainsSubstring("no column is named 'y'"));
}

TEST_CASE("files joined end to end are one table") {
  const Table table = table_from("size,y\n1,a\n2,b\nsize,y\n3,a\n");
  CHECK(values_of(table) == "1 2 3 | a b a");
  CHECK_THAT(joined(table.notes), ContainsSubstring("1 repeat of the header"));
  CHECK(values_of(table_from("x,y\nz,n\nx,y\n")) == "z x | n y");
}

TEST_CASE("a row of totals is known by its sum") {
  const auto row = [](int i) { return "1.5," + std::to_string(i) + ".5"; };
  CHECK_THAT(error_from(lines("a,y", 10, row) + "15,50\n"),
             ContainsSubstring("line 12, column 2 ('y'): this is the sum"));
  CHECK_THAT(error_from(lines("a,y\n,50", 10, row)),
             ContainsSubstring("line 2, column 2 ('y'): this is the sum"));
  CHECK_NOTHROW(table_from(lines("a,y", 10, row) + "15,51\n"));
  CHECK_NOTHROW(
      table_from(lines("a,y", 20, [](int i) { return "1.5," + std::to_string(1 << i); })));
}
