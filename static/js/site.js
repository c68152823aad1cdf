/** Small behaviours that any page can ask for with a data attribute. */

import { toastError } from "./toast.js";

function remember(name, value) {
  document.cookie = `${name}=${encodeURIComponent(value)}; path=/; max-age=31536000; samesite=lax`;
}

function showLocalTimes() {
  const format = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "short" });
  for (const time of document.querySelectorAll("time")) time.textContent = format.format(new Date(time.dateTime));
}

function switchTheme() {
  const root = document.documentElement;
  const now = root.dataset.theme || (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light");
  root.dataset.theme = now === "dark" ? "light" : "dark";
  remember("pdep_theme", root.dataset.theme);
}

/** Typing hides the table's other rows, and Enter opens the best one. */
function filterTable(input) {
  const rows = [...document.querySelectorAll(`${input.dataset.filters} tbody tr`)];
  const name = (row) => row.cells[0].textContent.toLowerCase();
  const typed = () => input.value.trim().toLowerCase();
  input.addEventListener("input", () => {
    for (const row of rows) row.hidden = !name(row).includes(typed());
  });
  input.addEventListener("keydown", ({ key }) => {
    const best = rows.find((row) => name(row) === typed()) ?? rows.find((row) => !row.hidden);
    if (key === "Enter") best?.querySelector("a").click();
  });
}

function guardUnsavedWork(form) {
  const contents = () => new URLSearchParams(new FormData(form)).toString();
  let saved = form.dataset.guard === "unsaved" ? null : contents();
  form.addEventListener("submit", () => (saved = contents()));
  addEventListener("beforeunload", (event) => contents() !== saved && event.preventDefault());
}

function limitUpload(input) {
  const limit = Number(input.dataset.maxBytes);
  const size = [...input.files].reduce((sum, file) => sum + file.size, 0);
  input.setCustomValidity(size > limit ? `Choose at most ${limit >> 20} MiB at a time.` : "");
}

if (document.body.dataset.inventory) remember("pdep_inventory", document.body.dataset.inventory);
showLocalTimes();
document.querySelectorAll("[data-filters]").forEach(filterTable);
document.querySelectorAll("[data-guard]").forEach(guardUnsavedWork);
document.addEventListener("htmx:afterSwap", showLocalTimes);
document.addEventListener("htmx:sendError", () => toastError("The server cannot be reached."));
document.addEventListener("htmx:responseError", ({ detail }) => toastError(`The server answered ${detail.xhr.status}.`));
document.addEventListener("change", ({ target }) => {
  target.closest("[data-submit-on-change]")?.requestSubmit();
  if (target.dataset.maxBytes) limitUpload(target);
});
document.addEventListener("click", ({ target }) => {
  if (target.closest("[data-switch-theme]")) switchTheme();
  for (const menu of document.querySelectorAll(".menu[open]")) menu.open = menu.contains(target);
});
