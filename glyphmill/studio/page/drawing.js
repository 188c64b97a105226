// What to ask for next: first the sheet, then the image that is open, the rest of the sheet, and a run's checks.
// One request is out at a time, so they cannot pile up. Only a slow one is overtaken, and the server then stops it.

import { ask } from "./server.js";
import { keepAsGood, lastGood, state } from "./state.js";

const PATIENCE = 1000; // ms that a change waits for an older request
const TIME_FOR_A_SHEET = 4000;
const PIXELS_ON_A_SHEET = 16e6;
const QUIET_BEFORE_CHECKS = 800;

// `sheet` is the last good answer, with its changes. `error` and `warnings` are about the newest changes.
export const view = { sheet: null, look: null, error: null, warnings: [], isDrawing: true };
let listener,
  out = null,
  answered = null,
  checkTimer;

const isSame = (a, b) => JSON.stringify(a) === JSON.stringify(b);

export async function beginDrawing(onNews) {
  listener = onNews;
  const good = lastGood();
  if (good && !isSame(good, state.changes)) await send("sheet", { changes: good }, (own) => takeSheet(own, good));
  else goOn();
}

export function goOn() {
  const { changes, image } = state;
  const { sheet, look } = view;
  view.isDrawing = !isSame(changes, answered);
  if (out && !(view.isDrawing && out.isSlow && !isSame(changes, out.asksSheetOf))) return;
  if (view.isDrawing) {
    clearTimeout(checkTimer);
    send("sheet", { changes }, (answer) => takeSheet(answer, changes));
  } else if (sheet && image !== null && !(look?.index === image && look.sheet === sheet)) {
    const request = { changes: sheet.changes, index: image };
    send("image", request, (answer) => (view.look = { ...answer, index: image, sheet }));
  } else if (sheet?.hasMore) {
    send("more", { changes: sheet.changes, first: sheet.images.length }, takeMore);
  }
}

async function send(question, request, take) {
  const mine = (out = { asksSheetOf: question === "sheet" ? request.changes : null });
  const timer = setTimeout(() => {
    mine.isSlow = true;
    goOn();
  }, PATIENCE);
  const answer = await ask(question, request);
  clearTimeout(timer);
  if (out !== mine) return;
  out = null;
  const message = "Another tab of this studio is drawing. Change a value to draw here again.";
  take(answer.isSuperseded ? { error: { message, fields: [] }, warnings: [] } : answer);
  goOn();
  listener();
}

function takeSheet({ error = null, warnings, ...sheet }, changes) {
  answered = changes;
  Object.assign(view, { error, warnings });
  if (error) return;
  view.sheet = { ...sheet, changes, began: performance.now() };
  keepAsGood(changes);
  checkTimer = setTimeout(async () => {
    const answer = await ask("check", { changes });
    if (answered !== changes || answer.isSuperseded || answer.isTooSlow) return;
    addNotes(answer);
    listener();
  }, QUIET_BEFORE_CHECKS);
}

function takeMore(answer) {
  const { sheet } = view;
  sheet.images.push(...(answer.images ?? []));
  const pixels = sheet.images.reduce((sum, { width, height }) => sum + width * height, 0);
  sheet.hasMore = answer.hasMore && performance.now() - sheet.began < TIME_FOR_A_SHEET && pixels < PIXELS_ON_A_SHEET;
  addNotes(answer);
}

function addNotes({ error = null, warnings }) {
  view.error ??= error;
  view.warnings.push(...warnings.filter(({ message }) => !view.warnings.some((own) => own.message === message)));
}
