// One option's control: its switch, field, picture, slider or choices, chance and messages.

import { element } from "./dom.js";
import { view } from "./drawing.js";
import { change, endEdit, state } from "./state.js";
import { watch } from "./thumbnails.js";
import { chips, slider } from "./widgets.js";

const OFF = ["off", "false"];
let made = 0;

const chanceOf = (name) => `chance.${name}`;
const isInBase = (name) => Object.hasOwn(view.sheet?.base ?? {}, name);
const textOf = (field) => state.changes[field] ?? inUse(field)?.text ?? "";
export const fieldsOf = (option) => [option.name, ...option.chances.map(chanceOf)];

// A change that has been taken back is still in the last sheet.
function inUse(field) {
  if (!view.sheet || field in state.changes || !(field in view.sheet.changes)) return view.sheet?.inUse[field];
  return isInBase(field) ? { text: view.sheet.base[field] } : undefined;
}

// A message goes beside a changed field that it names. Or else the last good sheet shows which change has caused it.
export function placeOf({ fields }) {
  const isNew = (field) => field !== "preset" && view.sheet && state.changes[field] !== view.sheet.changes[field];
  const changed = Object.keys(state.changes);
  return fields.find((field) => changed.includes(field)) ?? changed.findLast(isNew) ?? fields[0];
}

// The field that is being typed in keeps its text.
export function fill(input, text, isNavigation) {
  if (input.value !== text && (isNavigation || input !== document.activeElement)) input.value = text;
}

export function control(option) {
  const { name } = option;
  const id = `control-${++made}`;
  const toggle = element("input", { type: "checkbox", role: "switch", ariaLabel: `Use ${name}` });
  const field = !option.isSwitch && textField(id, name, { title: option.takes });
  const undo = element("button", { className: "undo", ariaLabel: `Reset ${name}`, title: "Back to the preset's" }, "↺");
  const picture = option.hasPicture && element("img", { alt: "" });
  const widget = option.slider ? slider(option, set) : option.choices && chips(option, set);
  const chances = option.chances.map((own) => {
    const ariaLabel = `Chance of ${own}`;
    return textField(`${id}-${own}`, chanceOf(own), { ariaLabel, inputMode: "decimal", className: "chance" });
  });
  const [kinds, notes] = [element("p", { className: "kinds" }), element("div", { id: `${id}-notes` })];
  const suggestions = option.suggestions.length > 0 && element("datalist", { id: `${id}-list` });
  const labelled = chances.map((input, at) =>
    element("label", {}, at ? `of all ${option.chances[at]}` : "chance", input),
  );
  const tools = element("div", { className: "tools" }, widget?.node, ...labelled);
  const node = element(
    "div",
    { className: "control" },
    element(
      "div",
      { className: "head" },
      toggle,
      element("label", { htmlFor: id }, name),
      undo,
      field || tools,
      suggestions,
    ),
    element(
      "div",
      { className: "about" },
      picture && element("span", {}, picture),
      element("p", { id: `${id}-help` }, option.help),
    ),
    field && tools,
    kinds,
    notes,
  );

  node.dataset.option = name;
  node.classList.toggle("of-numbers", Boolean(option.slider));
  if (!field) toggle.id = id;
  (field || toggle).setAttribute("aria-describedby", `${id}-notes ${id}-help`);
  if (picture) watch(picture, name);
  if (suggestions) {
    suggestions.append(...option.suggestions.map((value) => element("option", { value })));
    field.setAttribute("list", suggestions.id);
  }
  if (field) field.oninput = () => set(field.value, field);
  for (const input of chances) input.oninput = () => change({ [input.name]: input.value }, input);
  node.addEventListener("change", endEdit);
  toggle.onchange = () => (toggle.checked ? turnOn() : turnOff());
  undo.onclick = () => {
    change(Object.fromEntries(fieldsOf(option).map((own) => [own, null])));
    (field || toggle).focus();
  };

  // On the command line a new value drops the preset's chance. Here it stays, so that one thing changes at a time.
  function set(text, editor) {
    const chance = !(name in state.changes) && textOf(chanceOf(name));
    const isOff = OFF.includes(text.trim()) || (!text.trim() && !isInBase(name));
    const kept = isOff ? { [chanceOf(name)]: null } : Number(chance) > 0 ? { [chanceOf(name)]: chance } : {};
    change({ [name]: text, ...kept }, editor);
  }

  function turnOn() {
    const base = view.sheet?.base[name];
    if (isInBase(name) && OFF.includes(state.changes[name])) return change({ [name]: null });
    const text = base || option.example;
    if (text) return set(text);
    toggle.checked = false; // There is no telling what it should be.
    field.focus();
  }

  function turnOff() {
    const off = isInBase(name) && option.canBeOff ? OFF[Number(option.isSwitch)] : null;
    change({ ...Object.fromEntries(fieldsOf(option).map((own) => [own, null])), [name]: off });
  }

  function show(isNavigation) {
    const [text, isChanged] = [textOf(name), fieldsOf(option).some((own) => own in state.changes)];
    toggle.checked = state.changes[name] ? !OFF.includes(text.trim()) : Boolean(inUse(name));
    toggle.disabled = toggle.checked && !option.canBeOff && !(name in state.changes);
    node.classList.toggle("on", toggle.checked);
    node.classList.toggle("changed", isChanged);
    if (field) fill(field, text, isNavigation);
    if (field) field.placeholder = inUse(name)?.kinds ? "varies" : option.default || option.takes;
    widget?.show(text || option.default);
    for (const input of chances) {
      fill(input, textOf(input.name), isNavigation);
      input.placeholder = inUse(input.name)?.kinds ? "varies" : "1";
      input.parentElement.hidden = input !== chances[0] && !(inUse(input.name) || input.name in state.changes);
    }
    showKinds();
    showNotes();
  }

  function showKinds() {
    const differing = fieldsOf(option).filter((own) => inUse(own)?.kinds);
    const values = differing.flatMap((own) => {
      const none = own === name ? "off" : "1";
      return Object.entries(inUse(own).kinds).map(([kind, text]) => `${kind}: ${own} ${text || none}`);
    });
    const what = differing.includes(name) ? "value" : "chance";
    // A changed value keeps the preset's chance, which may be so small that the sheet hardly changes.
    const chance = name in state.changes && Number(textOf(chanceOf(name)));
    const percent = Number((100 * chance).toPrecision(2));
    kinds.textContent = [
      chance > 0 && chance < 1 ? `Only ${percent}% of the images get this. Set its chance to 1 for all.` : "",
      differing.length ? `The ${what} differs by kind. A change applies to all kinds.` : "",
    ].join(" ").trim();
    kinds.title = values.join("\n");
  }

  function showNotes() {
    const isMine = (note) => note && fieldsOf(option).includes(placeOf(note));
    const shown = [view.error, ...view.warnings].filter(isMine);
    const line = (note) => element("p", { className: note === view.error ? "error" : "warning" }, note.message);
    notes.replaceChildren(...shown.map(line));
    for (const input of [field, ...chances].filter(Boolean)) {
      input.ariaInvalid = Boolean(view.error) && placeOf(view.error) === input.name;
    }
  }

  return { node, show };
}

function textField(id, name, properties) {
  return element("input", { id, name, autocomplete: "off", spellcheck: false, autocapitalize: "off", ...properties });
}
