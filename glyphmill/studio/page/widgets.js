// Ways to fill a field without typing. Each takes `set(text, editor)`, and has a `node` and a `show(text)`.

import { element } from "./dom.js";

const wordsIn = (text) => text.split(/\s+/).filter(Boolean);

export function slider({ name, slider: { least, most, step, hasTwoEnds, needsPoint } }, set) {
  const labels = hasTwoEnds ? [`${name}: one end`, `${name}: other end`] : [`${name}: slider`];
  const ends = labels.map((ariaLabel) => element("input", { type: "range", min: least, max: most, step, ariaLabel }));
  const node = element("div", { className: "slider" }, ...ends);
  let numbers = []; // exactly as typed, so that moving one end does not round the other
  ends.forEach((end, at) => {
    end.addEventListener("input", () => {
      numbers[at] = end.valueAsNumber;
      const sorted = [...new Set(numbers)].sort((a, b) => a - b);
      // Between two whole numbers, some flags would draw only whole ones.
      const point = needsPoint && step < 1 && sorted.length > 1 && sorted.every(Number.isInteger) ? ".0" : "";
      set(sorted.join(" ") + point, end);
    });
  });

  function show(text) {
    const typed = wordsIn(text).map(Number);
    const isPlain = typed.length > 0 && typed.length <= ends.length && typed.every(Number.isFinite);
    const wanted = isPlain
      ? ends.map((_, at) => typed[at] ?? typed[0])
      : ends.map(() => Math.max(least, Math.min(0, most)));
    // The ends may have crossed, and must not change places under the pointer.
    if (String(wanted) !== String(numbers.toReversed())) numbers = wanted;
    const onStep = (round, number) => Number((round(number / step) * step).toPrecision(12));
    const [min, max] = [Math.min(least, onStep(Math.floor, Math.min(...numbers))), Math.max(most, ...numbers)];
    if (!node.contains(document.activeElement)) ends.forEach((end) => Object.assign(end, { min, max }));
    ends.forEach((end, at) => (end.value = numbers[at]));
    const shares = ends.map((end) => (end.value - end.min) / (end.max - end.min));
    node.style.setProperty("--from", hasTwoEnds ? Math.min(...shares) : 0);
    node.style.setProperty("--to", Math.max(...shares));
    node.classList.toggle("idle", !isPlain);
  }
  return { node, show };
}

export function chips({ name, choices, takesSeveral, hasColour }, set) {
  let chosen = [];
  const buttons = choices.map((choice) => {
    const onclick = () => {
      const others = chosen.filter((word) => word !== choice && choices.includes(word));
      const isDropped = chosen.includes(choice) && others.length > 0;
      set(takesSeveral && !hasColour ? (isDropped ? others : [...others, choice]).join(" ") : choice);
    };
    return element("button", { onclick }, choice);
  });
  const colour = hasColour && element("input", { type: "color", ariaLabel: `${name}: colour` });
  if (colour)
    colour.oninput = () =>
      set(
        colour.value
          .match(/\w\w/g)
          .map((pair) => parseInt(pair, 16))
          .join(","),
        colour,
      );

  function show(text) {
    chosen = wordsIn(text);
    buttons.forEach((button, at) => (button.ariaPressed = chosen.includes(choices[at])));
    const parts = text.match(/^(\d+),(\d+),(\d+)/)?.slice(1);
    if (colour && parts)
      colour.value = `#${parts.map((part) => Math.min(part, 255).toString(16).padStart(2, "0")).join("")}`;
  }
  return { node: element("div", { className: "chips", role: "group", ariaLabel: name }, colour, ...buttons), show };
}
