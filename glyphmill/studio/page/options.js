// The three lists of controls: those in use, all by stage, and those that a search has found.
// An option has a control in each list that it is in, so that none moves away from under the pointer.

import { control, fieldsOf } from "./control.js";
import { arrange, byId, counted, element } from "./dom.js";
import { view } from "./drawing.js";
import { ask } from "./server.js";
import { state } from "./state.js";

const options = new Map();
const lists = [];

export function beginOptions(groups) {
  for (const { title, controls } of groups)
    for (const option of controls) options.set(option.name, { ...option, title });
  list(byId("in-use").lastElementChild, namesInUse, true);
  for (const { title, controls } of groups) {
    const body = element("div");
    const summary = element("summary", {}, element("span", {}, title), element("small", {}, `${controls.length}`));
    const group = element("details", { ontoggle: () => showOptions() }, summary, body);
    list(body, () => (group.open ? controls.map(({ name }) => name) : []));
    byId("all").append(group);
  }
  beginSearch();
}

export function showOptions(isNavigation) {
  for (const show of lists) show(isNavigation);
}

export async function goTo(field) {
  byId("search").value = "";
  await byId("search").oninput();
  byId("in-use").open = true;
  [...byId("in-use").querySelectorAll("input")].find(({ name }) => name === field)?.focus();
}

function namesInUse() {
  const focused = document.activeElement.closest("#in-use .control")?.dataset.option;
  const isUsed = (option) => view.sheet?.inUse[option.name] || fieldsOf(option).some((own) => own in state.changes);
  const used = [...options.values()].filter((option) => isUsed(option) || option.name === focused);
  return used.map(({ name }) => name);
}

function list(parent, names, hasTitles = false) {
  const made = new Map();
  const once = (key, make) => made.get(key) ?? made.set(key, make()).get(key);
  lists.push((isNavigation) => {
    const shown = names().map((name) => options.get(name));
    const nodes = shown.flatMap((option, at) => {
      const { node, show } = once(option, () => control(option));
      show(isNavigation);
      const begins = hasTitles && option.title !== shown[at - 1]?.title;
      return begins ? [once(option.title, () => element("h3", {}, option.title)), node] : [node];
    });
    arrange(parent, nodes);
  });
}

function beginSearch() {
  const [search, section] = [byId("search"), byId("found")];
  let found = [];
  list(section.lastElementChild, () => found);
  search.oninput = async () => {
    const words = search.value;
    const { names = [] } = words.trim() ? await ask("search", { words }) : {};
    if (words !== search.value) return;
    found = names.filter((name) => options.has(name));
    section.firstElementChild.textContent = `${counted(found.length, "option")} found`;
    section.hidden = !words.trim();
    byId("all").hidden = !section.hidden;
    showOptions();
    byId("options").scrollTop = 0;
  };
  addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target.matches("input:not([type]), [type=search], dialog *")) return;
    event.preventDefault();
    search.select();
  });
}
