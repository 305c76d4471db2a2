// The review screen's state: the sentences that are drawn, the cursor, and the panel beside them.
import * as audio from "./audio.js";
import { $, button, count, element, fill } from "./dom.js";
import * as draw from "./draw.js";
import * as editor from "./editor.js";
import { evidence, offers } from "./evidence.js";
import * as finder from "./finder.js";
import { inTurn, post } from "./server.js";
import * as trail from "./trail.js";
import * as viewport from "./viewport.js";

const WINDOW = 40; // sentences that are drawn
const NEAR_END = 4; // so many sentences before the last of them, later ones are fetched
const SCREENFUL = 0.85; // of the space for the text, so that a line of one page is still seen on the next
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
    if (isHeld && row.words[page.spot[1]]?.form === currentWord().form && isOpen(row.words[page.spot[1]]) && isOpen(currentWord())) row.words[page.spot[1]] = currentWord();
  }
  redraw(answer.fresh);
  showStatus(answer.status);
  if (answer.error) say(answer.error, true);
  // Another tab has decided on this word, so the panel, which says what Enter accepts, must follow.
  if (name === "status" && shown && shown !== JSON.stringify(currentWord()) && !editor.isOpen()) await showDetail();
  return answer;
}

function redraw(rows) {
  const changed = rows.filter((row) => page.rows.has(row.number) && JSON.stringify(page.rows.get(row.number)) !== JSON.stringify(row));
  if (!changed.length) return;
  const wasInView = page.spot && isInView(page.spot);
  viewport.holdingStill(() => {
    for (const row of changed) {
      page.rows.set(row.number, row);
      sentenceNode(row.number)?.replaceWith(draw.sentence(row));
    }
  });
  if (wasInView && !isInView(page.spot)) viewport.reveal(wordNode(page.spot)); // a longer gloss has pushed it on
  markCurrent();
  audio.mark();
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
  $("next-changed").disabled = !status.changed;
  $("next-changed").lastChild.textContent = `↻ ${status.changed} changed`;
  page.hasBackup = status.newMorphemes !== null;
  $("to-morphemes").hidden = !page.hasBackup;
  $("to-morphemes").lastChild.textContent = status.newMorphemes ? `${count(status.newMorphemes, "new morpheme")}…` : "new morphemes…";
  $("withdraw").hidden = !status.restored;
  $("withdraw").textContent = `Take them out again (${count(status.restored, "decision")} applied again)`;
  Object.assign(page, { version: Math.max(page.version, status.version), saved: status.saved, decisions: status.decisions });
  showTrouble(status.trouble);
}

export const sentenceNode = (number) => $("text").querySelector(`[data-number="${number}"]`);
const wordNode = ([number, index]) => sentenceNode(number)?.querySelector(`[data-index="${index}"]`);
export const spotOf = (node) => [Number(node.closest(".sentence").dataset.number), Number(node.dataset.index)];
export const isInView = (spot) => viewport.isInView(wordNode(spot));
export const currentWord = () => page.rows.get(page.spot[0])?.words[page.spot[1]] ?? page.detail.word;
export const isOpen = (word) => ["suggested", "unsure", "empty"].includes(word.state);

export function markCurrent() {
  document.querySelector(".current")?.classList.remove("current");
  const node = page.spot && wordNode(page.spot);
  node?.classList.add("current");
  return node;
}

// `where` has a `start` in the order, or a `row` that is to be among the sentences.
export async function showWindow(where) {
  const { rows, start, total } = await ask("rows", where);
  Object.assign(page, { rows: new Map(rows.map((row) => [row.number, row])), start, total });
  const heading = (row, index) => row.text !== rows[index - 1]?.text && !page.useful && element("h2", "", row.title);
  const more = (label, by) => button(label, () => inTurn(() => turnPage(by)));
  const sentences = rows.flatMap((row, index) => [heading(row, index), draw.sentence(row)]);
  const [earlier, later] = [start && more("Earlier sentences", -1), start + WINDOW < total && more("Later sentences", 1)];
  viewport.holdingStill(() => fill($("text"), earlier, ...sentences, later));
  markCurrent();
  audio.mark();
}

