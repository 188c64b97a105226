"use strict";
// Whatever comes from the dataset enters the page as a text node or a property, and never as markup.
const data = JSON.parse(document.getElementById("data").textContent);
const byId = (id) => document.getElementById(id);
const counted = (number, noun) => number.toLocaleString("en") + (noun ? ` ${noun}${number === 1 ? "" : "s"}` : "");

function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

function drawn(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

const codePoint = (character) => `U+${character.codePointAt(0).toString(16).toUpperCase().padStart(4, "0")}`;
const codePoints = (text) => [...text].map(codePoint).join(" ");

function visible(text) {
  return /^[\p{C}\p{Z}]+$/u.test(text) ? make("small", {}, codePoints(text)) : text.replace(/^\p{M}/u, "◌$&");
}

const options = (values) => values.map((value) => new Option(value, value));
const names = data.columns.map((column) => column.name);
const columnCalled = (name) => data.columns[names.indexOf(name)];
const cellOf = (image, name) => image.cells[names.indexOf(name)];

// However many buttons a group has, Tab stops at one of them, and the arrow keys reach the others.
function asOneStop(group) {
  const buttons = [...group.querySelectorAll("button")];
  let current = buttons[0];
  for (const button of buttons) button.tabIndex = button === current ? 0 : -1;
  for (const button of buttons) {
    button.onfocus = () => {
      current.tabIndex = -1;
      (current = button).tabIndex = 0;
    };
  }
  group.onkeydown = (event) => {
    const at = buttons.indexOf(event.target);
    const move = {
      ArrowLeft: () => buttons[at - 1],
      ArrowRight: () => buttons[at + 1],
      ArrowUp: () => nearest(event.target, buttons, -1),
      ArrowDown: () => nearest(event.target, buttons, 1),
      Home: () => buttons[0],
      End: () => buttons.at(-1),
    }[event.key];
    if (!move || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    move()?.focus();
  };
}

// The nearest of the buttons wholly below this one, or with a sign of -1 above it.
function nearest(button, buttons, sign) {
  const from = button.getBoundingClientRect();
  let [best, least] = [null, Infinity];
  for (const other of buttons) {
    const to = other.getBoundingClientRect();
    const gap = sign > 0 ? to.top - from.bottom : from.top - to.bottom;
    const distance = gap + Math.abs(to.left - from.left) / 2;
    if (gap > -1 && distance < least) [best, least] = [other, distance];
  }
  return best;
}
