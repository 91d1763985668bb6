// The child's page. It paints and logs, and is never told a result.

import { keepInTouch } from "./assignment.js";
import { startCollecting } from "./collect.js";
import { guardPage } from "./guard.js";
import { Outbox } from "./outbox.js";
import { complain, data, find, findAll, pause, request, text } from "./page.js";
import { Paper } from "./paper.js";
import { clock, newId, Pointers } from "./pointers.js";

const status = find("#status");
const brush = {};
let sending = { state: "saving" };
let outOfTouch = null;
let viewLogged = false;
let pointers = null;

const inProgress = () => pointers?.strokes.filter((stroke) => !stroke.palm) ?? [];
const outbox = new Outbox((state, message) => {
  sending = { state, message };
  showStatus();
});
const log = (event) => outbox.add(data.uid, { id: newId(), time: clock(), ...event });

/** "Saved" is said only while all the ink in sight is on disk, and the studio is still there. */
function showStatus() {
  const trouble = sending.message ?? outOfTouch;
  const state = trouble ? "trouble" : inProgress().length ? "saving" : sending.state;
  const words = trouble ?? text(state);
  status.dataset.state = state;
  if (status.firstChild.textContent !== words) status.firstChild.textContent = words;
}

function repaint() {
  paper.repaint([...(collecting ? collecting.visible(shown) : shown), ...inProgress()]);
}

function resize() {
  if (!paper.element.clientWidth || !paper.element.clientHeight) return;
  // A stroke cannot go on across a page that has moved under it.
  const [before, next] = [paper.view, paper.viewFor(collecting ? [] : shown)];
  const moved = (view) => [view.x, view.y, view.zoom, view.width > view.height].join();
  if (before && moved(before) !== moved(next)) pointers.interrupt();
  const view = paper.viewFor(collecting ? [] : shown);
  if (JSON.stringify(view) === JSON.stringify(before)) return;
  paper.show(view);
  repaint();
  // A page with ink grows only if it is drawn on again, and not just by being turned.
  viewLogged = false;
  if (!shown.length) logView();
}

function logView(time = clock()) {
  if (viewLogged) return;
  viewLogged = true;
  // A full-screen window measures the screen in the page's own pixels, whatever the zoom.
  const full = document.fullscreenElement;
  log({
    type: "canvas",
    time,
    ...paper.claimView(),
    screen_width: full ? innerWidth : screen.width,
    screen_height: full ? innerHeight : screen.height,
    pixel_ratio: devicePixelRatio,
  });
}

function takeBack(type, stroke) {
  shown = shown.filter((other) => other !== stroke);
  log({ type, stroke: stroke.id });
  collecting?.takenBack(stroke, type);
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

/** Give the page as it was left: what the server has, then what has not reached it yet. */
async function restore() {
  const waiting = await outbox.open();
  let saved = null;
  while (!saved) {
    saved = await request("GET", `/api/recordings/${data.uid}`).catch(async (error) => {
      if (error.status) location.reload(); // which says why, or leads a device back
      complain(error);
      await pause(1000);
    });
  }
  complain(null);
  const strokes = new Map(saved.strokes.map((stroke) => [stroke.id, stroke]));
  let size = saved.canvas ?? [0, 0];
  for (const { drawing, event } of waiting) {
    if (drawing !== data.uid) continue;
    if (event.type === "stroke" && !event.palm) strokes.set(event.id, event);
    if (event.type === "canvas")
      size = [Math.max(size[0], event.width), Math.max(size[1], event.height)];
    strokes.delete(event.stroke);
  }
  return [[...strokes.values()], size];
}

/** Go where the studio says: to a new page or, on a tablet, back to waiting. */
function obey(answer, error) {
  outOfTouch = error ? `${error.message} ${text(outbox.safe ? "kept_here" : "keep_open")}` : null;
  showStatus();
  if (!answer || answer.uid === data.uid || inProgress().length || !outbox.safe) return false;
  if (answer.uid || data.onDevice) {
    location.replace(answer.go + location.search);
    return true;
  }
  // On the computer, the way back leads to the whole study, so it waits for an adult.
  document.body.classList.add("gone");
  find("#gone").hidden = false;
  return true;
}

const [restored, size] = await restore();
let shown = restored;
const paper = new Paper(size);
const collecting = data.classes && startCollecting(() => shown, repaint);

pointers = new Pointers(paper.element, {
  locator: () => paper.locator(),
  brush: () => ({
    ...brush,
    prompt: collecting?.prompt(),
    zoom: paper.view.zoom < 1 ? paper.view.zoom : undefined,
  }),
  grew(stroke, from) {
    paper.paint(stroke, from);
    if (from === 0) showStatus();
  },
  ended(stroke) {
    stroke.palm ||= Boolean(collecting?.isStray(stroke));
    if (!stroke.palm) logView(stroke.time);
    log(stroke);
    if (stroke.palm) repaint();
    else {
      shown.push(stroke);
      collecting?.drawn(stroke);
    }
  },
  provedPalm: (stroke, alreadyEnded) => (alreadyEnded ? takeBack("palm", stroke) : repaint()),
});

for (const button of findAll("[data-colour], [data-size]")) {
  if (button.dataset.colour) button.style.setProperty("--swatch", button.dataset.colour);
  else button.style.setProperty("--size", `${button.dataset.size}px`);
  if (button.getAttribute("aria-pressed") === "true") choose(button);
  pointers.onPress(button, () => {
    choose(button);
    log({ type: "brush", ...brush });
  });
}
pointers.onPress(find("#undo"), () => shown.length && takeBack("undo", shown.at(-1)));
for (const button of findAll("[data-step]")) {
  pointers.onPress(button, () => collecting.move(Number(button.dataset.step)));
}

resize();
new ResizeObserver(resize).observe(paper.element);
log({ type: "brush", ...brush });
guardPage(() => pointers.interrupt());
document.body.dataset.ready = "";
keepInTouch(() => outbox.stuck, obey);
