// The page's state and keys. Only a window of sentences is drawn, so a large corpus opens as fast as a small one.
import * as draw from "./draw.js";
import * as editor from "./editor.js";

const WINDOW = 40;
const $ = (id) => document.getElementById(id);
const page = { order: [], start: 0, rows: new Map(), spot: null, detail: null, useful: false, version: 0, changed: 0, saved: true };

// Keys are handled strictly in turn, so a quick typist's decisions land on the right words.
let queue = Promise.resolve();
let waiting = 0;
function inTurn(action) {
  waiting += 1;
  document.body.dataset.busy = "yes";
  queue = queue
    .then(action)
    .catch((error) => {
      console.error(error);
      showTrouble(["igtassist is not answering. What was shown as saved is in your files. Start the review again to go on."]);
    })
    .finally(() => {
      waiting -= 1;
      if (!waiting) delete document.body.dataset.busy;
    });
}

async function ask(name, request = {}) {
  const body = JSON.stringify({ ...request, since: page.version, shown: [...page.rows.keys()] });
  const response = await fetch(`api/${name}`, { method: "POST", headers: { "Content-Type": "application/json" }, body });
  if (!response.ok) throw new Error(response.statusText);
  const answer = await response.json();
  for (const row of answer.fresh) {
    // The word under the cursor never changes by itself: the next key is meant for what it shows now.
    if (name === "status" && row.number === page.spot?.[0] && isOpen(row.words[page.spot[1]])) row.words[page.spot[1]] = currentWord();
    page.rows.set(row.number, row);
    sentenceNode(row.number)?.replaceWith(draw.sentence(row));
  }
  markCurrent();
  showStatus(answer.status);
  if (answer.error) say(answer.error, true);
  return answer;
}

function say(text, isError = false) {
  $("message").textContent = text;
  $("message").className = isError ? "error" : "";
}

function showTrouble(messages) {
  $("trouble").hidden = !messages.length;
  $("trouble").textContent = messages.join(" ");
  $("saved").textContent = page.saved ? "✓ Saved" : messages.length ? "Not saved" : "Saving…";
  $("saved").className = page.saved ? "done" : messages.length ? "failed" : "";
}

function showStatus(status) {
  $("progress").max = status.total || 1;
  $("progress").value = status.done;
  $("count").textContent = `${status.done.toLocaleString()} of ${status.total.toLocaleString()} words`;
  if (status.changed > page.changed) say(`↻ ${status.changed} ${status.changed === 1 ? "suggestion has" : "suggestions have"} changed. C goes to the next.`);
  Object.assign(page, { version: status.version, changed: status.changed, saved: status.saved });
  showTrouble(status.trouble);
}

const sentenceNode = (number) => $("text").querySelector(`[data-number="${number}"]`);
const currentWord = () => page.rows.get(page.spot[0]).words[page.spot[1]];
const isOpen = (word) => ["suggested", "unsure", "empty"].includes(word.state);

function markCurrent() {
  document.querySelector(".current")?.classList.remove("current");
  const node = page.spot && sentenceNode(page.spot[0])?.querySelector(`[data-index="${page.spot[1]}"]`);
  node?.classList.add("current");
  return node;
}

async function showWindow(start) {
  page.start = Math.max(0, Math.min(start, page.order.length - WINDOW));
  const { rows } = await ask("rows", { numbers: page.order.slice(page.start, page.start + WINDOW) });
  page.rows = new Map(rows.map((row) => [row.number, row]));
  const nodes = rows.flatMap((row, index) => [...(row.title !== rows[index - 1]?.title && !page.useful ? [draw.element("h2", "", row.title)] : []), draw.sentence(row)]);
  const more = (label, key) => Object.assign(draw.element("button", "", label), { onclick: () => inTurn(ACTIONS[key]) });
  if (page.start) nodes.unshift(more("Earlier sentences", "PageUp"));
  if (page.start + WINDOW < page.order.length) nodes.push(more("Later sentences", "PageDown"));
  $("text").replaceChildren(...nodes);
}

async function goTo(spot) {
  page.spot = spot;
  page.detail = null;
  if (spot) {
    if (!page.order.includes(spot[0])) page.order.unshift(spot[0]);
    const at = page.order.indexOf(spot[0]);
    const nearEnd = at > page.start + WINDOW - 4 && page.start + WINDOW < page.order.length;
    if (!page.rows.has(spot[0]) || nearEnd) await showWindow(at - 4);
    markCurrent().scrollIntoView({ block: "nearest" });
  } else markCurrent();
  await showDetail();
}

