
// The scores of --predictions, and the images that were read wrongly.
const FAILURES_SHOWN = 120;
const BARS_SHOWN = 12;
const PLOT = { width: 400, height: 150, left: 38, top: 8, right: 6 };
const RATES = { accuracy: "accuracy", cer: "character error rate" };
const percent = (rate) => `${rate.toFixed(1)}%`;
const rateOf = (rate, count) => `${percent(rate)} of ${counted(count)}`;
const said = (own) => `accuracy ${percent(own.accuracy)}, CER ${percent(own.cer)}, ${counted(own.images, "image")}`;
const onlyWrong = () => [data.score.result, "is", "wrong"];

// The filters that choose a group's images, or none if no column tells them.
function filtersFor(column, { value, low, high }) {
  if (!column) return [];
  if (value !== null) return [value === "" ? [column, "is empty", ""] : [column, "is", value]];
  if (low === null) return [];
  return [[column, "≥", String(low)], [column, "≤", String(high)], [column, "is not empty", ""]];
}

function groupButton(className, column, group, ...children) {
  const onclick = () => jumpTo(...filtersFor(column, group));
  const button = bar(className, group.accuracy, 100, `${group.name}: ${said(group)}`, onclick, ...children);
  if (!filtersFor(column, group).length) Object.assign(button, { onclick: null, ariaDisabled: "true" });
  return button;
}

// Wilson's interval of 95%.
function interval({ accuracy, images }) {
  const [share, spread] = [accuracy / 100, 1.96 ** 2 / images];
  const half = Math.sqrt(spread * share * (1 - share) + spread ** 2 / 4);
  return [-half, half].map((side) => (100 * (share + spread / 2 + side)) / (1 + spread));
}

function curves(column, groups) {
  const { width, height, left, top, right } = PLOT;
  const step = (width - left - right) / groups.length;
  const x = (at) => left + (at + 0.5) * step;
  const y = (rate) => top + height * (1 - Math.min(rate, 100) / 100);
  const every = Math.ceil(groups.length / 14);
  const longest = Math.max(...groups.map(({ name }) => name.length));
  const isTurned = longest * 6.5 > step * every;
  const svg = drawn("svg", { viewBox: `0 0 ${width} ${top + height + (isTurned ? 20 + longest * 3.6 : 20)}` });
  for (const rate of [0, 25, 50, 75, 100]) {
    svg.append(drawn("path", { class: "rule", d: `M${left} ${y(rate)}H${width - right}` }));
    svg.append(drawn("text", { x: left - 5, y: y(rate) + 4, "text-anchor": "end" }, `${rate}%`));
  }
  groups.forEach((group, at) => {
    const [low, high] = interval(group).map(y);
    svg.append(drawn("path", { class: "interval", d: `M${x(at)} ${low}V${high}` }));
    const transform = `translate(${x(at)} ${y(0) + 15}) rotate(${isTurned ? -35 : 0})`;
    const label = drawn("text", { transform, "text-anchor": isTurned ? "end" : "middle" }, group.name);
    if (at % every === 0) svg.append(label);
  });
  for (const rate of ["cer", "accuracy"]) {
    const points = groups.map((group, at) => [x(at), y(group[rate])]);
    svg.append(drawn("polyline", { class: rate, points: points.join(" ") }));
    svg.append(...points.map(([cx, cy]) => drawn("circle", { class: rate, cx, cy, r: 3 })));
  }
  const buttons = make("div", {}, ...groups.map((group) => groupButton("", column, group)));
  buttons.style.inset = `0 ${(100 * right) / width}% 0 ${(100 * left) / width}%`;
  const keys = Object.entries(RATES).map(([className, name]) => make("span", { className }, name));
  return [make("div", { className: "plot" }, svg, buttons), make("div", { className: "keys" }, ...keys)];
}

// The first few of `total`, and a button for the others that the page holds.
function listed(buttons, total) {
  const others = (shown) => (total > shown ? [make("small", {}, `and ${counted(total - shown)} more`)] : []);
  if (buttons.length <= BARS_SHOWN) return [...buttons, ...others(buttons.length)];
  const onclick = () => {
    more.replaceWith(...buttons.slice(BARS_SHOWN), ...others(buttons.length));
    asOneStop(buttons[0].closest(".plots"));
    buttons[BARS_SHOWN].focus();
  };
  const more = make("button", { className: "plain more", onclick }, `Show more of the ${counted(total)}`);
  return [...buttons.slice(0, BARS_SHOWN), more];
}

