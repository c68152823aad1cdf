/** Says whether work is saved, and shows what needs a decision: refused writes, and clashes with others. */

import { get, request } from "./api.js";
import { button, count, element } from "./dom.js";
import { outbox } from "./outbox.js";

const NOTICE_SECONDS = 5;
const SHOWN_CONFLICTS = 8;
const PER_INSTANCE = ["instances", "versions", "suggested"];

const panel = document.getElementById("attention");
const status = document.getElementById("saving");
let notices = [];
let shown = "";

const say = (value) => (typeof value === "boolean" ? (value ? "ticked" : "not ticked") : value || "(nothing)");

/** Send it again, now based on what they wrote. */
function insist(entry) {
  const { was, ...body } = entry.body;
  for (const { instance, version } of entry.refusal.conflicts) {
    if (body.versions) body.versions = body.versions.with(body.instances.indexOf(instance), version);
    else if (version) body.version = version;
  }
  outbox.update(entry, { body, refusal: null });
}

/** Of a bulk tag, the instances that no one else touched are still saved. */
function yieldTo(entry) {
  const theirs = new Set(entry.refusal.conflicts.map(({ instance }) => instance));
  const keep = entry.body.versions ? entry.body.instances.map((id) => !theirs.has(id)) : [];
  if (!keep.includes(true)) return outbox.drop(entry);
  for (const name of PER_INSTANCE) entry.body[name] &&= entry.body[name].filter((_, index) => keep[index]);
  for (const id of theirs) delete entry.paint.tags[id];
  outbox.update(entry, { refusal: null });
}

function refused(entry) {
  const { message, conflicts } = entry.refusal;
  const both = conflicts.slice(0, SHOWN_CONFLICTS).map(({ field, theirs, yours }) => {
    const what = field ? `${field.replaceAll("_", " ")}: ` : "";
    return element("li", {}, what, "theirs ", element("b", {}, say(theirs)), ", yours ", element("b", {}, say(yours)));
  });
  const choices = conflicts.length
    ? [button("Keep theirs", () => yieldTo(entry)), button("Use mine", () => insist(entry))]
    : [button("Discard", () => outbox.drop(entry)), button("Try again", () => outbox.update(entry, { refusal: null }))];
  const text = element("div", {}, element("b", {}, `Not saved: ${entry.title}. `), message, element("ul", {}, ...both));
  return element("div", { className: "notice error", role: "alert" }, text, ...choices);
}

function held(waiting) {
  const expired = outbox.trouble.status === 401;
  const text = `${count(waiting, "change")} not saved yet. ${outbox.trouble.message} Your work is kept in this browser, and is sent again by itself.`;
  const link = element("a", { className: "button", href: "/sign-in/", target: "_blank" }, "Sign in");
  return element("div", { className: "notice error", role: "alert" }, element("div", {}, text), ...(expired ? [link] : []));
}

function noticed({ id, text }) {
  const dismiss = button("Dismiss", () => request("DELETE", `notices/${id}/`).finally(fetchNotices));
  return element("div", { className: "notice", role: "status" }, element("div", {}, text), dismiss);
}

function show() {
  const failed = outbox.entries.filter(({ refusal }) => refusal);
  const waiting = outbox.entries.length - failed.length;
  const stuck = waiting > 0 && outbox.trouble !== null;
  status.className = stuck || failed.length ? "fault" : "hint";
  if (stuck || failed.length) status.textContent = `${outbox.entries.length} not saved`;
  else if (outbox.generation || waiting) status.textContent = waiting ? "Saving…" : "All saved";

  // Drawn again only when it differs, so that a button is never replaced under the pointer.
  const contents = JSON.stringify([failed.map(({ id, refusal }) => [id, refusal]), stuck && [waiting, outbox.trouble.status], notices]);
  if (contents === shown) return;
  shown = contents;
  panel.replaceChildren(...(stuck ? [held(waiting)] : []), ...failed.map(refused), ...notices.map(noticed));
  panel.hidden = !panel.children.length;
}

async function fetchNotices() {
  if (!document.hidden) notices = await get("notices/").then(({ results }) => results, () => notices);
  show();
}

if (document.body.dataset.user) {
  outbox.addEventListener("change", show);
  setInterval(fetchNotices, NOTICE_SECONDS * 1000);
  show();
  fetchNotices();
}