// Scrolls by a screenful, and takes the cursor to the first word there. At either end it goes to the outermost word.
export async function turnPage(by) {
  if (mustFinishTyping() || !page.rows.size) return;
  const text = $("text");
  const room = by > 0 ? text.scrollHeight - text.clientHeight - text.scrollTop : text.scrollTop;
  const hasMore = by > 0 ? page.start + WINDOW < page.total : page.start > 0;
  if (hasMore && room < 2 * text.clientHeight) {
    const top = [...page.rows.keys()].indexOf(Number(viewport.topSentence().dataset.number));
    await showWindow({ start: page.start + top - (by > 0 ? 1 : WINDOW / 2) });
  }
  const before = text.scrollTop;
  text.scrollTop += by * SCREENFUL * text.clientHeight;
  const isAtEnd = by > 0 && Math.abs(text.scrollTop - before) < 1;
  const word = isAtEnd ? [...text.querySelectorAll(".word:not(.mark)")].at(-1) : viewport.wordsInView()[0];
  if (word) await putCursor(spotOf(word));
  if (isAtEnd) viewport.reveal(word);
}

export function mustFinishTyping() {
  if (editor.isTypedIn()) say("First save or cancel what you have typed.", true);
  return editor.isTypedIn();
}

export async function goTo(spot) {
  if (mustFinishTyping()) return;
  const isNearEnd = [...page.rows.keys()].indexOf(spot[0]) > WINDOW - NEAR_END && page.start + WINDOW < page.total;
  if (!page.rows.has(spot[0]) || isNearEnd) await showWindow({ row: spot[0] });
  viewport.reveal(wordNode(spot));
  await putCursor(spot);
}

// As `goTo`, with a way back.
export async function jumpTo(spot) {
  if (!spot) return say("That sentence is only learned from. Open its file to review it.");
  if (mustFinishTyping()) return;
  trail.note(page.spot, spot);
  say("");
  await goTo(spot);
}

async function putCursor(spot) {
  editor.close();
  Object.assign(page, { spot, detail: null });
  $("details").scrollTop = 0;
  markCurrent();
  await showDetail();
}

async function showDetail() {
  const spot = page.spot;
  page.detail = await ask("detail", { spot });
  const row = page.rows.get(spot[0]);
  if (row) redraw([{ ...row, words: row.words.with(spot[1], page.detail.word) }]);
  $("word").textContent = page.detail.word.form;
  fill($("offers"), offers(page.detail.offers));
  inspect(null);
}

// The uses of a whole word, morpheme or gloss in the language of the word under the cursor.
export const concordance = (text, field) => finder.search({ text, field, row: page.spot[0], single: true });

// Shows the evidence for an alternative or, with null, for what stands under the word.
export function inspect(number) {
  const { offers: listed, shown, word } = page.detail;
  page.inspected = listed[number] ?? shown;
  const isInspected = (offer) => offer.morphs === page.inspected.morphs && offer.gloss === page.inspected.gloss;
  $("offers").querySelectorAll(".offer").forEach((node, at) => node.classList.toggle("inspected", isInspected(listed[at])));
  const links = { jumpTo: (spot) => inTurn(() => jumpTo(spot)), concordance: (text, field) => inTurn(() => concordance(text, field)) };
  fill($("evidence"), ...evidence(word.form, page.inspected, links));
}

const postForSitting = (name, request) => post(name, { ...request, sitting: page.sitting });
finder.connect({ ask, post: postForSitting, say, jumpTo, decisions: () => page.decisions, row: () => page.rows.get(page.spot?.[0]) ?? page.rows.values().next().value });
trail.follow((spot) => inTurn(() => page.sitting && goTo(spot)));
// A list that opens, or a window that is made smaller, must not push the word away.
new ResizeObserver(() => page.sitting && page.spot && viewport.reveal(wordNode(page.spot))).observe($("text"));
