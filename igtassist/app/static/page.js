// The review screen's state: the sentences that are drawn, the cursor, and the panel beside them.
import * as audio from "./audio.js";
import { $, button, count, element, fill } from "./dom.js";
import * as draw from "./draw.js";
import * as editor from "./editor.js";
import * as finder from "./finder.js";
import { inTurn, post } from "./server.js";

const WINDOW = 40;
// A tab keeps its undo when it is reloaded. One that is duplicated gets the storage too, but must not share that.
const isReload = performance.getEntriesByType("navigation")[0]?.type === "reload";
const TAB = (sessionStorage.tab = (isReload && sessionStorage.tab) || crypto.randomUUID());
export const page = { sitting: null, rows: new Map(), spot: null, detail: null, inspected: null, useful: false };

export class Gone extends Error {} // the sitting has ended, in another tab or because a file has changed

export async function ask(name, request = {}) {
  const answer = await post(name, { ...request, sitting: page.sitting, tab: TAB, since: page.version, shown: [...page.rows.keys()] });
  if (answer.gone) throw new Gone(name);
  const shown = page.spot && page.detail && JSON.stringify(currentWord());
  for (const row of answer.fresh) {
    // The word under the cursor never changes by itself: the next key is meant for what it shows now.
    const isHeld = ["status", "complete", "search", "texts"].includes(name) && row.number === page.spot?.[0];
    if (isHeld && isOpen(row.words[page.spot[1]]) && isOpen(currentWord())) row.words[page.spot[1]] = currentWord();
    redraw(row);
  }
  showStatus(answer.status);
  if (answer.error) say(answer.error, true);
  // Another tab has decided on this word, so the panel, which says what Enter accepts, must follow.
  if (name === "status" && shown && shown !== JSON.stringify(currentWord()) && !editor.isOpen()) await showDetail();
  return answer;
}

function redraw(row) {
  if (!page.rows.has(row.number) || JSON.stringify(page.rows.get(row.number)) === JSON.stringify(row)) return;
  page.rows.set(row.number, row);
  sentenceNode(row.number)?.replaceWith(draw.sentence(row));
  markCurrent();
  if (row.audio) audio.mark();
}

export function say(text, isError = false) {
  $("message").textContent = text;
  $("message").className = isError ? "error" : "";
}

export function showTrouble(messages) {
  $("trouble").hidden = !messages.length;
  if ($("trouble").textContent !== messages.join("\n")) $("trouble").textContent = messages.join("\n");
  $("saved").textContent = page.saved ? "✓ Saved" : messages.length ? "Not saved" : "Saving…";
  $("saved").className = page.saved ? "done" : messages.length ? "failed" : "";
}

function showStatus(status) {
  $("progress").max = status.total || 1;
  $("progress").value = status.done;
  $("count").textContent = `${status.done.toLocaleString("en")} of ${count(status.total, "word")}`;
  $("next-changed").hidden = !status.changed;
  $("next-changed").lastChild.textContent = `↻ next of ${status.changed} changed`;
  $("withdraw").hidden = !status.restored;
  $("withdraw").textContent = `Take them out again (${count(status.restored, "decision")} applied again)`;
  Object.assign(page, { version: Math.max(page.version, status.version), saved: status.saved });
  showTrouble(status.trouble);
}

export const sentenceNode = (number) => $("text").querySelector(`[data-number="${number}"]`);
export const currentWord = () => page.rows.get(page.spot[0])?.words[page.spot[1]] ?? page.detail.word;
export const isOpen = (word) => ["suggested", "unsure", "empty"].includes(word.state);

export function markCurrent() {
  document.querySelector(".current")?.classList.remove("current");
  const node = page.spot && sentenceNode(page.spot[0])?.querySelector(`[data-index="${page.spot[1]}"]`);
  node?.classList.add("current");
  return node;
}

// `where` has a `start` in the order, or a `row` that is to be among the sentences.
export async function showWindow(where) {
  const { rows, start, total } = await ask("rows", where);
  Object.assign(page, { rows: new Map(rows.map((row) => [row.number, row])), start, total });
  const heading = (row, index) => row.text !== rows[index - 1]?.text && !page.useful && element("h2", "", row.title);
  const more = (label, by) => button(label, () => inTurn(() => turnPage(by)));
  fill(
    $("text"),
    start && more("Earlier sentences", -1),
    ...rows.flatMap((row, index) => [heading(row, index), draw.sentence(row)]),
    start + WINDOW < total && more("Later sentences", 1),
  );
  markCurrent();
  audio.mark();
}

// The cursor stays on its word, and the next key that needs it brings it back into view.
export async function turnPage(by) {
  await showWindow({ start: page.start + by * (WINDOW - 4) });
  $("text").scrollTop = by > 0 ? 0 : $("text").scrollHeight;
}

export function mustFinishTyping() {
  if (editor.isTypedIn()) say("First save or cancel what you have typed.", true);
  return editor.isTypedIn();
}

export async function goTo(spot) {
  if (mustFinishTyping()) return;
  editor.close();
  Object.assign(page, { spot, detail: null });
  const isNearEnd = [...page.rows.keys()].indexOf(spot[0]) > WINDOW - 4 && page.start + WINDOW < page.total;
  if (!page.rows.has(spot[0]) || isNearEnd) await showWindow({ row: spot[0] });
  markCurrent().scrollIntoView({ block: "nearest" });
  await showDetail();
}

async function showDetail() {
  const spot = page.spot;
  page.detail = await ask("detail", { spot });
  const row = page.rows.get(spot[0]);
  if (row) redraw({ ...row, words: row.words.with(spot[1], page.detail.word) });
  $("word").textContent = page.detail.word.form;
  fill($("offers"), draw.offers(page.detail.offers));
  inspect(null);
}

// Shows the evidence for an alternative or, with null, for what stands under the word.
export function inspect(number) {
  const { offers, shown } = page.detail;
  page.inspected = offers[number] ?? shown;
  const isInspected = (offer) => offer.morphs === page.inspected.morphs && offer.gloss === page.inspected.gloss;
  $("offers").querySelectorAll(".offer").forEach((node, at) => node.classList.toggle("inspected", isInspected(offers[at])));
  const links = { goTo: (spot) => inTurn(() => goTo(spot)), concordance: (form) => inTurn(() => finder.search(form, "concordance")) };
  fill($("evidence"), ...draw.evidence(page.inspected, links));
}

finder.connect({ ask, goTo, row: () => page.rows.get(page.spot?.[0]) ?? page.rows.values().next().value });
