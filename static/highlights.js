// Pointing at a check, or focusing it, marks the part of the figure that it is about.

const SVG = "http://www.w3.org/2000/svg";
// As shares of the figure's longer side.
const [DOT, MARGIN] = [0.035, 0.015];

let current = null;
let overlay = null;

function shape(name, attributes) {
  const made = document.createElementNS(SVG, name);
  for (const [key, value] of Object.entries(attributes)) made.setAttribute(key, value);
  return made;
}

// A highlight is in fractions of the figure's width and height.
function marks({ points = [], segments = [], boxes = [] }, w, h) {
  const [r, m] = [DOT * Math.max(w, h), MARGIN * Math.max(w, h)];
  return [
    ...segments.map(([a, b, c, d]) => shape("line", { x1: a * w, y1: b * h, x2: c * w, y2: d * h })),
    ...points.map(([x, y]) => shape("circle", { cx: x * w, cy: y * h, r })),
    ...boxes.map(([a, b, c, d]) =>
      shape("rect", { x: a * w - m, y: b * h - m, width: (c - a) * w + 2 * m, height: (d - b) * h + 2 * m, rx: m }),
    ),
  ];
}

async function loaded(src) {
  const image = Object.assign(new Image(), { src });
  return image.decode().then(() => image, () => null);
}

async function highlight(check) {
  if (check === current) return;
  current = check;
  overlay?.remove();
  const image = check?.closest("[data-candidate]")?.querySelector(".canvas img");
  if (!image) return;
  // An image that we did not draw is laid out otherwise, so what was measured takes its place.
  const { drawing } = check.parentElement.dataset;
  const measured = await loaded(drawing || image.src);
  if (!measured || check !== current) return;
  const { naturalWidth: width, naturalHeight: height } = measured;
  overlay?.remove();
  overlay = shape("svg", { class: "highlight", viewBox: `0 0 ${width} ${height}`, "aria-hidden": true });
  if (drawing) overlay.append(shape("image", { href: drawing, width, height }));
  overlay.append(...marks(JSON.parse(check.dataset.highlight), width, height));
  image.after(overlay);
}

// Tabbing scrolls the page under a resting pointer, which must not take the focused check's mark away.
const focused = () => document.querySelector("[data-highlight]:focus-visible");
for (const name of ["pointerover", "focusin"]) {
  document.addEventListener(name, ({ target }) => highlight(target.closest("[data-highlight]") ?? focused()));
}
document.addEventListener("focusout", () => highlight(null));
