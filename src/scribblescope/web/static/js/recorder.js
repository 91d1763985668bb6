// The child's page. It paints and logs, and is never told a result.

import { startCollecting } from "./collect.js";
import { guardPage } from "./guard.js";
import { Outbox } from "./outbox.js";
import { data, find, findAll, pause, request, text } from "./page.js";
import { clock, newId, Pointers } from "./pointers.js";

const canvas = find("canvas");
const pen = canvas.getContext("2d");
const status = find("#status");
const brush = {};
let shown = [];

const outbox = new Outbox((state, message) => {
  status.dataset.state = state;
  find("span", status).textContent = message ?? text(state);
});
const log = (event) => outbox.add(data.uid, { id: newId(), time: clock(), ...event });

/** Paint a stroke from one of its samples on. Only the new part is drawn, however full the page. */
function paint({ x, y, colour, brush_size }, from = 0) {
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

function repaint() {
  pen.clearRect(0, 0, canvas.clientWidth, canvas.clientHeight);
  const finished = collecting ? collecting.visible(shown) : shown;
  for (const stroke of [...finished, ...pointers.strokes]) if (!stroke.palm) paint(stroke);
}

function resize() {
  const { clientWidth: width, clientHeight: height } = canvas;
  if (!width || !height) return;
  canvas.width = Math.round(width * devicePixelRatio);
  canvas.height = Math.round(height * devicePixelRatio);
  pen.scale(devicePixelRatio, devicePixelRatio);
  Object.assign(pen, { lineCap: "round", lineJoin: "round" });
  repaint();
  // A full-screen window measures the screen in the page's own pixels, whatever the zoom.
  const full = document.fullscreenElement;
  log({
    type: "canvas",
    width,
    height,
    screen_width: full ? innerWidth : screen.width,
    screen_height: full ? innerHeight : screen.height,
    pixel_ratio: devicePixelRatio,
  });
}

function takeBack(type, stroke) {
  shown = shown.filter((other) => other !== stroke);
  log({ type, stroke: stroke.id });
  repaint();
}

function choose(button) {
  for (const other of findAll("button", button.parentElement)) {
    other.setAttribute("aria-pressed", other === button);
  }
  const { colour, size } = button.dataset;
  Object.assign(brush, colour ? { colour } : { brush_size: Number(size) });
  find("#tools").style.setProperty("--brush", brush.colour);
}

/** React on the press, since a small child's finger often slides off before it would click. */
function onPress(button, act) {
  button.addEventListener("pointerdown", (event) => pointers.isPalm(event) || act());
  button.addEventListener("click", (event) => event.detail === 0 && !event.pointerType && act());
}

/** Show the page as it was left: what the server has, then what has not reached it yet. */
async function restore() {
  const waiting = await outbox.open();
  const saved = await request("GET", `/api/recordings/${data.uid}`).catch(() => ({ strokes: [] }));
  const strokes = new Map(saved.strokes.map((stroke) => [stroke.id, stroke]));
  for (const { drawing, event } of waiting) {
    if (drawing !== data.uid) continue;
    if (event.type === "stroke" && !event.palm) strokes.set(event.id, event);
    strokes.delete(event.stroke);
  }
  shown = [...strokes.values()];
}

/** On a tablet, go where the computer sends it: to a new page, or back to waiting. */
async function obeyComputer() {
  for (;;) {
    await pause(1500);
    const answer = await request("GET", "/api/assignment").catch(() => null);
    if (answer && answer.uid !== data.uid && !pointers.strokes.some((stroke) => !stroke.palm)) {
      return location.replace(answer.go);
    }
  }
}

await restore();

const collecting = data.classes && startCollecting(() => shown, repaint);
const pointers = new Pointers(canvas, {
  brush: () => ({ ...brush, prompt: collecting?.prompt() }),
  grew: paint,
  ended(stroke) {
    log(stroke);
    if (stroke.palm) return;
    shown.push(stroke);
    collecting?.drawn();
  },
  provedPalm: (stroke, alreadyEnded) => (alreadyEnded ? takeBack("palm", stroke) : repaint()),
});

for (const button of findAll("[data-colour], [data-size]")) {
  if (button.dataset.colour) button.style.setProperty("--swatch", button.dataset.colour);
  else button.style.setProperty("--size", `${button.dataset.size}px`);
  if (button.getAttribute("aria-pressed") === "true") choose(button);
  onPress(button, () => {
    choose(button);
    log({ type: "brush", ...brush });
  });
}
onPress(find("#undo"), () => {
  if (shown.length) takeBack("undo", shown.at(-1));
  collecting?.undone();
});

resize();
let measured = [canvas.clientWidth, canvas.clientHeight].join();
new ResizeObserver(() => {
  const size = [canvas.clientWidth, canvas.clientHeight].join();
  if (size !== measured) resize();
  measured = size;
}).observe(canvas);
log({ type: "brush", ...brush });
guardPage(() => pointers.interrupt());
document.body.dataset.ready = "";
if (data.onDevice) obeyComputer();
