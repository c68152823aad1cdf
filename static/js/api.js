/** The pages read and write through the same REST API as any other client. */

const SECONDS = 30;
export const UNREACHABLE = "The server cannot be reached.";

/** Its status is 0 if no answer came. */
export class Refusal extends Error {
  constructor(status, { detail = UNREACHABLE, conflicts = [] } = {}) {
    super(detail);
    Object.assign(this, { status, conflicts });
  }
}

export function newChangeId() {
  return crypto.getRandomValues(new Uint32Array(4)).join("-");
}

export async function request(method, path, body) {
  const headers = {
    "Content-Type": "application/json",
    "X-CSRFToken": document.cookie.match(/pdep_csrf=(\w+)/)?.[1],
  };
  if (document.body.dataset.user) headers["X-On-Behalf-Of"] = document.body.dataset.user;
  let response, answer;
  try {
    const signal = AbortSignal.timeout(SECONDS * 1000);
    response = await fetch(`/api/v1/${path}`, { method, headers, signal, body: JSON.stringify(body) });
    answer = response.status === 204 ? {} : await response.json();
  } catch {
    throw new Refusal(0);
  }
  if (!response.ok) throw new Refusal(response.status, answer);
  return answer;
}

export function get(path, query = {}) {
  return request("GET", `${path}?${new URLSearchParams({ inventory: document.body.dataset.inventory, ...query })}`);
}
