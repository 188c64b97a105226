// The sheet, and the user's own images beside it.

import { byId, counted, element, scale } from "./dom.js";
import { view } from "./drawing.js";
import { select } from "./state.js";

const ZOOMS = [0.25, 0.5, 1, 2, 3, 4];
const sheet = byId("sheet");
let zoomAt = ZOOMS.indexOf(1),
  crops = [];

export async function beginSheet(ownImages) {
  for (const [id, step] of [
    ["smaller", -1],
    ["larger", 1],
  ]) {
    byId(id).onclick = () => {
      zoomAt = Math.max(0, Math.min(zoomAt + step, ZOOMS.length - 1));
      showSheet();
    };
  }
  sheet.onkeydown = (event) => {
    const others = { ArrowLeft: "previous", ArrowUp: "previous", ArrowRight: "next", ArrowDown: "next" };
    const other = event.target === sheet ? sheet.firstElementChild : event.target[`${others[event.key]}ElementSibling`];
    if (!(event.key in others) || event.altKey || !other) return;
    event.preventDefault();
    other.focus();
  };
  byId("crops").hidden = !ownImages.length;
  crops = await Promise.all(ownImages.map(crop));
  byId("crops").append(...crops.map(({ node }) => node));
  showSheet();
}

// Cells are kept from one sheet to the next, so that the focus and the scrolling stay where they are.
export function showSheet() {
  sheet.ariaBusy = view.isDrawing || Boolean(view.sheet?.hasMore);
  sheet.classList.toggle("stale", view.isDrawing);
  if (!view.sheet) return;
  const { images, count, hasMore } = view.sheet;
  images.forEach((image, at) => showCell(sheet.children[at] ?? sheet.appendChild(cell(at)), image));
  for (const old of [...sheet.children].slice(images.length)) hasMore ? (old.className = "cell old") : old.remove();
  const all = counted(count, images[0].isPage ? "page" : "image");
  byId("status").textContent = images.length < count ? `${images.length} of ${all}` : all;
  for (const own of crops) own.show(images[0].height, images[0].zoom * ZOOMS[zoomAt]);
}

// The sheet is one stop of the Tab key, and the arrow keys move within it.
function cell(at) {
  return element("button", { tabIndex: at ? -1 : 0 }, element("img", { alt: "" }), element("bdi"));
}

function showCell(node, image) {
  const [picture, caption] = node.children;
  const label = image.isPage ? `Page ${image.index}` : image.label;
  if (node.image !== image) {
    Object.assign(node, { image, className: "cell", title: label, onclick: () => select(image.index) });
    Object.assign(picture, { src: image.url, width: image.width, height: image.height });
    caption.textContent = label;
    node.dataset.index = image.index;
  }
  scale(picture, image, image.zoom * ZOOMS[zoomAt]);
}

// It is first brought to as many pixels as the sheet's images have, since sharpness is a part of what is compared.
async function crop({ url, label }) {
  const [source, canvas] = [
    element("img", { src: url }),
    element("canvas", { role: "img", ariaLabel: label, height: 0 }),
  ];
  await source.decode();
  function show(height, zoom) {
    const pixels = Math.min(height, source.height);
    if (canvas.height !== pixels) {
      Object.assign(canvas, { height: pixels, width: Math.ceil((source.width * pixels) / source.height) });
      const context = Object.assign(canvas.getContext("2d"), { imageSmoothingQuality: "high" });
      context.drawImage(source, 0, 0, canvas.width, canvas.height);
    }
    scale(canvas, canvas, (zoom * height) / pixels);
  }
  return { show, node: element("div", { className: "cell", title: label }, canvas, element("bdi", {}, label)) };
}
