// The gallery's picture of each option. They are asked for one at a time, when in sight and the sheet is drawn.

import { view } from "./drawing.js";
import { ask } from "./server.js";

const pictures = new Map(); // by option; null where there is none
const inSight = new Set();
let isAsking = false;

const observer = new IntersectionObserver((entries) => {
  for (const { target, isIntersecting } of entries) inSight[isIntersecting ? "add" : "delete"](target);
  loadThumbnails();
});

export function watch(image, name) {
  image.dataset.exampleOf = name;
  observer.observe(image);
}

export async function loadThumbnails() {
  for (const image of inSight) {
    const name = image.dataset.exampleOf;
    if (!pictures.has(name)) {
      if (isAsking || view.isDrawing) continue;
      isAsking = true;
      const answer = await ask("thumbnail", { name });
      isAsking = false;
      if (!answer.isSuperseded) pictures.set(name, answer.picture);
      return loadThumbnails();
    }
    const picture = pictures.get(name);
    if (picture) Object.assign(image, { src: picture.url, alt: `Example: ${picture.flags}` });
    image.parentElement.title = picture?.flags ?? "";
    observer.unobserve(image);
    inSight.delete(image);
  }
}
