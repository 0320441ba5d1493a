// What a column is taken for: amounts, categories, dates or identifiers.
#include "files.hpp"
#include "support/catch.hpp"

using namespace tapegrad::tools;
using std::to_string;

namespace {

using Cells = std::function<std::string(int)>;

/// "numbers", "categories", or the note that leaves the column out.
std::string fate_of(const std::string& name, const Cells& cell, const TableOptions& options = {}) {
  const auto row = [&](int i) { return '"' + cell(i) + "\"," + to_string(i % 7) + ",0.5"; };
  const Table table = table_from(lines('"' + name + "\",other,y", 200, row), options);
  if (table.inputs.size() == 1) return joined(table.notes);
  return table.inputs[0].is_categorical() ? "categories" : "numbers";
}

Cells cycle(const std::vector<std::string>& cells) {
  return [=](int i) { return cells[i % cells.size()]; };
}

std::string scattered(int i) { return to_string(100'000 + i * 7919 % 89'989); }

Column target_of(const Cells& cell, Task task = Task::automatic) {
  return table_from(lines("a,y", 200, [&](int i) { return "1," + cell(i); }), {.task = task})
      .target;
}

}  // namespace

TEST_CASE("dates are named and left out") {
  for (const char* date :
       {"2024-01-31", "2024-01-31T10:00:00Z", "2024/1/31 10:00", "31.01.2024", "1/31/24",
        "31 Jan 2024", "31-Jan-24", "31. März 2024", "31 Jan", "January 31, 2024",
        "Wed, 31 Jan 2024", "2024-01", "13:45:10", "2024年1月31日", "20240131"}) {
    CAPTURE(date);
    CHECK_THAT(fate_of("when", cycle({date})),
               ContainsSubstring("'when': left out, because it holds dates"));
  }
  CHECK_THAT(fate_of("Order date", cycle({"45321", "45400"})), ContainsSubstring("dates"));
  CHECK_THAT(fate_of("created_at", cycle({"1700000000", "1710000000"})),
             ContainsSubstring("dates"));
  CHECK(fate_of("month", cycle({"Jan", "May"})) == "categories");
  CHECK(fate_of("age", cycle({"10-19", "20-29"})) == "categories");
  CHECK(fate_of("lap time", cycle({"61.5", "75"})) == "numbers");
}

TEST_CASE("identifiers are named and left out") {
  const auto identifier = ContainsSubstring("left out, because it looks like an identifier");
  const Cells count = [](int i) { return to_string(i); };
  CHECK_THAT(fate_of("n", count), identifier);
  CHECK_THAT(fate_of("n", [](int i) { return to_string(5000 + i * 37 % 200); }), identifier);
  CHECK_THAT(fate_of("CustomerID", scattered), identifier);
  CHECK_THAT(fate_of("card", [](int i) { return scattered(i) + "4321"; }), identifier);
  CHECK_THAT(fate_of("invoice no", scattered), identifier);
  CHECK_THAT(fate_of("patient_id", [](int i) { return to_string(i / 3); }), identifier);
  CHECK_THAT(fate_of("area", [](int i) { return '0' + scattered(i); }), identifier);
  CHECK_THAT(fate_of("name", [](int i) { return "flat " + to_string(i); }), identifier);
  CHECK_THAT(fate_of("seat", [](int i) { return to_string(i) + "ABCDEF"[i % 6]; }), identifier);
  CHECK_THAT(fate_of("ticket", [](int i) { return (i % 4 ? "" : "PC ") + scattered(i); }),
             identifier);
  CHECK_THAT(fate_of("", count), ContainsSubstring("column 1: left out"));
  const auto visits = [](int i) { return "guest " + to_string(i / 3) + ",1.5"; };
  CHECK_THAT(joined(table_from(lines("who,y", 9000, visits)).notes), identifier);
  CHECK(fate_of("n", count, {.numeric = {"N"}}) == "numbers");
}

TEST_CASE("amounts are not taken for identifiers") {
  CHECK(fate_of("price", scattered) == "numbers");
  CHECK(fate_of("day", [](int i) { return to_string(i); }) == "numbers");
  CHECK(fate_of("acid", scattered) == "numbers");
  CHECK(fate_of("year", [](int i) { return to_string(1820 + i); }) == "numbers");
  CHECK(fate_of("Mach number", cycle({"1", "2", "3"})) == "numbers");
  CHECK(fate_of("pipe ID", cycle({"1.5", "2.25"})) == "numbers");
  CHECK(fate_of("price", cycle({"$1,200.50", "$7"})) == "numbers");
  CHECK(table_from(lines("n,y", 100, [](int i) { return to_string(i) + ",0.5"; })).inputs.size() ==
        1);
}

