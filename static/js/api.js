/** The pages write through the same REST API as any other client. */

import { toast, toastError } from "./toast.js";

export class Refusal extends Error {
  constructor(status, body) {
    super(body.detail);
    this.status = status;
    this.conflicts = body.conflicts ?? [];
  }
}

export async function post(path, body) {
  const token = document.cookie.match(/pdep_csrf=(\w+)/)?.[1];
  const response = await fetch(`/api/v1/${path}`, {
    method: "POST",
    headers: { "Content-Type": "application/json", "X-CSRFToken": token },
    body: JSON.stringify({ inventory: document.body.dataset.inventory, ...body }),
  });
  if (!response.ok) throw new Refusal(response.status, await response.json());
  return response.status === 204 ? null : response.json();
}

function explain(error) {
  if (!(error instanceof Refusal)) return "The server cannot be reached, so this is not saved.";
  const clashes = error.conflicts.filter((clash) => clash.instance).slice(0, 5);
  const both = clashes.map(({ theirs, yours }) => `Theirs: ${theirs || "no tag"}. Yours: ${yours || "no tag"}.`);
  return [error.message, ...both].join("\n");
}

/**
 * Make a change, and offer to undo it. `show` is called with the change, and again with its undoing.
 * A second try has the same id, so it applies once.
 */
export async function change(path, body, show, offer = "Undo") {
  const request = { change_id: crypto.getRandomValues(new Uint32Array(4)).join("-"), ...body };
  try {
    const made = await post(path, request);
    const undo = () => change(`changes/${made.change}/undo/`, {}, show, offer === "Undo" ? "Redo" : "Undo");
    show(made, offer === "Redo");
    toast(`${made.summary}.`, made.size ? { [offer]: undo } : {});
  } catch (error) {
    const retry = { "Try again": () => change(path, request, show, offer) };
    toastError(explain(error), error.status === 409 ? { Reload: () => location.reload() } : retry);
  }
}
