/** The pattern box: completion, selectors checked as they are typed, and saving through the outbox. */

import { get, request } from "./api.js";
import { completing } from "./complete.js";
import { count, debounced, element, pageData } from "./dom.js";
import { goOn } from "./forms.js";
import { outbox } from "./outbox.js";
import { toast } from "./toast.js";

const FREE_TEXT = ["definition", "comment"];
const POSITIONS = "syntactic_positions";

const form = document.getElementById("box");
const { sense, name, preposition } = form.dataset;
const path = `senses/${sense}/`;
const controls = [...form.querySelectorAll("textarea, input")];
// As the form shows it, and as the server has it: an imported value may differ in its spaces and commas.
let saved = contents();
const stored = pageData("stored");
let trainAfter = null;

function contents() {
  const values = Object.fromEntries(controls.map((field) => [field.name, field.type === "checkbox" ? field.checked : field.value]));
  return { ...values, [POSITIONS]: new FormData(form).getAll(POSITIONS).join(" ") };
}

const nested = ({ definition, ...box }) => ({ pattern_box: box, definition });
const fieldsOf = ({ body: { pattern_box, definition } }) => ({ ...pattern_box, ...(definition !== undefined && { definition }) });

const unsent = () => outbox.entries.filter((entry) => entry.path === path);

/** The fields that differ from what is saved or on its way. */
function edited() {
  const known = Object.assign({ ...saved }, ...unsent().map(fieldsOf));
  return Object.fromEntries(Object.entries(contents()).filter(([field, value]) => value !== known[field]));
}

const dirty = () => Object.keys(edited()).length > 0;

function train() {
  const started = request("POST", "models/", { inventory: document.body.dataset.inventory, preposition });
  started.then(({ id }) => location.assign(`/jobs/${id}/`), (error) => toast(error.message, {}, "error"));
}

function save(thenTrain) {
  if (!dirty()) return thenTrain ? train() : toast("There is nothing new to save.");
  const fields = edited();
  const read = Object.assign({ ...stored }, ...unsent().map(fieldsOf));
  const was = Object.fromEntries(Object.keys(fields).map((field) => [field, read[field]]));
  const body = { ...nested(fields), was: nested(was) };
  const about = Object.keys(fields).map((field) => path + field);
  const entry = outbox.add({ method: "PATCH", path, body, about, title: `the pattern box of ${name}` });
  if (thenTrain) trainAfter = entry;
}

function checkAsTyped(field) {
  const verdict = element("p", { role: "status" });
  const share = (part, whole) => `${Math.round((100 * part) / whole)}%`;
  async function check() {
    const selector = field.value;
    const found = await get(`${path}selector-check/`, { selector }).catch(() => null);
    if (!found || selector !== field.value) return;
    const { faults, matched, instances, others_matched, others, unparsed } = found;
    const figures = [
      instances && `Matches ${share(matched, instances)} of its ${count(instances, "instance")}.`,
      others && `Of the other senses' instances: ${share(others_matched, others)}.`,
      unparsed && `${count(unparsed, "sentence")} still to be parsed.`,
    ];
    verdict.className = faults.length ? "fault" : "hint";
    verdict.textContent = (faults.length ? faults : figures.filter(Boolean)).join(" ");
    if (unparsed) setTimeout(check, 2000);
  }
  field.parentElement.append(verdict);
  field.addEventListener("input", debounced(check, 250));
  if (field.value) check();
}

function restore(fields) {
  for (const field of controls.filter((control) => control.name in fields)) {
    const value = fields[field.name];
    if (field.type !== "checkbox") field.value = value;
    else field.checked = field.name === POSITIONS ? value.split(" ").includes(field.value) : value;
  }
}

unsent().map(fieldsOf).forEach(restore);
for (const field of form.querySelectorAll("textarea")) {
  if (field.name.endsWith("_selectors")) {
    completing(field, (text) => get("completions/", { preposition, text }));
    checkAsTyped(field);
  } else if (!FREE_TEXT.includes(field.name)) {
    completing(field, (text) => get("box-values/", { field: field.name, text }));
  }
}
form.addEventListener("submit", (event) => {
  event.preventDefault();
  save(event.submitter?.name === "train");
});
form.addEventListener("keydown", (event) => {
  const plainEnter = event.key === "Enter" && event.target.name !== "comment" && event.target.type !== "submit";
  if (plainEnter || (event.key === "s" && (event.ctrlKey || event.metaKey))) {
    event.preventDefault();
    save(false);
  }
});
form.addEventListener("input", () => (document.getElementById("box-state").textContent = dirty() ? "Not saved yet." : ""));
document.querySelector("aside").addEventListener("click", (event) => {
  if (!(event.target.closest("button") && dirty())) return;
  event.preventDefault();
  event.stopPropagation();
  toast("Save the box first.");
});
addEventListener("beforeunload", (event) => dirty() && event.preventDefault());

outbox.addEventListener("saved", ({ detail: { entry } }) => {
  if (entry.path !== path) return;
  saved = { ...saved, ...fieldsOf(entry) };
  Object.assign(stored, fieldsOf(entry));
  if (entry.contested) saved = contents(); // what was given up is no unsaved work
  if (entry === trainAfter) train();
  else if (!dirty() && !unsent().length) goOn({ summary: `Saved ${name}` });
});
outbox.addEventListener("dropped", ({ detail: { entry } }) => {
  if (entry.path !== path) return;
  saved = contents();
  setTimeout(() => unsent().length || location.reload());
});
