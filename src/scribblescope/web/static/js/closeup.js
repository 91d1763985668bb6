// The child's drawing, large, and close up on one part while the whole stays in a corner.

import { find } from "./page.js";

const MARGIN = 0.15; // around the points to be shown, as a share of the picture's longer side

const canvas = find("#figure canvas");
const whole = find("#whole");
const picture = find("img", whole);
let points = [];

/** Along one side: the middle and the length, in pixels, of what must be shown. */
function span(shares, size, margin) {
  if (!shares.length) return [size / 2, size];
  const [low, high] = [Math.min(...shares) * size, Math.max(...shares) * size];
  return [(low + high) / 2, Math.min(high - low + 2 * margin, size)];
}

/** Where a view starts: around the middle, but never past the edge of a larger picture. */
function start(middle, view, size) {
  return view >= size ? (size - view) / 2 : Math.max(0, Math.min(middle - view / 2, size - view));
}

function draw() {
  const { naturalWidth: width, naturalHeight: height } = picture;
  canvas.width = canvas.clientWidth * devicePixelRatio;
  canvas.height = canvas.clientHeight * devicePixelRatio;
  if (!picture.complete || !width || !canvas.width) return;
  const shown = whole.getAttribute("aria-pressed") === "true" ? [] : points;
  const margin = MARGIN * Math.max(width, height);
  const along = (axis) => shown.map((point) => point[axis]);
  const [[x, wide], [y, high]] = [span(along(0), width, margin), span(along(1), height, margin)];
  const scale = Math.min(canvas.width / wide, canvas.height / high);
  const [across, down] = [canvas.width / scale, canvas.height / scale];
  const [left, top] = [start(x, across, width), start(y, down, height)];
  const context = Object.assign(canvas.getContext("2d"), { imageSmoothingQuality: "high" });
  context.drawImage(picture, -left * scale, -top * scale, width * scale, height * scale);
  const cut = [top / height, 1 - (left + across) / width, 1 - (top + down) / height, left / width];
  find("i", whole).style.inset = cut.map((share) => `${100 * Math.max(share, 0)}%`).join(" ");
}

/** Close in on these [x, y], in fractions of the picture. With none, show all of it. */
export function closeIn(on = []) {
  points = on;
  whole.hidden = !points.length;
  whole.setAttribute("aria-pressed", false);
  draw();
}

whole.addEventListener("click", () => {
  whole.setAttribute("aria-pressed", whole.getAttribute("aria-pressed") !== "true");
  draw();
});
picture.addEventListener("load", draw);
new ResizeObserver(draw).observe(canvas);