async function showDetail() {
  page.detail = page.spot && (await ask("detail", { spot: page.spot }));
  $("word").textContent = page.spot ? currentWord().form : "";
  $("evidence").replaceChildren(...(page.detail ? draw.evidence(page.detail) : []));
  $("everywhere").lastChild.textContent = page.detail?.twins > 1 ? ` all ${page.detail.twins}` : " everywhere";
}

// The next word of a kind: in this sentence, then in later ones, then from the top.
async function next(kind, { skipSentence = false } = {}) {
  const tests = { open: isOpen, any: (w) => w.editable, unsure: (w) => isOpen(w) && w.state !== "suggested", changed: (w) => w.changed };
  if (page.spot && !skipSentence) {
    const index = page.rows.get(page.spot[0]).words.findIndex((word, at) => at > page.spot[1] && tests[kind](word));
    if (index >= 0) return [page.spot[0], index];
  }
  const at = page.spot ? page.order.indexOf(page.spot[0]) + 1 : page.start;
  const rows = [...page.order.slice(at), ...(kind === "any" ? [] : page.order.slice(0, at))];
  return (await ask("find", { kind, rows })).spot;
}

async function previous({ skipSentence = false } = {}) {
  const last = (number, before) => page.rows.get(number).words.findLastIndex((word, at) => at < before && word.editable);
  if (!page.spot) return null;
  if (!skipSentence && last(...page.spot) >= 0) return [page.spot[0], last(...page.spot)];
  const { spot } = await ask("find", { kind: "any", rows: page.order.slice(0, page.order.indexOf(page.spot[0])).reverse() });
  return spot && !skipSentence && page.rows.has(spot[0]) ? [spot[0], last(spot[0], Infinity)] : spot;
}

const move = async (found, otherwise = "") => ((await found) ? goTo(await found) : say(otherwise));

async function decide(name, request) {
  if (!page.spot) return false;
  say("");
  const answer = await ask(name, { spot: page.spot, ...request });
  if (answer.error) return false;
  if (request.everywhere) say(`Accepted in ${answer.count} ${answer.count === 1 ? "place" : "places"}.`);
  if (editor.isOpen()) editor.close();
  const spot = await next("open");
  if (!spot) say("Every word has been reviewed.");
  await goTo(spot ?? page.spot);
  return true;
}

function accept(lines, more = {}) {
  if (!page.spot) return null;
  if (!lines?.gloss) return say("There is nothing to accept. Press E to type an analysis.");
  return decide("accept", { words: [{ spot: page.spot, lines: [lines.morphs, lines.gloss] }], ...more });
}

// A number means the alternative that is on the screen when it is pressed, whatever happens before its turn.
function pick(number) {
  const [spot, offer] = [page.spot, page.detail?.offers[number - 1]];
  if (!offer) return;
  inTurn(() => (page.spot === spot ? editor.isOpen() || accept(offer) : say("That number was pressed before this word's alternatives were shown.")));
}

function acceptSentence() {
  const words = page.spot ? page.rows.get(page.spot[0]).words : [];
  const open = words.flatMap((w, index) => (isOpen(w) && w.state !== "empty" ? [{ spot: [page.spot[0], index], lines: [w.morphs, w.gloss] }] : []));
  return decide("accept", { words: open });
}

function edit(inGlosses) {
  if (!page.spot) return;
  editor.open(currentWord(), {
    segmented: page.detail.segmented,
    inGlosses,
    complete: async (typed) => (await ask("complete", { spot: page.spot, ...typed })).completions,
    save: (lines) => inTurn(() => editor.isOpen() && decide("accept", { words: [{ spot: page.spot, lines }] })),
  });
}

async function reorder(useful) {
  page.useful = useful;
  const answer = await ask("order", { useful });
  Object.assign(page, { order: answer.order, start: 0, spot: null });
  page.rows.clear();
  $("files").textContent = answer.files.join(", ");
  document.title = `${answer.files.join(", ")} · igtassist`;
  $("order").replaceChildren(useful ? "Most useful first " : "In text order ", draw.element("kbd", "", "O"));
  const spot = await next("open");
  if (spot) await goTo(spot);
  else await showWindow(0).then(() => say("There is nothing left to review."));
  markCurrent()?.scrollIntoView({ block: "center" });
}

