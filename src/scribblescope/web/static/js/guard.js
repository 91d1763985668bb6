// Keeps a small child on the drawing page, and lets an adult out.

import { data, find, findAll, reporting, request, text } from "./page.js";

const HOLD_MS = 1500;

const gate = find("#gate");
const menu = find("#menu");

// On an iPad a downward swipe, which is a child's vertical line, leaves full screen. An iPad says
// that it is a Mac, but no Mac has a touch screen.
const onIPad = /Macintosh|iPad|iPhone/.test(navigator.userAgent) && navigator.maxTouchPoints > 0;

// A browser may refuse either of these; drawing works all the same.
const stayAwake = () => navigator.wakeLock?.request().catch(() => {});

function fillScreen() {
  if (!onIPad)
    document.documentElement.requestFullscreen?.({ navigationUI: "hide" }).catch(() => {});
  stayAwake();
}

/** Ask for two digits named in words, which a child who cannot read will not find. */
function openGate() {
  const wanted = [0, 0].map(() => 1 + Math.floor(Math.random() * 9));
  const [first, second] = wanted.map((digit) => text("digits").split(" ")[digit - 1]);
  find("p", gate).textContent = text("gate", { first, second });
  const press = (digit) => {
    const right = digit === wanted.shift();
    if (!right || !wanted.length) gate.close();
    if (right && !wanted.length) menu.showModal();
  };
  for (const button of findAll("[data-digit]", gate)) {
    button.onclick = () => press(Number(button.dataset.digit));
  }
  gate.onkeydown = (event) => /^\d$/.test(event.key) && press(Number(event.key));
  gate.showModal();
  const timer = setTimeout(() => gate.close(), 15000);
  gate.onclose = () => clearTimeout(timer);
}

function lockIn() {
  const trap = () => history.pushState(null, "");
  addEventListener("popstate", trap);
  document.addEventListener("visibilitychange", () => document.hidden || stayAwake());
  addEventListener("keydown", (event) => {
    const operating = ["Tab", "Enter", " ", "Escape"].includes(event.key);
    if (!operating || event.altKey || event.ctrlKey || event.metaKey) event.preventDefault();
  });
  find("#start").addEventListener("click", (event) => {
    event.currentTarget.hidden = true;
    trap();
    fillScreen();
  });
  const lock = find("#leave");
  let timer;
  lock.addEventListener("pointerdown", () => {
    clearTimeout(timer);
    timer = setTimeout(openGate, HOLD_MS);
  });
  for (const type of ["pointerup", "pointerleave", "pointercancel"]) {
    lock.addEventListener(type, () => clearTimeout(timer));
  }
  lock.addEventListener("click", (event) => event.detail === 0 && !event.pointerType && openGate());
  find("#resume").addEventListener("click", () => {
    menu.close();
    fillScreen();
  });
}

export function guardPage(beforeLeaving) {
  for (const type of ["contextmenu", "selectstart", "dragstart", "gesturestart", "wheel"]) {
    addEventListener(type, (event) => event.preventDefault(), { passive: false });
  }
  // Safari otherwise takes quick pen taps for its own gestures, and drops them.
  for (const type of ["touchstart", "touchmove"]) {
    find("canvas").addEventListener(type, (event) => event.preventDefault(), { passive: false });
  }
  for (const button of findAll("[data-leave]")) {
    const leave = async () => {
      beforeLeaving();
      const url = `/api/recordings/${data.uid}/${button.dataset.leave}`;
      location.replace((await request("POST", url)).go);
    };
    button.addEventListener("click", reporting(leave, button.closest("dialog")));
  }
  if (gate) lockIn();
}
