// On a phone: a small picture of each photo sent, whether it found its child, and the count.
// They last through a reload, which a phone short of memory does after each use of its camera.

import { today } from "./days.js";
import { data, element, find, text } from "./page.js";

const SHOWN = 40;

const form = find("[data-upload]");
const key = `${data.study} sent ${today()}`;
const sent = JSON.parse(sessionStorage.getItem(key)) ?? { count: 0, matched: 0, pages: [] };

function show() {
  find("#count").textContent = sent.count ? text("sent", sent) : "";
  const figures = sent.pages.map(({ picture, matched }) =>
    element(
      "figure",
      "",
      Object.assign(new Image(), { src: picture, alt: "" }),
      element(
        "figcaption",
        `tag ${matched ? "good" : "warn"}`,
        text(matched ? "matched" : "unmatched"),
      ),
    ),
  );
  find("#sent").replaceChildren(...figures);
}

form.addEventListener("answered", ({ detail: { ids, matched, pages } }) => {
  sent.count += ids.length;
  sent.matched += matched;
  sent.pages = [...pages.reverse(), ...sent.pages].slice(0, SHOWN);
  show();
  sessionStorage.setItem(key, JSON.stringify(sent));
});
form.elements.round_id?.addEventListener("change", ({ target }) => {
  form.elements.date.value = target.selectedOptions[0].dataset.date;
});
show();
