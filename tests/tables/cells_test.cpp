// Single cells: numbers in every spelling, and text that is safe to write.
#include <tapegrad/tools/table/csv_output.hpp>
#include <tapegrad/tools/table/number.hpp>
#include <tapegrad/tools/table/text.hpp>

#include <vector>

#include "support/catch.hpp"

using namespace tapegrad::tools;

TEST_CASE("numbers are read as people write them") {
  struct Case {
    const char* cell;
    double value;
    char decimal;
    const char* unit = "";
  };
  const std::vector<Case> cases{{"12", 12, 0},
                                {"+12", 12, 0},
                                {"-1.5", -1.5, '.'},
                                {".5", 0.5, '.'},
                                {"5.", 5, '.'},
                                {"1e-3", 1e-3, 0},
                                {"1,5E+02", 150, ','},
                                {"1.234e2", 123.4, '.'},
                                {"0,125", 0.125, ','},
                                {"1234,567", 1234.567, ','},
                                {"1,234.5", 1234.5, '.'},
                                {"1.234,5", 1234.5, ','},
                                {"1,234,567", 1234567, '.'},
                                {"12,34,567", 1234567, '.'},
                                {"1 234,5", 1234.5, ','},
                                {"1\u00a0234", 1234, 0},
                                {"1'234.5", 1234.5, '.'},
                                {"\u22122.5", -2.5, '.'},
                                {"(2.5)", -2.5, '.'},
                                {"2.5-", -2.5, '.'},
                                {"-$1,200.00", -1200, '.', "$"},
                                {"$(7.73)", -7.73, '.', "$"},
                                {"CHF 21.95", 21.95, '.', "CHF"},
                                {"2.125D+01", 21.25, '.'},
                                {"\uff11\uff12\uff0e\uff15", 12.5, '.'},
                                {"45%", 45, 0, "%"},
                                {"12,5 kg", 12.5, ',', "kg"},
                                {"3 \u20ac", 3, 0, "\u20ac"}};
  for (const Case& expected : cases) {
    CAPTURE(expected.cell);
    const Number number = scan_number(expected.cell).value();
    CHECK(number.value == expected.value);
    CHECK(number.decimal == expected.decimal);
    CHECK(number.doubtful == 0);
    CHECK(number.unit == expected.unit);
  }
}

TEST_CASE("1,234 and 1.234 have two readings") {
  CHECK(scan_number("1,234")->value_with(',') == 1.234);
  CHECK(scan_number("1,234")->value_with('.') == 1234);
  CHECK(scan_number("-999.001")->value_with(',') == -999001);
  CHECK(scan_number("-999.001")->value_with('.') == -999.001);
}

TEST_CASE("what only starts like a number is none") {
  for (const char* cell :
       {"",       "-",    ".",          "$",     "e5",     "inf",      "-Infinity", "nan",
        "nan(1)", "0x10", "1e999",      "1.2.3", "1,23,4", "1,234,56", "1 2",       "--1",
        "+-1",    "(-1)", "2024-01-31", "12:30", "3+",     "$5 kg"}) {
    CAPTURE(cell);
    CHECK_FALSE(scan_number(cell));
  }
}

TEST_CASE("formulas stay text in output, and numbers stay numbers") {
  CHECK(csv_cell("=1+1") == "'=1+1");
  CHECK(csv_cell("@SUM(A1)") == "'@SUM(A1)");
  CHECK(csv_cell("-2+3") == "'-2+3");
  CHECK(csv_cell("-1D+3") == "'-1D+3");
  CHECK(csv_cell("+cmd") == "'+cmd");
  CHECK(csv_cell("\uff1d1+1") == "'\uff1d1+1");
  CHECK(csv_cell("\t=1") == "\"'\t=1\"");
  CHECK(csv_cell("=F(\"a\",1)") == "\"'=F(\"\"a\"\",1)\"");
  CHECK(csv_cell("a;=1") == "\"a;=1\"");
  for (const char* cell : {"-1", "-2.5e-07", "+1", "-5%", "a-b", ""}) CHECK(csv_cell(cell) == cell);
}

TEST_CASE("text in a message cannot drive a terminal") {
  CHECK(in_quotes("\x1b[31m\u00e9\xff") == "'\\x1b[31m\u00e9\\xff'");
  CHECK(in_quotes(std::string(59, 'a') + "\u00e9b") == '\'' + std::string(59, 'a') + "\u00e9...'");
}
