// What the user has chosen. It lives in the address, so that a reload or Back loses nothing.

const IMAGE = ".image";
const PAUSE = 120; // ms between writes to the history, since browsers ignore a page that writes too often

export const state = { changes: {}, image: null };
let listener,
  timer,
  editing = null,
  isUnwritten = false;

export function begin(first, onChange) {
  const read = () => {
    const { [IMAGE]: image, ...changes } = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
    Object.assign(state, {
      changes: location.hash ? changes : first,
      image: /^\d+$/.test(image) ? Number(image) : null,
    });
    [editing, isUnwritten] = [null, false];
    listener({ isNavigation: true });
  };
  listener = onChange;
  addEventListener("popstate", read);
  read();
  history.replaceState(history.state, "", address());
}

// Each value is a field's text, or null for the preset's own. Edits in a row by the same `editor` are one step of Back.
export function change(fields, editor = null) {
  const changes = Object.entries({ ...state.changes, ...fields }).filter(([, text]) => text !== null);
  update({ changes: Object.fromEntries(changes) }, editor);
}

export const select = (image) => update({ image }, image === null ? null : IMAGE);
export const endEdit = () => (editing = null);

// The changes behind the last sheet, to draw it again if the page is reloaded while a value is bad.
export const lastGood = () => history.state?.good;

export function keepAsGood(changes) {
  state.good = changes;
  writeSoon();
}

function update(newer, editor) {
  const isNewStep = editor === null || editor !== editing;
  if (isNewStep) write();
  Object.assign(state, newer);
  editing = editor;
  if (isNewStep) history.pushState({ good: state.good }, "", address());
  else writeSoon();
  listener({ isNavigation: false });
}

function writeSoon() {
  isUnwritten = true;
  if (timer) return;
  write();
  timer = setTimeout(() => {
    timer = null;
    if (isUnwritten) writeSoon();
  }, PAUSE);
}

function write() {
  if (isUnwritten) history.replaceState({ good: state.good }, "", address());
  isUnwritten = false;
}

function address() {
  return `#${new URLSearchParams({ ...state.changes, ...(state.image === null ? {} : { [IMAGE]: state.image }) })}`;
}
