/**
 * What the listed instances are tagged with: what the server has said, with the outbox laid over it.
 *
 * An entry of the outbox says in `paint` what it will bring about: { tags, notes, skips }, each by instance.
 */

import { get } from "./api.js";
import { outbox } from "./outbox.js";

const POLL_SECONDS = 2;
const NO_NOTE = { text: "", discuss: false };

export class Store {
  #saved;
  #pending = {};
  #states = new Map();
  #stop = new AbortController();

  /** `onChange` is called with the instances that may look different; `onReshape` if the senses have changed. */
  constructor(data, { onChange, onReshape }) {
    Object.assign(this, { data, onChange, onReshape });
    this.key = [document.body.dataset.inventory, data.judging ? data.batch : ""].join("/");
    this.#saved = {
      tags: Object.fromEntries(data.ids.map((id, index) => [id, data.versions[index]])),
      notes: data.notes,
      skips: data.skipped ? Object.fromEntries(data.ids.map((id) => [id, true])) : {},
    };
    this.#overlay();
    const { signal } = this.#stop;
    outbox.addEventListener("saved", ({ detail }) => this.#confirm(detail), { signal });
    outbox.addEventListener("change", ({ detail }) => this.#follow(detail.entry), { signal });
    const timer = setInterval(() => document.hidden || this.poll(), POLL_SECONDS * 1000);
    signal.onabort = () => clearInterval(timer);
  }

  close() {
    this.#stop.abort();
  }

  read(kind, id) {
    return this.#pending[kind][id] ?? this.#saved[kind][id] ?? { tags: "", notes: NO_NOTE, skips: false }[kind];
  }

  /** "saving", "failed", or "" once it is saved. */
  state(id) {
    return this.#states.get(String(id)) ?? "";
  }

  /** Take in what others have done, and a new fit's suggestions. */
  async poll() {
    if (!document.body.dataset.user) return;
    const { preposition, batch, chosenModel: model, change: since, fit } = this.data;
    const generation = outbox.generation;
    const news = await get("updates/", { preposition, batch, model, since, fit }).catch(() => null);
    // If a write of ours overlapped, the answer may be older than what we know. The next one will do.
    if (!news || generation !== outbox.generation || this.#stop.signal.aborted) return;
    Object.assign(this.data, { change: news.change, fit: news.fit, model: news.model });
    const ours = ({ id, version }) => this.#saved.tags[id] === version;
    if (!news.instances.every(ours)) document.dispatchEvent(new Event("pdep:others-tagged"));
    for (const { id, version, note, discuss } of news.instances) {
      this.#saved.tags[id] = version;
      this.#saved.notes[id] = { text: note, discuss };
    }
    if (news.suggestions) this.data.suggestions = news.suggestions;
    if (news.suggestions || news.instances.length) {
      this.onChange(news.suggestions ? this.data.ids : news.instances.map(({ id }) => id));
    }
    if (news.reshaped) this.onReshape();
  }

  #mine(entry) {
    return entry.paint?.key === this.key;
  }

  #overlay() {
    this.#pending = { tags: {}, notes: {}, skips: {} };
    this.#states.clear();
    for (const entry of outbox.entries.filter((other) => this.#mine(other))) {
      for (const kind in this.#pending) {
        Object.assign(this.#pending[kind], entry.paint[kind]);
        for (const id in entry.paint[kind]) this.#states.set(id, entry.refusal || outbox.trouble ? "failed" : "saving");
      }
    }
  }

  #confirm({ entry, answer }) {
    if (!this.#mine(entry)) return;
    for (const kind in this.#saved) Object.assign(this.#saved[kind], entry.paint[kind]);
    for (const { instance, version } of answer.tags ?? []) this.#saved.tags[instance] = version;
  }

  #follow(entry) {
    const touched = [...this.#states.keys()];
    if (this.#mine(entry) && entry.body.versions) {
      for (const { instance, version } of entry.refusal?.conflicts ?? []) this.#saved.tags[instance] = version;
    }
    this.#overlay();
    this.onChange([...new Set([...touched, ...this.#states.keys()])].map(Number));
  }
}