let stopTimer;
async function play(number) {
  const [row, player] = [page.rows.get(number), $("player")];
  if (!row?.audio) return say("This sentence has no recording on this computer.");
  clearTimeout(stopTimer);
  if (!player.paused && player.dataset.number === String(number)) return player.pause();
  player.src = `media/${number}#t=${row.audio[0]},${row.audio[1]}`;
  player.dataset.number = number;
  // The fragment's end is only checked now and then, which would let the next sentence begin.
  const stopInTime = () => (stopTimer = setTimeout(() => player.pause(), 1000 * (row.audio[1] - player.currentTime)));
  player.play().then(stopInTime, (error) => error.name === "AbortError" || say("The browser cannot play this recording.", true));
}

async function turnPage(by) {
  await showWindow(page.start + by);
  $("text").scrollTop = 0;
  await goTo((await ask("find", { kind: "any", rows: [...page.rows.keys()].slice(0, WINDOW - 4) })).spot);
}

const isRightToLeft = () => page.spot && sentenceNode(page.spot[0]).querySelector(".words").matches(":dir(rtl)");
const ACTIONS = {
  Enter: () => accept(page.spot && currentWord()),
  s: acceptSentence,
  a: () => accept(page.spot && currentWord(), { everywhere: true }),
  e: () => edit(false),
  g: () => edit(true),
  x: () => decide("reject", {}),
  z: async () => move((await ask("undo")).spot, "There is nothing to undo."),
  n: () => move(next("unsure"), "No unsure word is left."),
  c: () => move(next("changed"), "No suggestion has changed."),
  o: () => reorder(!page.useful),
  p: () => play(page.spot?.[0]),
  ArrowRight: () => move(isRightToLeft() ? previous() : next("any")),
  ArrowLeft: () => move(isRightToLeft() ? next("any") : previous()),
  ArrowDown: () => move(next("any", { skipSentence: true })),
  ArrowUp: () => move(previous({ skipSentence: true })),
  PageDown: () => turnPage(WINDOW - 4),
  PageUp: () => turnPage(4 - WINDOW),
  "?": () => $("help").showModal(),
};
for (let number = 1; number <= 9; number += 1) ACTIONS[number] = () => pick(number);

document.addEventListener("keydown", (event) => {
  if (editor.isOpen()) return editor.key(event);
  // Linguists often have another script's keyboard switched on, so fall back on where the key is.
  const byPlace = event.code.replace(/^(Key|Digit)/, "").toLowerCase();
  let name = [event.key, event.key.toLowerCase(), /^[a-z]$/i.test(event.key) ? "" : byPlace].find((key) => key in ACTIONS);
  if (name === "Enter" && event.shiftKey) name = "s";
  const command = event.ctrlKey || event.metaKey || event.altKey;
  if (!name || $("help").open || (command && name !== "z") || (name === "Enter" && event.target.matches("button"))) return;
  event.preventDefault();
  // A key held down must not approve words that nobody has seen.
  if (event.repeat && !/^(Arrow|Page)/.test(name)) return;
  // With nothing pending the editor opens at once, so that the very next letter is typed into it.
  if (/^\d$/.test(name) || (!waiting && (name === "e" || name === "g"))) ACTIONS[name]();
  else inTurn(() => editor.isOpen() || ACTIONS[name]());
});

document.addEventListener("click", (event) => {
  const [keyed, word, row] = ["[data-key]", ".editable", ".sentence"].map((selector) => event.target.closest(selector));
  if (event.detail) event.target.closest("button")?.blur();
  if (keyed?.dataset.key === "Enter" && editor.isOpen()) return editor.key({ key: "Enter", preventDefault() {} });
  if ((keyed || word) && editor.isOpen()) editor.close();
  if (keyed?.matches(".offer")) pick(Number(keyed.dataset.key));
  else if (keyed) inTurn(ACTIONS[keyed.dataset.key]);
  else if (word) inTurn(() => goTo([Number(row.dataset.number), Number(word.dataset.index)]));
  else if (event.target.matches(".play")) play(Number(row.dataset.number));
});

inTurn(() => reorder(false));
setInterval(() => {
  if (waiting) return;
  queue = queue.then(() => ask("status")).catch(() => inTurn(() => ask("status")));
}, 400);
