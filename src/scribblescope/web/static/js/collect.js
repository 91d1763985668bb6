// Collect mode: asks for one class at a time, and moves on when it has enough examples.

import { data, find, text } from "./page.js";

const LINGER_MS = 400;

export function startCollecting(strokes, repaint) {
  const { classes, each } = data;
  const count = (entry) => strokes().filter((stroke) => stroke.prompt === entry.id).length;
  const unfinished = (from) => classes.findIndex((entry, i) => i >= from && count(entry) < each);
  let at = Math.max(unfinished(0), 0);
  let lingering = null;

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

  function move(step) {
    at += step;
    show();
  }

  find("#previous").addEventListener("click", () => move(-1));
  find("#following").addEventListener("click", () => move(1));
  show();

  return {
    prompt: () => classes[at].id,
    // Each example is drawn on a clean page, so the last one shows only for a moment.
    visible: (shown) => shown.filter((stroke) => stroke === lingering),
    drawn() {
      const stroke = strokes().at(-1);
      lingering = stroke;
      setTimeout(() => {
        if (lingering === stroke) lingering = null;
        repaint();
      }, LINGER_MS);
      if (count(classes[at]) === each && unfinished(at) >= 0) at = unfinished(at);
      show();
    },
    undone() {
      if (at > 0 && count(classes[at]) === 0 && count(classes[at - 1]) === each - 1) at -= 1;
      show();
    },
  };
}
