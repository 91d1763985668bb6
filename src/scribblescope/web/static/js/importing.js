// Bulk import: send what was dropped, show what goes where, then import it.

import { Preview } from "./choices.js";
import { fetchPart, find, reporting, request, text } from "./page.js";

const FOLLOW_MS = 500;
const AT_ONCE = 4;

const form = find("#import");
const place = find("#import-preview");
const preview = new Preview(form, place);
const [meter, stop, submit] = ["progress", "#stop", "[type=submit]"].map((s) => find(s, form));
const sent = new Set();
let url;
let queue = Promise.resolve();
let importing = false;

/** One thing at a time, so that no preview is made of half a folder. */
function inTurn(work) {
  queue = queue.then(
    reporting(async () => {
      find("#import-actions").hidden = meter.hidden = false;
      submit.disabled = true;
      meter.removeAttribute("value");
      try {
        url ??= (await request("POST", "/api/dropped")).url;
        await work();
      } finally {
        meter.hidden = true;
      }
    }, form),
  );
}

async function following(work) {
  const follow = () =>
    request("GET", url).then(({ share }) => Object.assign(meter, { value: share }));
  const timer = setInterval(() => follow().catch(() => {}), FOLLOW_MS);
  stop.hidden = false;
  try {
    return await work;
  } finally {
    clearInterval(timer);
    stop.hidden = true;
  }
}

const show = () => sent.size && following(preview.show(`${url}/preview`));

/** Yield each file at or below a dropped entry, after its path. */
async function* walk(entry) {
  if (entry.name.startsWith(".")) return;
  if (entry.isFile) {
    yield [entry.fullPath, await new Promise((...ends) => entry.file(...ends))];
    return;
  }
  const reader = entry.createReader();
  const next = () => new Promise((...ends) => reader.readEntries(...ends)); // a hundred at a time
  for (let some = await next(); some.length; some = await next())
    for (const child of some) yield* walk(child);
}

async function sendFiles(files) {
  const waiting = files.values();
  let done = 0;
  const send = async () => {
    for (const [name, file] of waiting) {
      await request("PUT", `${url}/files?${new URLSearchParams({ name })}`, file);
      sent.add(name);
      meter.value = ++done / files.length;
    }
  };
  await Promise.all(Array.from({ length: AT_ONCE }, send));
  find("#files small").textContent = text("import_files", { count: sent.size });
  await show();
}

async function sendTable(file) {
  await request("PUT", `${url}/table?${new URLSearchParams({ name: file.name })}`, file);
  find("#table small").textContent = file.name;
  for (const prefix of ["role:", "encoding", "headed", "order", "correct"]) preview.forget(prefix);
  await show();
}

form.addEventListener("change", ({ target }) => {
  if (target.type !== "file") {
    preview.note(target);
    if (url) inTurn(show);
    return;
  }
  const files = [...target.files];
  target.value = "";
  if (!files.length) return;
  if (target.closest("#table")) inTurn(() => sendTable(files[0]));
  else inTurn(() => sendFiles(files.map((file) => [file.webkitRelativePath || file.name, file])));
});

addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  if (event.target.closest("#table")) return; // its own input takes it
  event.preventDefault();
  const entries = [...event.dataTransfer.items].map((item) => item.webkitGetAsEntry());
  if (importing || find("#intake").hidden || !entries.some(Boolean)) return;
  inTurn(async () => {
    const files = [];
    for (const entry of entries.filter(Boolean))
      for await (const file of walk(entry)) files.push(file);
    await sendFiles(files);
  });
});

// Enter in a text field asks for a new preview, and never for the import.
form.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.target.type !== "text") return;
  event.preventDefault();
  event.target.blur();
});

form.addEventListener("submit", (event) => {
  event.preventDefault();
  if (importing) return;
  importing = true;
  inTurn(async () => {
    try {
      const answer = await following(request("POST", `${url}/import?${preview.query()}`));
      place.innerHTML = answer.report;
      find("#intake").hidden = submit.hidden = true;
    } finally {
      importing = submit.disabled = false;
      find("#imports").replaceWith(await fetchPart("#imports"));
    }
  });
});

stop.addEventListener(
  "click",
  reporting(() => request("POST", `${url}/stop`), form),
);
addEventListener("beforeunload", (event) => importing && event.preventDefault());
addEventListener("pagehide", () => url && fetch(url, { method: "DELETE", keepalive: true }));
