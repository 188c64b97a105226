
// A filter is [column, test, value]. Cells are read as in dataset/cells.py.
const isNumber = (text) => /^\s*[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?\s*$/i.test(text);
const caseless = (text) => text.toUpperCase().normalize();

// A number, the grey level of a colour, or the neutral value of an effect that is off; else NaN, which passes no test.
function level(cell, column) {
  if (cell === "") return column.neutral ?? NaN;
  const colour = /^\((\d+), (\d+), (\d+)\)$/.exec(cell);
  if (colour) return Math.floor((299 * colour[1] + 587 * colour[2] + 114 * colour[3] + 500) / 1000);
  return isNumber(cell) ? +cell : NaN;
}

const ORDERS = {
  "≥": (cell, value, column) => level(cell, column) >= +value,
  ">": (cell, value, column) => level(cell, column) > +value,
  "≤": (cell, value, column) => level(cell, column) <= +value,
  "<": (cell, value, column) => level(cell, column) < +value,
};
const WITHOUT_VALUE = { "is empty": (cell) => cell === "", "is not empty": (cell) => cell !== "" };
const TESTS = {
  "contains": (cell, value) => caseless(cell).includes(caseless(value)),
  "contains exactly": (cell, value) => cell.includes(value),
  "is": (cell, value, column) => (column.numeric ? level(cell, column) === +value : cell === value),
  "is not": (cell, value, column) => !TESTS.is(cell, value, column),
  ...ORDERS,
  ...WITHOUT_VALUE,
};

const passes = (image, [name, test, value]) => TESTS[test](cellOf(image, name), value, columnCalled(name));

// Why a filter makes no sense, or "".
function objection([name, test, value]) {
  if (!names.includes(name) || !Object.hasOwn(TESTS, test) || typeof value !== "string") return "No such filter.";
  if (test in WITHOUT_VALUE) return "";
  if (value === "") return "Type a value, or choose “is empty”.";
  const needsNumber = test in ORDERS || (columnCalled(name).numeric && test.startsWith("is"));
  if (!needsNumber || isNumber(value)) return "";
  const pointed = value.replace(",", ".");
  return `“${value}” is not a number.${isNumber(pointed) ? ` Write decimals with a point: ${pointed}` : ""}`;
}

// The address keeps the filters over a reload, and in a bookmark.
function filtersInAddress() {
  const query = new URLSearchParams(location.search);
  const [tests, values] = [query.getAll("test"), query.getAll("value")];
  const found = query.getAll("column").map((name, at) => [name, tests[at], values[at]]);
  return found.filter((filter) => !objection(filter));
}

function putInAddress(filters) {
  const address = new URL(location);
  const pairs = filters.flatMap(([name, test, value]) => [["column", name], ["test", test], ["value", value]]);
  address.search = new URLSearchParams(pairs);
  history.replaceState(null, "", address);
}
