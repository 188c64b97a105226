// The bar at the top, the messages and the result; and drawing all parts again when anything has changed.

import { fill, placeOf } from "./control.js";
import { byId, element } from "./dom.js";
import { beginDrawing, goOn, view } from "./drawing.js";
import { beginLook, showLook } from "./look.js";
import { beginOptions, goTo, showOptions } from "./options.js";
import { ask } from "./server.js";
import { beginSheet, showSheet } from "./sheet.js";
import { begin, change, endEdit, state } from "./state.js";
import { loadThumbnails } from "./thumbnails.js";

const [preset, kind, seed] = ["preset", "kind", "seed"].map(byId);
const oneKind = (name) => (/\s/.test(name) ? `"${name}=1"` : `${name}=1`);

function show(isNavigation) {
  showBar(isNavigation);
  showOptions(isNavigation);
  showSheet();
  showNotes();
  showLook();
  for (const name of ["command", "toml"]) setText(byId(name), view.sheet?.[name] ?? "");
  loadThumbnails();
}

// Setting the same text again would drop the user's selection.
function setText(node, text) {
  if (node.textContent === text) return;
  const parts = text.split(/((?<= )--\w+|^\w+(?= = ))/m);
  node.replaceChildren(...parts.map((part, at) => (at % 2 ? element("b", {}, part) : part)));
}

function beginBar({ presets, config }) {
  preset.append(new Option(config ? `as in ${config}` : "none", ""), ...presets.map((name) => new Option(name)));
  preset.onchange = () => change({ preset: preset.value || null, kind_shares: null });
  kind.onchange = () => change({ kind_shares: kind.value || null });
  seed.oninput = () => change({ random_seed: seed.value }, seed);
  seed.onchange = endEdit;
  byId("new-seed").onclick = () => change({ random_seed: String(Math.floor(Math.random() * 100_000)) });
  byId("reset").onclick = () => {
    const fields = Object.keys(state.changes).filter((field) => field !== "preset" && field !== "random_seed");
    change(Object.fromEntries(fields.map((field) => [field, null])));
  };
  for (const button of document.querySelectorAll("[data-skip-to]"))
    button.onclick = () => byId(button.dataset.skipTo).focus();
}

function showBar(isNavigation) {
  const kinds = view.sheet?.kinds ?? [];
  if (kind.dataset.kinds !== String(kinds)) {
    kind.dataset.kinds = kinds;
    kind.replaceChildren(new Option("all", ""), ...kinds.map((name) => new Option(name, oneKind(name))));
  }
  kind.parentElement.hidden = !kinds.length;
  kind.value = state.changes.kind_shares ?? "";
  preset.value = state.changes.preset ?? "";
  fill(seed, state.changes.random_seed ?? "", isNavigation);
  seed.ariaInvalid = Boolean(view.error) && placeOf(view.error) === "random_seed";
}

// Here too, since the control that a message is about may be out of sight.
function showNotes() {
  const notes = [view.error, ...view.warnings].filter(Boolean);
  const [box, said] = [byId("notes"), JSON.stringify(notes)];
  if (box.dataset.said === said) return;
  box.dataset.said = said;
  const line = (note) => {
    const field = placeOf(note);
    const link =
      field && element("button", { onclick: () => (field === "random_seed" ? seed.focus() : goTo(field)) }, "Show");
    return element(
      "p",
      { className: note === view.error ? "error" : "warning" },
      element("span", {}, note.message),
      link,
    );
  };
  box.replaceChildren(...notes.map(line));
}

function beginResult() {
  for (const button of document.querySelectorAll("[data-copy]")) {
    button.onclick = async () => {
      await navigator.clipboard.writeText(byId(button.dataset.copy).textContent);
      button.textContent = "Copied";
      setTimeout(() => (button.textContent = "Copy"), 1200);
    };
  }
  byId("save").onclick = () => {
    if (!view.sheet) return;
    const href = URL.createObjectURL(new Blob([view.sheet.toml], { type: "application/toml" }));
    element("a", { href, download: `studio-${view.sheet.changes.preset ?? "recipe"}.toml` }).click();
    URL.revokeObjectURL(href);
  };
}

const opening = await ask("opening");
let hasBegun = false;
beginBar(opening);
beginOptions(opening.groups);
beginLook();
beginResult();
begin(opening.changes, ({ isNavigation }) => {
  if (hasBegun) goOn();
  show(isNavigation);
});
hasBegun = true;
beginDrawing(show);
beginSheet(opening.crops);
