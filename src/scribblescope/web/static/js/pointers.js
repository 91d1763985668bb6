// Turns pointer events into strokes: every sample, from any number of pointers, but no palms.

const CONTACT = 1 | 32; // `buttons` bits for the tip and the eraser; a barrel button is neither
const PALM_PX = 100; // no fingertip is this broad
const PEN_NEAR_MS = 1500; // a touch this soon after any sign of the pen is its hand
export const LANDING_MS = 500; // so is one that ended this shortly before the pen came down
const TAP_MS = 600; // a hand rests for longer than a finger taps

const round = (value) => Math.round(value * 1000) / 1000;
const broad = (event) => Math.max(event.width, event.height) > PALM_PX;

// `timeOrigin` would do, but for devices whose event clock stops while they sleep.
let epoch = Date.now() - performance.now();

/** Turn an event's time stamp into ms since 1970. */
export function clock(timeStamp = performance.now()) {
  const now = Date.now() - performance.now();
  if (now - epoch > 1000) epoch = now;
  return epoch + timeStamp;
}

export const newId = () => crypto.randomUUID().replaceAll("-", "");

export class Pointers {
  #active = new Map();
  #recentTouches = [];
  #penSeenAt = Number.NEGATIVE_INFINITY;
  #penDownAt = Number.NEGATIVE_INFINITY;
  #surface;
  #listener;

  /**
   * The listener gives `brush()` and `locator()`, and hears `grew(stroke, from)`, `ended(stroke)`
   * and `provedPalm(stroke, alreadyEnded)`.
   */
  constructor(surface, listener) {
    this.#surface = surface;
    this.#listener = listener;
    for (const type of ["pointerdown", "pointermove"]) {
      addEventListener(type, (event) => this.#watchPen(event), { capture: true });
      surface.addEventListener(type, (event) => this.#follow(event));
    }
    surface.addEventListener("pointerup", (event) => this.#lift(event));
    for (const type of ["pointercancel", "lostpointercapture"]) {
      surface.addEventListener(type, (event) => this.#end(event.pointerId, true));
    }
    addEventListener("pagehide", () => this.interrupt());
    document.addEventListener("visibilitychange", () => document.hidden && this.interrupt());
  }

  get strokes() {
    return [...this.#active.values()].map(({ stroke }) => stroke);
  }

  /**
   * Act on a press, since a small child's finger often slides off before it would click. Near the
   * pen a touch may be its hand, so there it must prove itself a tap first.
   */
  onPress(button, act) {
    let doubted = null;
    button.addEventListener("pointerdown", (event) => {
      if (!this.#isPalm(event)) act();
      else if (!broad(event) && !this.#penDown) doubted = event;
    });
    button.addEventListener("pointerup", (event) => {
      if (event.pointerId !== doubted?.pointerId) return;
      const began = doubted.timeStamp;
      doubted = null;
      if (!broad(event) && event.timeStamp - began < TAP_MS && this.#penDownAt < began) act();
    });
    button.addEventListener("click", (event) => event.detail === 0 && !event.pointerType && act());
  }

  /** End the strokes in progress, flagged as cancelled. */
  interrupt() {
    for (const pointerId of [...this.#active.keys()]) this.#end(pointerId, true);
  }

  get #penDown() {
    return this.strokes.some((stroke) => stroke.pointer === "pen");
  }

  #isPalm(event) {
    if (event.pointerType !== "touch") return false;
    return broad(event) || this.#penDown || event.timeStamp - this.#penSeenAt < PEN_NEAR_MS;
  }

  #watchPen(event) {
    if (event.pointerType === "pen") this.#penSeenAt = event.timeStamp;
  }

  #follow(event) {
    const track = this.#active.get(event.pointerId);
    // With a barrel button held, touching and lifting arrive as moves.
    if (!(event.buttons & CONTACT)) this.#lift(event);
    else if (!track) this.#begin(event);
    else {
      if (track.stroke.pointer === "touch" && broad(event)) this.#markPalm(track.stroke, false);
      const samples = event.getCoalescedEvents?.() ?? [];
      this.#add(track, samples.length ? samples : [event]);
    }
  }

  #begin(event) {
    if (event.pointerType === "pen") {
      this.#penDownAt = event.timeStamp;
      for (const stroke of this.strokes) {
        if (stroke.pointer === "touch") this.#markPalm(stroke, false);
      }
      for (const { stroke, endedAt } of this.#recentTouches.splice(0)) {
        if (event.timeStamp - endedAt < LANDING_MS) this.#markPalm(stroke, true);
      }
    }
    const known = ["pen", "touch", "mouse"].includes(event.pointerType);
    const stroke = {
      type: "stroke",
      id: newId(),
      time: clock(event.timeStamp),
      pointer: known ? event.pointerType : "unknown",
      palm: this.#isPalm(event),
      ...this.#listener.brush(),
      ...{ x: [], y: [], t: [], pressure: [], tilt_x: [], tilt_y: [] },
    };
    const track = {
      stroke,
      start: event.timeStamp,
      locate: this.#listener.locator(),
      seen: new Set(),
    };
    this.#active.set(event.pointerId, track);
    this.#add(track, [event]); // the first sample is the press itself, so that a tap is a stroke
    if (event.isTrusted) this.#surface.setPointerCapture(event.pointerId);
  }

  #add({ stroke, start, locate, seen }, samples, lifting = false) {
    const from = stroke.x.length;
    for (const sample of samples) {
      // Safari on an iPad sends each batch of samples twice.
      const key = [sample.timeStamp, sample.clientX, sample.clientY].join();
      if (seen.has(key) && !lifting) continue;
      seen.add(key);
      const [x, y] = locate(sample);
      stroke.x.push(round(x));
      stroke.y.push(round(y));
      stroke.t.push(round(sample.timeStamp - start));
      // Browsers report a pressure of 0 on lifting, whatever was measured.
      stroke.pressure.push(lifting ? stroke.pressure.at(-1) : +sample.pressure.toFixed(5));
      stroke.tilt_x.push(lifting ? stroke.tilt_x.at(-1) : sample.tiltX);
      stroke.tilt_y.push(lifting ? stroke.tilt_y.at(-1) : sample.tiltY);
    }
    if (!stroke.palm) this.#listener.grew(stroke, from);
  }

  #lift(event) {
    this.#watchPen(event);
    const track = this.#active.get(event.pointerId);
    if (!track) return;
    this.#add(track, [event], true);
    this.#end(event.pointerId, false);
  }

  #end(pointerId, cancelled) {
    const stroke = this.#active.get(pointerId)?.stroke;
    if (!stroke) return;
    if (stroke.pointer === "touch") {
      // Where a pen is in use, a cancelled touch is the system's own palm rejection.
      if (cancelled && Number.isFinite(this.#penSeenAt)) this.#markPalm(stroke, false);
      const latest = { stroke, endedAt: performance.now() };
      this.#recentTouches = [...this.#recentTouches.slice(-9), latest];
    }
    this.#active.delete(pointerId);
    this.#listener.ended(Object.assign(stroke, { cancelled }));
  }

  #markPalm(stroke, alreadyEnded) {
    if (stroke.palm) return;
    stroke.palm = true;
    this.#listener.provedPalm(stroke, alreadyEnded);
  }
}
