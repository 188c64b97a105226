// The dialog with one image: large with its boxes, after each stage, and as a row.

import { byId, element, scale } from "./dom.js";
import { view } from "./drawing.js";
import { select, state } from "./state.js";

const dialog = document.querySelector("dialog");
const hiddenLevels = new Set(["spans"]);
let shown = null;

export function beginLook() {
  dialog.onclose = () => !dialog.open && state.image !== null && select(null);
  dialog.onclick = ({ target }) => target === dialog && dialog.close();
  dialog.onkeydown = ({ key, altKey }) => !altKey && step({ ArrowLeft: -1, ArrowRight: 1 }[key]);
  byId("close").onclick = () => dialog.close();
  byId("previous").onclick = () => step(-1);
  byId("next").onclick = () => step(1);
}

export function showLook() {
  if (state.image === null) return dialog.close();
  if (!dialog.open) dialog.showModal();
  const look = view.look?.index === state.image && view.look.sheet === view.sheet ? view.look : null;
  dialog.ariaBusy = !look;
  byId("look-title").textContent = `Image ${state.image}`;
  if (look?.image && !look.image.isPage) byId("look-title").append(element("bdi", {}, look.image.label));
  if (!look || look === shown) return;
  shown = look;
  const { error, image, mask, boxes = {}, stages, row = [] } = look;
  if (image?.isPage) hiddenLevels.add("clusters"); // There are thousands.
  const levels = Object.entries(boxes).filter(([, own]) => own.length);
  byId("large").replaceChildren(error ? element("p", { className: "error" }, error.message) : large(image, levels));
  byId("levels").replaceChildren(...levels.map(levelSwitch));
  const pictures = error ? [] : [...stages, { ...image, name: "image" }, { ...mask, name: "mask" }];
  byId("stages").replaceChildren(...pictures.map((own) => figure(own, image.isPage)));
  byId("row").replaceChildren(...row.map(([name, value]) => rowLine(name, value)));
}

function step(by) {
  const images = view.sheet?.images ?? [];
  const other = by && images.at((images.findIndex(({ index }) => index === state.image) + by) % images.length);
  if (other) select(other.index);
}

function large(image, levels) {
  const { url, width, height, label, isPage } = image;
  const zoom = isPage ? 1 : Math.max(1, Math.floor(Math.min(byId("large").clientWidth / width, 320 / height)));
  const overlay = shape("svg", { viewBox: `0 0 ${width} ${height}`, "aria-hidden": true });
  for (const [level, boxes] of levels) {
    const group = overlay.appendChild(shape("g", { class: level, display: hiddenLevels.has(level) ? "none" : "" }));
    for (const { polygon, baseline, text = "", ignore } of boxes) {
      const outline = shape("polygon", { points: polygon.join(" "), class: ignore ? "ignored" : "" });
      outline.appendChild(shape("title")).textContent = text;
      group.append(outline, baseline ? shape("polyline", { points: baseline.join(" ") }) : "");
    }
  }
  return element("div", {}, scale(element("img", { src: url, alt: label, width, height }), image, zoom), overlay);
}

function levelSwitch([level, boxes]) {
  const box = element("input", { type: "checkbox", checked: !hiddenLevels.has(level) });
  box.onchange = () => {
    hiddenLevels[box.checked ? "delete" : "add"](level);
    byId("large")
      .querySelector(`.${level}`)
      .setAttribute("display", box.checked ? "" : "none");
  };
  return element("label", { className: level }, box, level, element("small", {}, `${boxes.length}`));
}

function figure(picture, isPage) {
  const { url, width, height, name } = picture;
  const image = element("img", { src: url, alt: "", width, height });
  const zoom = isPage
    ? Math.min(330 / width, 900 / height)
    : Math.min(96 / height, (width > 6 * height ? 700 : 232) / width);
  return element("figure", {}, element("figcaption", {}, name), scale(image, picture, zoom));
}

function rowLine(name, value) {
  const cell = element("td", {}, element("bdi", {}, value));
  return element("tr", {}, element("th", { scope: "row" }, name), cell);
}

function shape(tag, attributes = {}) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  return made;
}
