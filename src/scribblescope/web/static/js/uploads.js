// Sends the files that are dropped on or chosen in a <form data-upload="/url">, one at a time.

import { data, element, find, findAll, request, text } from "./page.js";

async function upload(form, files) {
  const fields = Object.fromEntries(new FormData(form));
  const lines = files.map((file) => element("li", "", `${file.name}: ${text("upload_waiting")}`));
  find(".uploads", form).append(...lines);
  let toRead = false;
  for (const [index, file] of files.entries()) {
    const line = lines[index];
    line.textContent = `${file.name}: ${text("upload_sending")}`;
    try {
      if (file.size > data.uploadLimit)
        throw new Error(text("upload_too_large", { megabytes: data.uploadLimit / 1e6 }));
      const query = new URLSearchParams({ ...fields, name: file.name });
      const { message, attention } = await request("POST", `${form.dataset.upload}?${query}`, file);
      Object.assign(line, { className: "done", textContent: `${file.name}: ${message}` });
      toRead ||= attention;
    } catch (error) {
      Object.assign(line, { className: "failed", textContent: `${file.name}: ${error.message}` });
      toRead = true;
    }
    form.dispatchEvent(new Event("uploaded"));
  }
  return !toRead;
}

for (const form of findAll("[data-upload]")) {
  const input = find("[type=file]", form);
  const zone = input.closest("label");
  let queue = Promise.resolve();
  let unfinished = 0;
  const accept = (files) => {
    if (!form.reportValidity()) return;
    const sorted = [...files].sort((a, b) =>
      a.name.localeCompare(b.name, undefined, { numeric: true }),
    );
    unfinished += 1;
    form.ariaBusy = "true";
    queue = queue.then(async () => {
      const nothingToRead = await upload(form, sorted);
      unfinished -= 1;
      form.ariaBusy = String(unfinished > 0);
      if (form.dataset.then && nothingToRead && !unfinished) location.assign(form.dataset.then);
    });
  };
  input.addEventListener("change", () => {
    accept(input.files);
    input.value = "";
  });
  form.addEventListener("submit", (event) => event.preventDefault());
  addEventListener("beforeunload", (event) => unfinished && event.preventDefault());
  zone.addEventListener("dragenter", () => zone.classList.add("over"));
  zone.addEventListener("dragleave", () => zone.classList.remove("over"));
  zone.addEventListener("drop", (event) => {
    event.preventDefault();
    zone.classList.remove("over");
    accept(event.dataTransfer.files);
  });
}

// A file dropped beside the zone would otherwise replace the page.
for (const type of ["dragover", "drop"]) addEventListener(type, (event) => event.preventDefault());
