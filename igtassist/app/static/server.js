// Talking to igtassist.

export const NOT_ANSWERING = "igtassist is not answering. What was shown as saved is kept. Start igtassist again to go on.";

export async function post(name, request = {}) {
  const response = await fetch(`api/${name}`, { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(request) });
  if (!response.ok) throw new Error(response.statusText);
  return response.json();
}

// Actions are handled strictly in turn, so a quick typist's decisions land on the right words.
export const turns = { waiting: 0, failed: console.error };
let queue = Promise.resolve();

export function inTurn(action) {
  turns.waiting += 1;
  document.body.dataset.busy = "yes";
  queue = queue
    .then(action)
    .catch((error) => turns.failed(error))
    .finally(() => {
      turns.waiting -= 1;
      if (!turns.waiting) delete document.body.dataset.busy;
    });
}

let polling = false;
export function whenIdle(action) {
  if (turns.waiting || polling) return;
  polling = true;
  queue = queue
    .then(action)
    .catch((error) => turns.failed(error))
    .finally(() => (polling = false));
}
