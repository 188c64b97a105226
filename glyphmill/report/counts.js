
// The sections that count all rows.
const brief = (number) => String(Number.isInteger(number) ? number : +number.toPrecision(4));

function bar(className, count, most, title, onclick, ...children) {
  const button = make("button", { className: `plain ${className}`, title, ariaLabel: title, onclick }, ...children);
  button.style.setProperty("--share", `${count && Math.max(1.5, (100 * count) / most)}%`);
  return button;
}

function spread({ name, bars, neutral, empty }) {
  const most = Math.max(...bars.counts);
  const buttons = bars.counts.map((count, at) => {
    if (!count) return make("span");
    const [low, high] = bars.edges.slice(at, at + 2);
    const wanted = [[name, "≥", String(low)], [name, "<", String(high)]];
    // Images without the effect are counted apart, or they would dwarf the bars.
    if (empty && neutral !== null && low <= neutral && neutral < high) wanted.push([name, "is not empty", ""]);
    const title = `${name} from ${low} to under ${high}: ${counted(count, "image")}`;
    return bar("", count, most, title, () => jumpTo(...wanted));
  });
  const ends = [bars.least, bars.most].map((end) => make("span", {}, brief(end)));
  return [make("div", { className: "bars" }, ...buttons), make("div", { className: "ends" }, ...ends)];
}

function commonest({ name, values, distinct }) {
  const buttons = values.map(([value, count]) => {
    const parts = [make("bdi", {}, value), make("span", {}, counted(count))];
    const title = `${name} is ${value}: ${counted(count, "image")}`;
    return bar("named", count, values[0][1], title, () => jumpTo([name, "is", value]), ...parts);
  });
  const others = distinct - values.length;
  return others ? [...buttons, make("small", {}, `and ${counted(others, "other value")}`)] : buttons;
}

function without({ name, empty, neutral }) {
  if (!empty) return [];
  const what = neutral === null ? "empty" : `off, which filters take as ${neutral}`;
  const parts = [make("i", {}, what), make("span", {}, counted(empty))];
  const title = `${name} is empty: ${counted(empty, "image")}`;
  return [bar("named", 0, 1, title, () => jumpTo([name, "is empty", ""]), ...parts)];
}

function drawFactors() {
  const constants = [];
  const uncounted = [];
  for (const column of [...data.columns].sort((a, b) => !a.bars - !b.bars)) {
    if (column.distinct === 0 || column.hidden) continue;
    const where = column.empty ? `in ${counted(data.count - column.empty, "image")}` : "";
    if (column.distinct === 1) constants.push([column.name, `${column.values[0][0]}${where && `, ${where}`}`]);
    else if (!column.bars && !column.values) uncounted.push(column.name);
    else {
      const note = make("small", {}, [column.of, where].filter(Boolean).join(", "));
      const chart = column.bars ? spread(column) : commonest(column);
      byId("histograms").append(make("div", {}, make("h3", {}, `${column.name} `, note), ...chart, ...without(column)));
    }
  }
  byId("constants").append(...definitions(constants));
  if (uncounted.length) byId("uncounted").textContent = `Too many different values to count: ${uncounted.join(", ")}.`;
}

function drawCharacters() {
  const all = data.characters.flatMap(([, characters]) => characters);
  const counts = all.map(([, count]) => count).sort((a, b) => a - b);
  byId("coverage").textContent =
    `How often each of the ${counted(all.length, "character")} occurs in all labels: at least ${counted(counts[0])}, ` +
    `at most ${counted(counts.at(-1))}, median ${counted(counts[counts.length >> 1])}. Click one to see its images.`;
  for (const [script, characters] of data.characters) {
    const list = make("div", { className: "characters", tabIndex: -1 });
    for (const [character, count, fonts] of characters) {
      const title = `${codePoints(character)}: ${counted(count, "time")}, in ${counted(fonts, "font")}`;
      const shown = visible(character);
      const onclick = () => jumpTo([data.label, "contains exactly", character]);
      list.append(make("button", { className: "plain", title, onclick }, shown, make("small", {}, counted(count))));
    }
    const heading = make("h3", {}, `${script} `, make("small", {}, counted(characters.length)));
    byId("scripts").append(make("div", {}, heading, list));
  }
}

function drawFonts() {
  const licences = new Map();
  for (const font of data.fonts) {
    const licence = font.licence || (font.origin ? "terms of its own" : "not known");
    const kind = font.guessed ? `${licence} (guessed)` : licence;
    const origin = font.origin && `${font.guessed ? "guessed from" : "stated by"} ${font.origin}`;
    licences.set(kind, (licences.get(kind) ?? 0) + 1);
    const onclick = () => jumpTo([font.column, font.column === "font_file" ? "is" : "contains exactly", font.file]);
    const cells = [
      make("td", {}, make("button", { className: "plain", onclick }, make("bdi", {}, font.file))),
      make("td", {}, make("bdi", {}, font.family)),
      ...[font.images, font.characters].map((count) => make("td", { className: "count" }, counted(count))),
      make("td", {}, licence, make("small", {}, origin)),
      make("td", {}, make("small", {}, font.notice)),
    ];
    byId("font-rows").append(make("tr", {}, ...cells));
  }
  const totals = [...licences].map(([licence, count]) => `${licence}: ${counted(count, "font")}.`);
  if (data.unused_fonts) totals.push(`${counted(data.unused_fonts, "other font")} on offer drew no image.`);
  byId("licences").textContent = totals.join(" ");
}

// The file holds no folder of its maker's: only the browser knows where it lies.
function pathBeside(name) {
  const folder = decodeURIComponent(new URL(".", location).pathname).replace(/^\/(?=[A-Z]:)/i, "");
  return `'${(folder + name).replaceAll("'", `'"'"'`)}'`;
}

function drawCommands() {
  for (const { note, command, runs, beside } of data.commands) {
    const isLocal = beside && location.protocol === "file:";
    const line = isLocal ? command.replace(beside.spelled, () => pathBeside(beside.name)) : command;
    byId("commands").append(make("p", {}, note), make(runs ? "pre" : "code", {}, line));
  }
}

byId("summary").textContent = [counted(data.count, "image"), counted(data.fonts.length, "font"), ...data.about].join(" · ");
byId("subset").textContent = data.subset;
drawFactors();
drawCharacters();
drawFonts();
for (const id of ["histograms", "scripts", "font-rows"]) asOneStop(byId(id));
drawCommands();
