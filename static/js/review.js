/** The review queue: accepting, correcting and skipping predictions. */

import { change, post } from "./api.js";
import { count, pageData } from "./dom.js";
import { Listing } from "./listing.js";
import { pick } from "./picker.js";
import { toast, toastError } from "./toast.js";

async function reload() {
  await htmx.ajax("GET", location.href, { target: "#queue", select: "#queue", swap: "outerHTML" });
  openQueue();
}

function openQueue() {
  const data = pageData("listing");
  if (!data) return;
  const root = document.getElementById("queue");
  const predictions = new Map(data.ids.map((id, index) => [id, data.predictions[index]]));
  const bulk = [...root.querySelectorAll("[data-bulk]")].map((button) => [button, button.textContent]);
  const listing = new Listing(root, data.ids, {
    onSelect(size) {
      root.querySelector("[data-waiting]").textContent = `${listing.ids.length.toLocaleString("en")} waiting`;
      for (const [button, verb] of bulk) {
        button.disabled = !size;
        button.textContent = size ? verb.replace(/…?$/, ` ${size.toLocaleString("en")}$&`) : verb;
      }
    },
  });

  function settle(ids) {
    const next = listing.row(ids.at(-1))?.nextElementSibling;
    listing.remove(ids);
    next?.querySelector("[data-action=accept]").focus({ preventScroll: true });
    if (!listing.ids.length) reload();
  }

  const after = (ids) => (made, undone) => (undone || !root.isConnected ? reload() : settle(ids));
  const tag = (ids, chosen) => change("tags/", { instances: ids, versions: ids.map(() => 0), ...chosen }, after(ids));
  const actions = {
    accept: (ids) => change("predictions/accept/", { predictions: ids.map((id) => predictions.get(id)) }, after(ids)),
    choose: (ids, label) => tag(ids, { senses: [label] }),
    async correct(ids) {
      const chosen = await pick(`Tag ${count(ids.length, "instance")}`, { removable: false });
      if (chosen) tag(ids, chosen);
    },
    async skip(instances) {
      const skipped = !root.dataset.skipped;
      const failed = (error) => toastError(error.message);
      const undo = () => post("skips/", { instances, skipped: !skipped }).then(reload, failed);
      await post("skips/", { instances, skipped }).then(() => {
        settle(instances);
        toast(`${skipped ? "Skipped" : "Brought back"} ${count(instances.length, "instance")}.`, { Undo: undo });
      }, failed);
    },
  };

  root.addEventListener("click", ({ target }) => {
    const button = target.closest("button");
    if (button?.dataset.bulk) actions[button.dataset.bulk]([...listing.selected]);
    else if (button?.dataset.action) actions[button.dataset.action]([Number(button.closest("tr").dataset.id)], button.value);
  });
}

openQueue();
