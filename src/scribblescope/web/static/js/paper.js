// The recorder's canvas. Ink keeps its place on the page however the window changes: if some would
// be out of sight, as when a tablet is turned, the page is slid or else shrunk until it all shows.

import { find } from "./page.js";

/** Give the span of some coordinates that lies on a page of this length. */
function span(lists, length) {
  let [low, high] = [length, 0];
  for (const list of lists) {
    for (const value of list) [low, high] = [Math.min(low, value), Math.max(high, value)];
  }
  return low > high ? [0, 0] : [Math.max(low, 0), Math.min(high, length)];
}

export class Paper {
  element = find("canvas");
  #pen = this.element.getContext("2d");
  #size;
  /** The part of the page in the window: its corner and size, and screen pixels to the page's. */
  view = null;

  /** `size` is the page's width and height so far, if it has been drawn on. */
  constructor(size) {
    this.#size = size ?? [0, 0];
  }

  /** Give the view of this window that shows all of these strokes. */
  viewFor(strokes) {
    const { clientWidth, clientHeight } = this.element;
    const [[left, right], [top, bottom]] = ["x", "y"].map((axis, index) =>
      span(
        strokes.map((stroke) => stroke[axis]),
        this.#size[index],
      ),
    );
    const zoom = Math.min(1, clientWidth / (right - left), clientHeight / (bottom - top));
    const [width, height] = [clientWidth / zoom, clientHeight / zoom];
    // Slide a little further than is needed, so that ink does not sit on the very edge.
    const slide = (low, high, room) => (high > room ? Math.min(high - room + 24, low) : 0);
    return { x: slide(left, right, width), y: slide(top, bottom, height), width, height, zoom };
  }

  /** Take up a view, which clears the canvas. */
  show(view) {
    const { x, y, width, height, zoom } = view;
    const scale = zoom * devicePixelRatio;
    this.view = view;
    this.element.width = Math.round(width * scale);
    this.element.height = Math.round(height * scale);
    this.#pen.setTransform(scale, 0, 0, scale, -x * scale, -y * scale);
    Object.assign(this.#pen, { lineCap: "round", lineJoin: "round" });
  }

  /** Grow the page to hold the view, and give the size that the view needs. */
  claimView() {
    const { x, y, width, height } = this.view;
    this.#size = [Math.max(this.#size[0], x + width), Math.max(this.#size[1], y + height)];
    return { width: x + width, height: y + height };
  }

  /** Give a function from a pointer's place in the window to its place on the page. */
  locator() {
    const { left, top } = this.element.getBoundingClientRect();
    const { x, y, zoom } = this.view;
    return ({ clientX, clientY }) => [x + (clientX - left) / zoom, y + (clientY - top) / zoom];
  }

  /** Paint a stroke from one of its samples on. Only that part is drawn, however full the page. */
  paint({ x, y, colour, brush_size }, from = 0) {
    const pen = this.#pen;
    Object.assign(pen, { strokeStyle: colour, fillStyle: colour, lineWidth: brush_size });
    if (from === 0) {
      pen.beginPath();
      pen.arc(x[0], y[0], brush_size / 2, 0, 2 * Math.PI);
      pen.fill();
    }
    pen.beginPath();
    for (let i = Math.max(from - 1, 0); i < x.length; i++) pen.lineTo(x[i], y[i]);
    pen.stroke();
  }

  repaint(strokes) {
    const { x, y, width, height } = this.view;
    this.#pen.clearRect(x, y, width, height);
    for (const stroke of strokes) this.paint(stroke);
  }
}