function accuracies(column, groups, total = groups.length) {
  const parts = ({ name, accuracy, images }) => [make("bdi", {}, name), make("span", {}, rateOf(accuracy, images))];
  return listed(groups.map((group) => groupButton("named", column, group, ...parts(group))), total);
}

function chart(title, note, parts) {
  return make("div", {}, make("h3", {}, make("bdi", {}, title), " ", make("small", {}, note)), ...parts);
}

function factorChart(factor) {
  const { name, same_as, explains, stands_out, follows, groups, columns, distinct } = factor;
  const note = follows ? `goes with ${follows}` : stands_out ? `explains ${percent(explains)}` : "within chance";
  const column = columns.length === 1 && columns[0];
  const parts = factor.is_ordered ? curves(column, groups) : accuracies(column, groups, distinct);
  return chart([name, ...same_as].join(" = "), note, parts);
}

function readingCharts({ characters, confusions, counts, label, guess }) {
  const holding = (column, text) => (text ? [[column, "contains exactly", text]] : []);
  const shown = (text) => make("bdi", {}, text ? visible(text) : make("i", {}, "nothing"));
  const spoken = (text) => (text ? `${text} (${codePoints(text)})` : "nothing");
  const byCharacter = characters.map(({ character, count, accuracy }) => {
    const rate = rateOf(accuracy, count);
    const onclick = () => jumpTo(onlyWrong(), ...holding(label, character));
    const parts = [shown(character), make("span", {}, rate)];
    return bar("named", accuracy, 100, `${spoken(character)}: ${rate}`, onclick, ...parts);
  });
  const confused = confusions.map((own) => {
    const title = `${spoken(own.label)} read as ${spoken(own.guess)}: ${counted(own.count, "time")}`;
    const onclick = () => jumpTo(onlyWrong(), ...holding(label, own.label), ...holding(guess, own.guess));
    const parts = [make("span", {}, shown(own.label), " → ", shown(own.guess)), make("span", {}, counted(own.count))];
    return bar("named", own.count, confusions[0].count, title, onclick, ...parts);
  });
  return [
    chart("Characters", "the worst first", listed(byCharacter, counts.characters)),
    chart("Confusions", "label → guess", listed(confused, counts.confusions)),
  ];
}

function drawScores(score) {
  const totals = { ...RATES, wer: "word error rate", worst_group_accuracy: "accuracy of the worst group" };
  for (const [key, name] of Object.entries(totals).filter(([key]) => key in score)) {
    byId("totals").append(make("div", {}, make("b", {}, `${score[key].toFixed(2)}%`), name));
  }
  byId("score-notes").append(...score.notes.map((note) => make("p", {}, note)));
  for (const { name, source, groups, worst_group } of score.ties) {
    const parts = accuracies(`${name}_tie_held`, [...groups, { ...worst_group, name: `worst: ${worst_group.name}` }]);
    byId("main-plots").append(chart(`The tie of ${name} to ${source}`, "", parts));
  }
  const isMain = (factor) => score.factors.length <= 6 || factor.is_designed || (factor.stands_out && !factor.follows);
  for (const factor of score.factors) byId(isMain(factor) ? "main-plots" : "other-plots").append(factorChart(factor));
  byId("other-factors").firstChild.textContent = counted(byId("other-plots").children.length, "other factor");
  byId("other-factors").hidden = !byId("other-plots").children.length;
  if (!score.factors.some((factor) => factor.name === "font_file" && isMain(factor))) {
    const parts = accuracies("font_file", score.fonts, score.counts.fonts);
    byId("reading-plots").append(chart("Fonts", "the worst first", parts));
  }
  byId("reading-plots").append(...readingCharts(score));
  for (const group of document.querySelectorAll(".plots")) asOneStop(group);
}

function drawFailures({ counts, result }) {
  const wrong = data.images.filter((image) => cellOf(image, result) === "wrong");
  byId("failed").append(...wrong.slice(0, FAILURES_SHOWN).map(card));
  asOneStop(byId("failed"));
  byId("failure-count").textContent =
    `${counted(counts.failures, "image")} failed, and this page holds ${counted(wrong.length)} with a wrong guess. ` +
    "Under each are its label and the guess.";
  byId("all-failures").onclick = () => jumpTo(onlyWrong());
  byId("all-failures").hidden = byId("failed").hidden = !wrong.length;
}

if (data.score) {
  for (const part of document.querySelectorAll(".scored")) part.hidden = false;
  drawScores(data.score);
  drawFailures(data.score);
}
