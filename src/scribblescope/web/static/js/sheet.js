// A drawing on screen, which can be shown as it stood at any moment and replayed at real speed.

import { find, svgElement, text } from "./page.js";

function outline({ x, y }, from = 0, to = x.length) {
  const points = x.slice(from, to).map((value, i) => `${value} ${y[from + i]}`);
  return points.length ? `M${points[0]}L${points.join("L")}` : "";
}

const minutes = (ms) =>
  `${Math.floor(ms / 60000)}:${`${Math.floor(ms / 1000) % 60}`.padStart(2, 0)}`;

export class Sheet {
  #svg = find("#sheet");
  #ink = this.#svg.appendChild(svgElement("g", {}));
  #marks = this.#svg.appendChild(svgElement("g", { class: "marks" }));
  #halo = this.#svg.insertBefore(svgElement("path", { class: "halo" }), this.#ink);
  #scrubber = find("#scrubber");
  #button = find("#play");
  #drawn = new Map();
  #box = [Infinity, Infinity, -Infinity, -Infinity];
  #start = Infinity;
  #end = -Infinity;
  #timed = true;
  #frame = null;
  #onPick;

  constructor(onPick) {
    this.#onPick = onPick;
    this.#button.addEventListener("click", () => this.togglePlay());
    this.#scrubber.addEventListener("input", () => {
      this.#stop();
      this.#seek(Number(this.#scrubber.value));
    });
  }

  /** Add a stroke, or restyle one that is already there. */
  show(stroke) {
    if (!this.#drawn.has(stroke.number)) this.#add(stroke);
    this.#drawn.get(stroke.number).group.classList.toggle("left-out", Boolean(stroke.left_out));
  }

  /** Fit the view and the scrubber to the strokes added. */
  fit(canvas) {
    let [left, top, right, bottom] = this.#box;
    if (canvas) {
      [left, top] = [Math.min(left, 0), Math.min(top, 0)];
      [right, bottom] = [Math.max(right, canvas[0]), Math.max(bottom, canvas[1])];
    }
    if (!Number.isFinite(left)) return;
    const margin = (Math.max(right - left, bottom - top) || 100) * (canvas ? 0.005 : 0.05);
    const view = [
      left - margin,
      top - margin,
      right - left + 2 * margin,
      bottom - top + 2 * margin,
    ];
    this.#svg.setAttribute("viewBox", view.join(" "));
    const playable = this.#timed && this.#end > this.#start;
    const atEnd = Number(this.#scrubber.value) >= Number(this.#scrubber.max);
    this.#button.disabled = this.#scrubber.disabled = !playable;
    if (!this.#timed) find("#clock").textContent = text("untimed");
    if (!playable) return;
    this.#scrubber.max = Math.ceil(this.#end - this.#start);
    this.#seek(Number(atEnd ? this.#scrubber.max : this.#scrubber.value));
  }

  highlight(stroke) {
    this.#halo.setAttribute("d", outline(stroke));
    this.#marks.replaceChildren();
  }

  /** Mark where one scribble of a compound stroke gives way to the next. */
  markCuts(stroke, cuts) {
    this.#marks.replaceChildren(
      ...cuts.map((i) => svgElement("path", { d: outline(stroke, i, i + 1) })),
    );
  }

  togglePlay() {
    if (this.#frame !== null || this.#button.disabled) return this.#stop();
    const from = Number(this.#scrubber.value) % Number(this.#scrubber.max);
    const began = performance.now();
    const step = () => {
      const time = from + performance.now() - began;
      this.#seek(time);
      if (time >= Number(this.#scrubber.max)) this.#stop();
      else this.#frame = requestAnimationFrame(step);
    };
    this.#button.textContent = text("pause");
    step();
  }

  #stop() {
    cancelAnimationFrame(this.#frame);
    this.#frame = null;
    this.#button.textContent = text("play");
  }

  #add(stroke) {
    const d = outline(stroke);
    const width = stroke.brush_size ? { "stroke-width": stroke.brush_size } : { class: "plain" };
    const line = svgElement("path", { d, stroke: stroke.colour ?? "#222222", ...width });
    const group = this.#ink.appendChild(svgElement("g", {}));
    group.append(line, svgElement("path", { d, class: "target" }));
    group.addEventListener("click", () => this.#onPick(stroke.number));
    this.#drawn.set(stroke.number, { stroke, group, line, visible: stroke.x.length });
    stroke.x.forEach((x, i) => {
      const [left, top, right, bottom] = this.#box;
      const y = stroke.y[i];
      this.#box = [Math.min(left, x), Math.min(top, y), Math.max(right, x), Math.max(bottom, y)];
    });
    this.#timed &&= Boolean(stroke.t);
    this.#start = Math.min(this.#start, stroke.t?.[0] ?? Infinity);
    this.#end = Math.max(this.#end, stroke.t?.at(-1) ?? -Infinity);
  }

  #seek(time) {
    const whole = Number(this.#scrubber.max);
    const now = time >= whole ? Infinity : this.#start + time;
    this.#scrubber.value = time;
    this.#svg.classList.toggle("replaying", time < whole);
    find("#clock").textContent = `${minutes(Math.min(time, whole))} / ${minutes(whole)}`;
    for (const entry of this.#drawn.values()) {
      const { t } = entry.stroke;
      const visible = t.at(-1) <= now ? t.length : t.findIndex((moment) => moment > now);
      if (visible !== entry.visible)
        entry.line.setAttribute("d", outline(entry.stroke, 0, visible));
      entry.visible = visible;
    }
  }
}
