// Making elements. Text only ever goes in as text, never as markup.

export const byId = (id) => document.getElementById(id);

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean));
  return made;
}

// Puts these children in this order, and leaves alone those that are there already, so that one keeps the focus.
export function arrange(parent, children) {
  const wanted = new Set(children);
  for (const child of [...parent.children]) if (!wanted.has(child)) child.remove();
  children.forEach((child, at) => {
    if (parent.children[at] !== child) parent.insertBefore(child, parent.children[at] ?? null);
  });
}

// An enlarged picture keeps its pixels sharp, to show what a model would see.
export function scale(picture, { width }, zoom) {
  picture.style.width = `${width * zoom}px`;
  picture.classList.toggle("enlarged", zoom > 1);
  return picture;
}

export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
