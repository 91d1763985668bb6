// Behaviour that the studio's pages ask for with data attributes.

import "./days.js";
import "./language.js";
import { Outbox } from "./outbox.js";
import { complain, find, findAll, pause, reporting, request, saveFile } from "./page.js";
import "./rater.js";

const LEAVING_MS = 5000;

const actions = {
  open: (button) => find(button.dataset.open).showModal(),
  close: (button) => button.closest("dialog").close(),
  print: () => print(),
  window: (button) => open(button.dataset.window, "child-view", "popup,width=1100,height=760"),
  toggle(button) {
    const boxes = findAll(`[name=${button.dataset.toggle}]`);
    const tick = !boxes.some((box) => box.checked);
    for (const box of boxes) box.checked = tick;
  },
};

addEventListener("click", (event) => {
  for (const [name, act] of Object.entries(actions)) {
    const button = event.target.closest(`[data-${name}]`);
    if (button) act(button);
  }
  if (event.target.id === "problem") complain(null);
  if (!event.target.closest(".more summary"))
    for (const menu of findAll(".more")) menu.open = false;
});

/** <form data-api="PUT /url"> sends its fields, then goes where the answer says, or reloads. */
async function send(form, fields) {
  const body = Object.fromEntries(fields);
  for (const name of form.dataset.lists?.split(" ") ?? []) body[name] = fields.getAll(name);
  const answer = await request(...form.dataset.api.split(" "), body);
  // A reload would drop the files that are still to be sent, and such a page keeps itself fresh.
  const sending = find("#live [data-upload][aria-busy=true]");
  if (sending && !answer.go) return form.closest("dialog")?.close();
  if (answer.go) location.assign(answer.go);
  else location.reload();
  await pause(LEAVING_MS); // the form stays busy, so that a second click cannot send it again
}

/** <form data-download="/url"> asks for a file to be made, and saves it. */
async function download(form, fields) {
  const body = { ...Object.fromEntries(fields), parts: fields.getAll("parts") };
  const file = await request("POST", form.dataset.download, body);
  saveFile(file.name, file.content);
}

/** <form data-send="/url"> sends its one file and its fields, then goes where the answer says. */
async function sendFile(form, fields) {
  const file = fields.get("file");
  fields.delete("file");
  const query = new URLSearchParams({ ...Object.fromEntries(fields), name: file.name });
  location.assign((await request("POST", `${form.dataset.send}?${query}`, file)).go);
}

addEventListener("submit", async (event) => {
  const form = event.target;
  const acts = { api: send, download, send: sendFile };
  const act = Object.entries(acts).find(([name]) => name in form.dataset)?.[1];
  if (!act) return;
  event.preventDefault();
  if (form.ariaBusy === "true") return;
  form.ariaBusy = "true";
  await reporting(act, form)(form, new FormData(form));
  form.ariaBusy = "false";
});

for (const control of findAll("[data-submits]")) {
  control.addEventListener("change", () => control.form.submit());
}

if (location.hash === "#print") {
  history.replaceState(null, "", location.search);
  addEventListener("load", () => print());
}

// A page kept by the Back button could show a child who has since been deleted.
addEventListener("pageshow", (event) => event.persisted && location.reload());

// Strokes that a closed recorder could not deliver are sent from any page.
let troubled = false;
new Outbox((state, message) => {
  if (state === "trouble" || troubled) complain({ message });
  troubled = state === "trouble";
}).open();
