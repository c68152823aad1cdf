/**
 * A form with `data-api` is sent to that REST resource as JSON. On a refusal it stays as it was typed.
 * Otherwise the page is loaded again, or `data-then` is, with {name} filled in from the answer or the form.
 */

import { newChangeId, request } from "./api.js";
import { element } from "./dom.js";
import { toast } from "./toast.js";

const LAST = "pdep:last-answer";

function valueOf(control) {
  if (control.type === "checkbox" && !control.hasAttribute("value")) return control.checked;
  if (control.type === "number") return control.value ? Number(control.value) : null;
  return "json" in control.dataset ? JSON.parse(control.value) : control.value;
}

/** A name that ends in [] is a list. */
function contents(form, submitter) {
  const body = { inventory: document.body.dataset.inventory };
  for (const control of form.elements) {
    if (!control.name || (control.type === "submit" && control !== submitter)) continue;
    const unchosen = ["checkbox", "radio"].includes(control.type) && control.hasAttribute("value") && !control.checked;
    if (control.name.endsWith("[]")) (body[control.name.slice(0, -2)] ??= []).push(...(unchosen ? [] : [valueOf(control)]));
    else if (!unchosen) body[control.name] = valueOf(control);
  }
  return body;
}

function showFault(form, error) {
  const both = error.conflicts.map(({ theirs }) => `\nTheirs: ${theirs}\nSave again to replace it.`).join("");
  const was = both && (form.elements[`was_${error.conflicts[0].field}`] ?? form.elements.was);
  if (was) was.value = error.conflicts[0].theirs;
  if (!form.closest("dialog, .card")) return toast(error.message, error.status === 409 ? { Reload: () => location.reload() } : {}, "error");
  form.querySelector(".notice")?.remove();
  form.append(element("p", { className: "notice error lines", role: "alert" }, error.message + both));
}

/** Load the page again, or another, and say there what the answer was. */
export function goOn(answer, address) {
  sessionStorage.setItem(LAST, JSON.stringify({ ...answer, tags: null }));
  if (address) location.assign(address);
  else location.reload();
}

async function submit(form, submitter) {
  // The same id until it succeeds, so that pressing twice or trying again applies once.
  const body = { ...contents(form, submitter), change_id: (form.dataset.changeId ??= newChangeId()) };
  if (form.ariaBusy) return;
  form.ariaBusy = true;
  try {
    const answer = await request(form.dataset.method ?? "POST", submitter?.dataset.api ?? form.dataset.api, body);
    const address = form.dataset.then?.replace(/\{(\w+)\}/, (_, name) => answer[name] ?? body[name]);
    goOn({ summary: form.dataset.said, ...answer }, address);
  } catch (error) {
    showFault(form, error);
  }
  form.ariaBusy = null;
}

function sayWhatHappened() {
  const { summary, change, size, link } = JSON.parse(sessionStorage.getItem(LAST)) ?? {};
  sessionStorage.removeItem(LAST);
  const undo = () => request("POST", `changes/${change}/undo/`, {}).then(goOn, (error) => toast(error.message, {}, "error"));
  if (summary) toast(`${summary}.`, size ? { Undo: undo } : {});
  if (link) {
    document.querySelector("#link pre").textContent = link;
    document.getElementById("link").hidden = false;
  }
}

document.addEventListener("submit", (event) => {
  if (!("api" in event.target.dataset)) return;
  event.preventDefault();
  submit(event.target, event.submitter);
});
// Back can bring a form that was sent, with its spent id and its old values.
addEventListener("pageshow", ({ persisted }) => persisted && document.querySelector("form[data-change-id]") && location.reload());
sayWhatHappened();
