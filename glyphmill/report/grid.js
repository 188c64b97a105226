
// The grid of images, and its controls.
const PAGE = 240;
const OVERLAYS = ["blocks", "lines", "words", "clusters", "baselines", "ignored"].filter((kind) =>
  data.images.some((image) => image.boxes?.[kind]),
);
const SMALL_PAGE = 420; // pixels along its longer side
let filters = filtersInAddress();
let first = 0;

function sorted(images) {
  const column = columnCalled(byId("sort").value);
  const sign = byId("descending").checked ? -1 : 1;
  const keyed = images.map((image) => {
    const cell = cellOf(image, column.name);
    const key = column.numeric || column.bars ? level(cell, column) : cell;
    return { image, key, last: key === "" || Number.isNaN(key) };
  });
  return keyed.sort((a, b) => a.last - b.last || sign * ((a.key > b.key) - (a.key < b.key))).map(({ image }) => image);
}

function picture(image, zoom) {
  const [width, height] = image.size;
  const frame = make("span", { className: zoom > 1 ? "picture enlarged" : "picture" });
  frame.style.width = `${width * zoom}px`;
  frame.append(make("img", { src: image.image, alt: "" }));
  frame.firstChild.style.aspectRatio = `${width} / ${height}`;
  if (!image.boxes) return frame;
  const svg = frame.appendChild(drawn("svg", { viewBox: `0 0 ${width} ${height}` }));
  for (const kind of OVERLAYS.filter((kind) => byId(`show-${kind}`).checked)) {
    for (const points of image.boxes[kind] ?? []) {
      svg.append(drawn(kind === "baselines" ? "polyline" : "polygon", { points: points.join(" "), class: kind }));
    }
  }
  return frame;
}

function card(image) {
  const label = cellOf(image, !data.score || data.score.label === "text" ? data.label : data.score.label);
  const button = make("button", { className: "plain card", onclick: () => showDetails(image) });
  const zoom = +byId("zoom").value * (image.page ? Math.min(SMALL_PAGE / Math.max(...image.size), 1) : 1);
  button.classList.toggle("page", Boolean(image.page));
  button.append(picture(image, zoom), make("bdi", {}, label));
  if (data.score && cellOf(image, data.score.result) !== "right") {
    const lack = cellOf(image, data.score.result) === "missing" ? "no guess" : "nothing";
    button.append(make("bdi", { className: "guess" }, cellOf(image, data.score.guess).trim() || make("i", {}, lack)));
  }
  const { name, numeric, neutral } = columnCalled(byId("sort").value);
  if (name !== "row" && name !== data.label) {
    const cell = cellOf(image, name) || String(neutral ?? "");
    button.append(make("small", { title: cell }, numeric && cell ? +(+cell).toPrecision(6) : cell));
  }
  return button;
}

function definitions(pairs) {
  return pairs.flatMap(([name, value]) => [make("dt", {}, name), make("dd", {}, make("bdi", {}, value))]);
}

function showDetails(image) {
  const zoom = Math.max(1, Math.floor(Math.min(860 / image.size[0], 260 / image.size[1])));
  const cells = names.map((name, at) => [name, image.cells[at]]).filter(([, cell]) => cell !== "");
  const list = make("dl", {}, ...definitions(cells));
  byId("details").lastChild.replaceChildren(picture(image, zoom), list);
  byId("details").showModal();
}

function drawGrid(from = 0) {
  const matching = sorted(data.images.filter((image) => filters.every((filter) => passes(image, filter))));
  const shown = matching.slice((first = from), first + PAGE);
  byId("grid").replaceChildren(...shown.map(card));
  asOneStop(byId("grid"));
  const among = data.images.length < data.count ? ` in the sample of ${counted(data.images.length)}` : "";
  const range = shown.length < matching.length ? `${counted(first + 1)} to ${counted(first + shown.length)} of ` : "";
  byId("matches").textContent = `${range}${counted(matching.length, "image")}${among}`;
  byId("previous").disabled = first === 0;
  byId("next").disabled = first + PAGE >= matching.length;
  byId("filters").replaceChildren(
    ...filters.map((filter) => {
      const onclick = () => {
        setFilters(filters.filter((other) => other !== filter));
        byId("column").focus();
      };
      const [name, test, value] = filter;
      const text = make("bdi", {}, value);
      return make("button", { type: "button", title: "Remove", onclick }, `${name} ${test} `, text, " ×");
    }),
  );
}

function setFilters(wanted) {
  filters = wanted;
  byId("hint").textContent = "";
  drawGrid();
  putInAddress(filters);
}

function jumpTo(...wanted) {
  byId("images-heading").focus();
  byId("images").scrollIntoView();
  setFilters(wanted);
}

function addFilter(event) {
  event.preventDefault();
  const test = byId("test").value;
  const filter = [byId("column").value, test, test in WITHOUT_VALUE ? "" : byId("value").value];
  if ((byId("hint").textContent = objection(filter))) return;
  setFilters([...filters.filter((other) => JSON.stringify(other) !== JSON.stringify(filter)), filter]);
  byId("value").value = "";
}

function offerValues() {
  const { name, numeric, bars } = columnCalled(byId("column").value);
  const values = [...new Set(data.images.map((image) => cellOf(image, name)))].sort().slice(0, 300);
  byId("known").replaceChildren(...options(numeric || bars ? [] : values));
  byId("test").value = numeric || bars ? "≥" : "contains";
}

function setUpGrid() {
  byId("column").append(...options(names));
  byId("test").append(...options(Object.keys(TESTS)));
  byId("sort").append(...options(names));
  byId("column").value = data.label;
  byId("zoom").value = data.images[0].size[1] <= 40 ? "2" : "1";
  if (data.images[0].boxes) {
    for (const kind of OVERLAYS) {
      const box = make("input", { type: "checkbox", id: `show-${kind}`, checked: ["words", "ignored"].includes(kind) });
      byId("overlays").append(make("label", { className: kind }, box, ` ${kind}`));
    }
  } else {
    byId("overlays").append(make("span", { className: "note" }, "A dataset made with --output_boxes shows its boxes."));
  }
  byId("sample").textContent =
    data.images.length < data.count
      ? `This sample holds ${counted(data.images.length)} of the ${counted(data.count, "image")}: random ones, and ` +
        "examples of what is rare. Filters see only the sample, while the sections below count all images. For a page " +
        "of the rows that you choose, give glyphmill report a --where. Click an image for its row."
      : "Click an image for its row.";
  byId("column").onchange = offerValues;
  byId("filter").onsubmit = addFilter;
  // The second click of a double one would find the value gone.
  byId("add").onclick = (event) => event.detail < 2;
  byId("sort").onchange = byId("descending").onchange = () => drawGrid();
  byId("zoom").onchange = byId("overlays").onchange = () => drawGrid(first);
  for (const [id, step] of [["previous", -PAGE], ["next", PAGE]]) {
    byId(id).onclick = () => {
      drawGrid(first + step);
      if (byId("grid").getBoundingClientRect().top < 0) byId("images").scrollIntoView();
    };
  }
  offerValues();
  drawGrid();
}

setUpGrid();
