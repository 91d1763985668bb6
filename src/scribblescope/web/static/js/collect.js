// Collect mode: asks for one class at a time, and moves on when it has enough examples.
// A stroke is labelled by the prompt on show as it begins, so nothing but a stroke may change that.

import { data, find, text } from "./page.js";
import { LANDING_MS } from "./pointers.js";

const LINGER_MS = 400;
const DOT = 1;
const TAP_PX = 10;

const isTap = ({ x, y }) => x.every((_, i) => Math.hypot(x[i] - x[0], y[i] - y[0]) < TAP_PX);

export function startCollecting(strokes, repaint) {
  const { classes, each } = data;
  const count = (entry) => strokes().filter((stroke) => stroke.prompt === entry.id).length;
  const unfinished = (from) => classes.findIndex((entry, i) => i >= from && count(entry) < each);
  let at = Math.max(unfinished(0), 0);
  let lingering = null;
  let advancing;

  function show() {
    const entry = classes[at];
    find("#prompt img").src = `/classes/${entry.id}.svg`;
    find("#prompt h1").textContent = `${entry.id}. ${entry.name}`;
    find("#prompt-description").textContent = entry.description;
    const progress = { done: count(entry), each, at: at + 1, classes: classes.length };
    find("#prompt-progress").textContent = text(
      unfinished(0) < 0 ? "collected" : "collecting",
      progress,
    );
    find("#previous").disabled = at === 0;
    find("#following").disabled = at === classes.length - 1;
  }

  function advance() {
    if (count(classes[at]) >= each && unfinished(at) >= 0) at = unfinished(at);
    show();
  }

  show();

  return {
    prompt: () => classes[at].id,
    // Each example is drawn on a clean page, so the last one shows only for a moment.
    visible: (shown) => shown.filter((stroke) => stroke === lingering),
    /** Whether a touch is no answer: a tap where a line was asked for, or a pen user's hand. */
    isStray(stroke) {
      const usesPen = strokes().at(-1)?.pointer === "pen";
      return stroke.pointer === "touch" && (usesPen || (stroke.prompt !== DOT && isTap(stroke)));
    },
    move(step) {
      clearTimeout(advancing);
      at = Math.min(Math.max(at + step, 0), classes.length - 1);
      show();
    },
    drawn(stroke) {
      lingering = stroke;
      setTimeout(() => {
        if (lingering === stroke) lingering = null;
        repaint();
      }, LINGER_MS);
      // Someone who went back to a finished class is left there.
      if (count(classes[at]) !== each) show();
      else if (stroke.pointer !== "touch") advance();
      else {
        show();
        advancing = setTimeout(advance, LANDING_MS); // until then, a pen may prove it a palm
      }
    },
    takenBack(stroke, type) {
      const asked = classes.findIndex((entry) => entry.id === stroke.prompt);
      if (type === "undo" && asked >= 0) at = asked;
      if (count(classes[at]) < each) clearTimeout(advancing);
      show();
    },
  };
}
