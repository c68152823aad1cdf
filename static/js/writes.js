/** The writes of the tagging screens, as entries of the outbox, with undo and redo. */

import { count } from "./dom.js";
import { outbox } from "./outbox.js";
import { nameOf, tagOf } from "./tags.js";

const REMEMBERED = 50;
const batch = new URLSearchParams(location.search).get("batch");
const name = `pdep:${document.body.dataset.user}:steps:${location.pathname}:${batch}`;

/** Each step has the entry that made it, and the paint that its undoing brings back. They outlast a reload. */
export const steps = JSON.parse(sessionStorage.getItem(name)) ?? { undo: [], redo: [] };

outbox.addEventListener("dropped", ({ detail }) => {
  for (const stack in steps) steps[stack] = steps[stack].filter(({ entry }) => entry.id !== detail.entry.id);
});
addEventListener("pagehide", () => {
  sessionStorage.removeItem(name); // first, in case there is no room for the new ones
  sessionStorage.setItem(name, JSON.stringify({ undo: steps.undo.slice(-REMEMBERED), redo: steps.redo.slice(-REMEMBERED) }));
});

const each = (ids, value) => Object.fromEntries(ids.map((id, index) => [id, value(id, index)]));

function send(store, { kind, values, ...entry }, stack = "undo") {
  const before = kind && { kind, values: each(Object.keys(values), (id) => store.read(kind, id)) };
  const paint = { key: store.key, ...(kind && { [kind]: values }) };
  const step = { before };
  steps[stack].push(step);
  step.entry = outbox.add({ ...entry, paint, about: Object.keys(values ?? {}).map((id) => `${store.key} ${kind} ${id}`) });
}

function write(store, entry) {
  steps.redo = [];
  send(store, entry);
}

const versions = (store, ids) => ids.map((id) => store.read("tags", id));

export function tag(store, ids, version) {
  const instances = ids.filter((id) => store.read("tags", id) !== version);
  if (!instances.length) return;
  const { senses, ...rest } = tagOf(version);
  write(store, {
    path: store.data.judging ? `batches/${store.data.batch}/judgements/` : "tags/",
    body: { instances, versions: versions(store, instances), sense_ids: senses, ...rest },
    title: `${nameOf(version)} on ${count(instances.length, "instance")}`,
    kind: "tags",
    values: each(instances, () => version),
  });
}

export function accept(store, instances) {
  const suggested = instances.map((id) => store.data.suggestions[id][0]);
  write(store, {
    path: "predictions/accept/",
    body: { model: store.data.model, instances, suggested, versions: versions(store, instances) },
    title: `${count(instances.length, "suggestion")} accepted`,
    kind: "tags",
    values: each(instances, (id, index) => suggested[index]),
  });
}

function skipping(instances, skipped) {
  const title = `${count(instances.length, "instance")} ${skipped ? "skipped" : "brought back"}`;
  return { path: "skips/", body: { instances, skipped }, title, kind: "skips", values: each(instances, () => skipped) };
}

export function skip(store, instances, skipped) {
  write(store, skipping(instances, skipped));
}

/** `was` is the text that the person started from. */
export function note(store, id, fields, was) {
  const old = store.read("notes", id);
  const body = { ...fields, was };
  write(store, { path: `instances/${id}/note/`, body, title: "a note", kind: "notes", values: { [id]: { ...old, ...fields } } });
}

export function correct(store, id, corrections, was) {
  write(store, { path: `instances/${id}/corrections/`, body: { corrections, was }, title: "a correction", corrected: id });
}

/** Undo or redo the last step, and give the instances that it was about. */
export function reverse(store, direction) {
  const { entry, before } = steps[direction].pop() ?? {};
  if (!entry) return [];
  const opposite = direction === "undo" ? "redo" : "undo";
  const refused = outbox.entries.find(({ id, refusal }) => id === entry.id && refusal);
  if (refused) outbox.drop(refused);
  else if (before?.kind === "skips") send(store, skipping(entry.body.instances, !entry.body.skipped), opposite);
  else {
    const title = `the ${direction} of ${entry.title}`;
    send(store, { path: "changes/undo/", body: { undoes: entry.id }, title, corrected: entry.corrected, ...before }, opposite);
  }
  return before ? Object.keys(before.values).map(Number) : [entry.corrected];
}
