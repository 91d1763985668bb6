// What every page shares: its wording, its data and its calls to the server.

export const find = (selector, root = document) => root.querySelector(selector);
export const findAll = (selector, root = document) => [...root.querySelectorAll(selector)];

export const { wording, plurals, ...data } = JSON.parse(find("#page-data").textContent);

const language = document.documentElement.lang;

/** Write a number with the language's own decimal sign. `options` are Intl.NumberFormat's. */
export const number = (value, options) =>
  value.toLocaleString(language, { useGrouping: false, ...options });
export const percent = (share) => number(share, { style: "percent" });

/** Compare two names, to sort them: Élodie goes with the Es, and 2B before 10A. */
export const alphabetical = new Intl.Collator(language, { numeric: true }).compare;

/** Drop capitals and accents, for a search. */
export const plainLetters = (words) => words.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

/** Fill in an entry of the catalogue's [browser] section. */
export function text(name, values = {}) {
  const entry = wording[name];
  const { count } = values;
  const form = plurals[count < 100 ? count : 100 + (count % 100)] ?? entry.length - 1;
  return (typeof entry === "string" ? entry : entry[form]).replace(/\{(\w+)\}/g, (_, key) =>
    typeof values[key] === "number" ? number(values[key]) : values[key],
  );
}

/** Make an element. Strings among the children stay text. */
export function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

export function svgElement(tag, attributes) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  return made;
}

export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/**
 * Call the server. A failure is an Error to show as it is, with `status` 0 if nothing answered, or
 * nothing within `timeout` ms.
 */
export async function request(method, url, body, { timeout, ...options } = {}) {
  const patience = new AbortController();
  const timer = timeout && setTimeout(() => patience.abort(), timeout);
  const json = body !== undefined && !(body instanceof Blob);
  let response;
  let answer;
  try {
    response = await fetch(url, {
      method,
      body: json ? JSON.stringify(body) : body,
      headers: json ? { "Content-Type": "application/json" } : {},
      signal: patience.signal,
      ...options,
    });
    const name = response.headers.get("Content-Disposition")?.match(/filename="(.*)"/)[1];
    answer = name ? { name, content: await response.blob() } : await response.json();
  } catch {
    throw Object.assign(new Error(text("unreachable")), { status: 0 });
  } finally {
    clearTimeout(timer);
  }
  if (!response.ok) throw Object.assign(new Error(answer.error), { status: response.status });
  return answer;
}

/** Have the browser save a Blob under this name. */
export function saveFile(name, content) {
  const href = URL.createObjectURL(content);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

/** Show a failure in the form or dialog that caused it, or else at the foot of the window. */
export function complain(error, near) {
  const place = (near && find(".problem", near)) ?? find("#problem");
  place.textContent = error?.message ?? "";
}

/** Wrap a handler so that its failure is shown, and its success clears the last one. */
export function reporting(handler, near) {
  return async (...values) => {
    complain(null, near);
    try {
      return await handler(...values);
    } catch (error) {
      complain(error, near);
    }
  };
}

/** Open a dialog, and give its form's fields once submitted, or null if it is dismissed. */
export function ask(dialog) {
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    const answer = () => Object.fromEntries(new FormData(find("form", dialog)));
    dialog.addEventListener("close", () => resolve(dialog.returnValue ? answer() : null), {
      once: true,
    });
  });
}

/** Fetch the present version of a part of this page. */
export async function fetchPart(selector) {
  const response = await fetch(location.href).catch(() => null);
  if (!response?.ok) throw new Error(text("unreachable"));
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
  return find(selector, fresh);
}