TEST_CASE("levels and repeated codes are categories") {
  CHECK(fate_of("children", cycle({"0", "1", "2", "3+"})) == "categories");
  CHECK(fate_of("class", cycle({"1st", "2nd", "3rd", "3rd"})) == "categories");
  CHECK(fate_of("shop_id", cycle({"4", "8", "15"})) == "categories");
  CHECK(fate_of("rooms", cycle({"1", "2"}), {.categorical = {"rooms"}}) == "categories");
  CHECK_THROWS_WITH(fate_of("rooms", [](int i) { return i == 9 ? "two" : to_string(i % 3); }),
                    ContainsSubstring("line 11, column 1"));
  CHECK_THROWS_WITH(fate_of("dose", [](int i) { return i % 3 ? "<0.1" : scattered(i); }),
                    ContainsSubstring("'<0.1' is not a number"));
}

TEST_CASE("a category that occurs once is pointed out") {
  const Table table =
      table_from(lines("a,y", 30, [](int i) { return i == 7 ? "red.,1" : "red,2"; }));
  CHECK_THAT(joined(table.notes), ContainsSubstring("only once: 'red.'"));
}

TEST_CASE("a list of columns splits at commas, unless they are part of a name") {
  const std::string text = "a;b;mass, kg;d;y\n1;2;3;4;5\n";
  CHECK(values_of(table_from(text, {.ignore = {"a,B", "mass, kg"}})) == "4 | 5");
  CHECK_THROWS_WITH(table_from(text, {.ignore = {"c"}}),
                    ContainsSubstring("no column is named 'c'"));
  CHECK_THROWS_WITH(table_from(text, {.ignore = {"y"}}), ContainsSubstring("'y' twice"));
}

TEST_CASE("whole numbers are classes if they are few") {
  const Cells digits = [](int i) { return to_string(i % 11); };
  const Cells amounts = [](int i) { return to_string(i % 50); };
  CHECK(target_of(digits).labels.back() == "10");
  CHECK(target_of(cycle({"1.0", "-1", "1"})).labels.size() == 2);
  CHECK_FALSE(target_of(amounts).is_categorical());
  CHECK_FALSE(target_of(cycle({"0.5", "1", "1.5"})).is_categorical());
  CHECK_FALSE(target_of(digits, Task::regression).is_categorical());
  CHECK(target_of(amounts, Task::classification).labels.size() == 50);
  CHECK_THROWS_WITH(target_of(cycle({"a", "b"}), Task::regression),
                    ContainsSubstring("line 2, column 2"));
  CHECK_THROWS_WITH(target_of([](int i) { return "n" + to_string(i); }),
                    ContainsSubstring("differs in most rows"));
}

TEST_CASE("measurements are not taken for identifiers or dates") {
  const auto row = [](int i) {
    return std::to_string(i) + ',' + std::to_string(200'000'000 + i * 7'000'001) + ',' +
           std::to_string(i * 977) + (i % 2 == 0 ? ",Marketing 1," : ",Deck 2,") + "0.5";
  };
  CHECK(table_from(lines("temperature,revenue,Reynolds number,team,y", 40, row)).inputs.size() ==
        4);
  CHECK(table_from(lines("patient,holder,sales no,team,y", 40, row)).inputs.size() == 1);
}

TEST_CASE("a target's name and spread tell classes from amounts") {
  const auto is_classes = [](const std::string& name, int values, int step) {
    const auto row = [&](int i) { return "0.5," + std::to_string(i % values * step); };
    const auto table = table_from(lines("a," + name, 200, row), {.target = name});
    CHECK_THAT(joined(table.notes), ContainsSubstring("--task overrides"));
    return table.target.is_categorical();
  };
  CHECK(is_classes("y", 10, 1));
  CHECK(is_classes("y", 3, 200));
  CHECK(is_classes("class", 26, 1));
  CHECK(is_classes("error_code", 10, 500));
  CHECK_FALSE(is_classes("y", 26, 1));
  CHECK_FALSE(is_classes("y", 10, 500));
  CHECK_FALSE(is_classes("defect_count", 10, 1));
}

TEST_CASE("notes name the cells that may or may not mean 'no value'") {
  const auto notes_on = [](const std::string& text) { return joined(table_from(text).notes); };
  CHECK_THAT(notes_on("a,y\n1.5,1.5\n-9999,2\n-9999,3\n"),
             ContainsSubstring("'a': -9999 lies far"));
  CHECK_THAT(notes_on("a,y\n1.5,1.5\n2,999\n"), ContainsSubstring("'y': 999 lies far"));
  CHECK_THAT(notes_on("a,y\n499,1.5\n999,2\n"), !ContainsSubstring("lies far"));
  CHECK_THAT(notes_on("a,y\n1,EU\n2,NA\n3,AS\n"), ContainsSubstring("on line 3 ('NA')"));
}
