/** What the keys and buttons of a tagging screen do. Each command takes the open bench. */

import { count } from "./dom.js";
import { showKeys } from "./keys.js";
import { askForNote, confirm, pick } from "./dialogs.js";
import { shortcuts } from "./shortcuts.js";
import { exploitations, nameOf, tagOf, versionOf } from "./tags.js";
import { toast } from "./toast.js";
import * as writes from "./writes.js";

const SCREEN = 15;

/** How many tags giving each instance its wanted version would set, and how many of those it would replace. */
function effect({ store }, ids, wanted) {
  const old = ids.filter((id) => store.read("tags", id) !== wanted(id)).map((id) => store.read("tags", id));
  const replaced = old.filter(Boolean).length;
  if (!ids.some(wanted)) return `removes ${count(replaced, "tag")}`;
  return `sets ${count(old.length, "tag")}, replacing ${replaced.toLocaleString("en")}`;
}

/** After one line is dealt with, go to the next; after a selection is, let it go. */
function goOn({ listing }) {
  if (listing.selected.size) listing.select(listing.ids, false);
  else {
    const last = listing.cursor === listing.ids.length - 1;
    listing.moveTo(listing.cursor + 1);
    listing.finished = last;
  }
}

/** An action on anything but the line under the cursor says first what it will do. */
function carryOut(bench, title, ids, wanted, write) {
  const go = () => {
    write();
    goOn(bench);
  };
  if (ids.length > 1 || ids[0] !== bench.listing.current) confirm(title, `This ${effect(bench, ids, wanted)}.`, go);
  else go();
}

function setTag(bench, version, ids = bench.listing.chosen) {
  const title = `${version ? `Tag as ${nameOf(version)}` : "Untag"}: ${count(ids.length, "instance")}`;
  carryOut(bench, title, ids, () => version, () => writes.tag(bench.store, ids, version));
}

/** Change a line's tag, and stay there. */
function amend({ store, listing }, change, id = listing.current) {
  const tag = tagOf(store.read("tags", id));
  writes.tag(store, [id], versionOf({ ...tag, ...change(tag) }));
}

function notInRound({ store }) {
  if (store.data.judging) toast("Notes and flags wait until the round is closed. The mark unk says that you are in doubt.");
  return !store.data.judging;
}

function alternative(bench, id) {
  amend(bench, ({ senses }) => ({ mark: "", senses: senses.includes(id) ? senses.filter((other) => other !== id) : [...senses, id] }));
}

export const reading = {
  down: ({ listing }) => listing.moveTo(listing.cursor + 1),
  up: ({ listing }) => listing.moveTo(listing.cursor - 1),
  pageDown: ({ listing }) => listing.moveTo(listing.cursor + SCREEN),
  pageUp: ({ listing }) => listing.moveTo(listing.cursor - SCREEN),
  first: ({ listing }) => listing.moveTo(0),
  last: ({ listing }) => listing.moveTo(Infinity),
  inspect: ({ inspector }) => inspector.toggle(),
  suggestions: () => document.querySelector("[data-preference=suggestions]")?.click(),
  focus: (bench) => bench.focus(),
  help: showKeys,
};

export const writing = {
  toggle: ({ listing }) => listing.select([listing.current], !listing.selected.has(listing.current)),
  extendDown: ({ listing }) => listing.moveTo(listing.cursor + 1, { selecting: true }),
  extendUp: ({ listing }) => listing.moveTo(listing.cursor - 1, { selecting: true }),
  selectAll: ({ listing }) => listing.select(listing.ids),
  deselect: ({ listing }) => listing.select(listing.ids, false),
  reassign: (bench) => (bench.keys = shortcuts(bench.store.data.preposition, { afresh: true })),

  digit(bench, digit, asAlternative) {
    const id = bench.keys[digit];
    if (id && asAlternative) alternative(bench, id);
    else if (bench.listing.finished && !bench.listing.selected.size) toast("That was the last line. Move to a line to tag it again.");
    else if (id) setTag(bench, versionOf({ senses: [id] }));
  },
  pick(bench, ids = bench.listing.chosen) {
    const effectOf = (version) => (ids.length > 1 ? effect(bench, ids, () => version) : "");
    pick(`Tag ${count(ids.length, "instance")}`, effectOf, (version, asAlternative) => {
      const [id] = tagOf(version).senses;
      if (asAlternative && id && ids.length === 1) return alternative(bench, id);
      writes.tag(bench.store, ids, version);
      goOn(bench);
    });
  },
  choose: setTag,
  untag: (bench) => setTag(bench, ""),
  accept(bench, chosen = bench.listing.chosen) {
    const { disputed, judgements } = bench.store.data;
    if (disputed && chosen.length === 1) return setTag(bench, Object.values(judgements[chosen[0]])[0], chosen);
    const ids = chosen.filter((id) => bench.suggestion(id) && !bench.store.read("tags", id));
    const write = () => writes.accept(bench.store, ids);
    if (ids.length) carryOut(bench, `Accept ${count(ids.length, "suggestion")}`, ids, (id) => bench.suggestion(id)[0], write);
  },
  runnerUp(bench) {
    const version = bench.suggestion(bench.listing.current)?.[1];
    if (version) setTag(bench, version, [bench.listing.current]);
  },
  skip(bench, ids = bench.listing.chosen) {
    if (!bench.store.data.judging) writes.skip(bench.store, ids, !bench.store.data.skipped);
    goOn(bench);
  },
  exploit(bench) {
    const { store, listing } = bench;
    const kinds = ["", ...Object.keys(exploitations)];
    // Tagging has moved the cursor on, so on an untagged line it means the one above.
    const id = store.read("tags", listing.current) ? listing.current : listing.ids[Math.max(listing.cursor - 1, 0)];
    amend(bench, ({ exploitation }) => ({ exploitation: kinds[(kinds.indexOf(exploitation) + 1) % kinds.length] }), id);
  },
  flag(bench) {
    const { store, listing } = bench;
    if (notInRound(bench)) writes.note(store, listing.current, { discuss: !store.read("notes", listing.current).discuss });
  },
  note(bench) {
    const [id, old] = [bench.listing.current, bench.store.read("notes", bench.listing.current).text];
    if (notInRound(bench)) askForNote(old, (text) => text !== old && writes.note(bench.store, id, { text }, old));
  },
  undo: (bench) => bench.show(writes.reverse(bench.store, "undo")),
  redo: (bench) => bench.show(writes.reverse(bench.store, "redo")),

  split({ store, listing: { chosen } }) {
    const tags = chosen.map((id) => tagOf(store.read("tags", id)).senses);
    const [common] = tags[0].filter((id) => tags.every((senses) => senses.includes(id)));
    if (!common) return toast("To split a sense, select instances that are all tagged with it.");
    const dialog = document.getElementById("split");
    dialog.querySelector("h2").textContent = `Split ${count(chosen.length, "instance")} off ${nameOf(String(common))}`;
    dialog.querySelector("form").dataset.api = `senses/${common}/split/`;
    dialog.querySelector("[name=instances]").value = JSON.stringify(chosen);
    dialog.showModal();
  },
};
