// What each key and click does on the review screen.
import * as audio from "./audio.js";
import { $, count, element, fill } from "./dom.js";
import * as editor from "./editor.js";
import * as entries from "./entries.js";
import * as finder from "./finder.js";
import { Gone, ask, concordance, currentWord, goTo, inspect, isInView, isOpen, mustFinishTyping, page, say, sentenceNode, showWindow, spotOf, turnPage } from "./page.js";
import { inTurn, turns, whenIdle } from "./server.js";
import "./copying.js";
import * as speech from "./speech.js";
import * as trail from "./trail.js";

export { mustFinishTyping, showTrouble } from "./page.js";
let whenGone;
let unsent = null; // what was typed and entered for a sitting that had just ended

// `gone` is called when this sitting has ended.
export async function open(sitting, gone) {
  whenGone = gone;
  document.activeElement.blur(); // or Enter would press the button that led here
  const isNew = sitting !== page.sitting;
  if (isNew) finder.close();
  Object.assign(page, { sitting, version: 0, spot: null, rows: new Map() });
  trail.begin(sitting);
  await reorder(sessionStorage.order === "useful", true);
  if (unsent) await resend();
}

const sentenceAt = ([number]) => page.rows.get(number)?.words.map((word) => word.form).join(" ");

// The file has been read again. What was typed is saved if its sentence is as it was, and else handed back.
async function resend() {
  const { spot, form, sentence, typed } = unsent;
  unsent = null;
  if (sentenceAt(page.spot) !== sentence || page.spot[1] !== spot[1]) {
    await showWindow({ start: Math.max(spot[0] - 4, 0) });
    const same = [...page.rows.keys()].filter((number) => sentenceAt([number]) === sentence);
    const number = same.toSorted((a, b) => Math.abs(a - spot[0]) - Math.abs(b - spot[0]))[0] ?? spot[0];
    if (page.rows.get(number)?.words[spot[1]]?.form !== form) {
      await goTo(page.spot);
      return say(`“${form}” has been changed by another program, and was not saved. You typed: ${typed.morphs} / ${typed.gloss}`, true);
    }
    await goTo([number, spot[1]]);
  }
  const notice = $("message").textContent;
  edit(true);
  editor.restore(typed);
  await accept(chosen());
  if (!editor.isOpen()) say(notice, true);
}

// Work is not to go home without its entries just because nobody has opened their list.
export const beforeLeaving = () => page.sitting && page.hasBackup && entries.showList({ onlyUnseen: true });

async function newMorphemes() {
  if (page.hasBackup && !(await entries.showList())) say("Every morpheme that you have confirmed is in the lexicon.");
}

export function close() {
  page.sitting = null;
  editor.close();
  audio.stop();
}

export async function recover(error) {
  if (!(error instanceof Gone)) return false;
  // Typing is never interrupted. The new sitting is shown once the editor is closed, or its content is entered.
  if (editor.isOpen() && error.message === "status") return true;
  if (editor.isTypedIn()) unsent = { spot: page.spot, form: currentWord().form, sentence: sentenceAt(page.spot), typed: editor.typed() };
  close();
  await whenGone();
  return true;
}

async function reorder(useful, keepPlace = false) {
  page.useful = useful;
  sessionStorage.order = useful ? "useful" : "text"; // it outlasts a reload, and a file that is read again
  const { place, notices } = await ask("order", { useful });
  Object.assign(page, { spot: null, rows: new Map() });
  fill($("order"), useful ? "Most useful first " : "In text order ", element("kbd", "", "O"));
  const found = await ask("find", { kind: "open" });
  const spot = (keepPlace || !useful ? place : null) ?? found.spot ?? (await ask("find", { kind: "any" })).spot;
  if (spot) await goTo(spot);
  else await showWindow({ start: 0 });
  say([...notices, found.spot ? "" : nothingLeft(found)].join(" ").trim(), notices.length > 0);
}

const nothingLeft = ({ leftOut }) =>
  leftOut ? `No suggestion is left to review. Still without your gloss: ${count(leftOut, "word")}, such as those that you rejected, or whose lines do not align.` : "Every word has been reviewed.";

async function move(request, otherwise = "") {
  const { spot } = await ask("find", { spot: page.spot, ...request });
  if (spot) await goTo(spot);
  else say(otherwise);
}

async function decide(name, request) {
  // After a correction of earlier work, the user wants to see it, and not to be taken far away.
  const goesOn = isOpen(currentWord()) || !editor.isOpen();
  const answer = await ask(name, goesOn ? { ...request, goOnFrom: page.spot } : request);
  if (answer.error) return;
  editor.close();
  const found = answer.next ?? { spot: page.spot };
  await goTo(found.spot ?? page.spot);
  if (answer.refused?.length) say(answer.refused.slice(0, 5).join(" ") + (answer.refused.length > 5 ? ` Nor were ${answer.refused.length - 5} more.` : ""), true);
  else if (!found.spot) say(nothingLeft(found));
  else if (request.alike) say(answer.count > 1 ? `Applied in ${answer.count} places.` : "Accepted. No other place was changed.");
}

const isWhole = (analysis) => analysis.gloss && !analysis.gloss.includes("***");

// What the word under the cursor is to get: what is being typed, or else the analysis that is being looked at.
function chosen(analysis = page.inspected) {
  if (editor.isOpen()) return { spot: page.spot, typed: editor.typed() };
  if (!isWhole(analysis)) {
    page.inspected = analysis;
    edit(true);
    return say("igtassist has no gloss for this. Type one.");
  }
  return { spot: page.spot, lines: [analysis.morphs, analysis.gloss] };
}

const accept = (word) => word && decide("accept", { words: [word] });

// The rest of the sentence, as far as it is in view.
function acceptSentence() {
  const [number, cursor] = page.spot;
  const isRest = (word, at) => at > cursor && isOpen(word) && isWhole(word) && isInView([number, at]);
  const rest = page.rows.get(number).words.flatMap((word, at) => (isRest(word, at) ? [{ spot: [number, at], lines: [word.morphs, word.gloss] }] : []));
  const words = [...(editor.isOpen() || isWhole(page.inspected) || !rest.length ? [chosen()] : []), ...rest];
  return words[0] && decide("accept", { words });
}

async function acceptAlike() {
  const word = chosen();
  const found = word && (await ask("like", { word }));
  if (!found || found.error) return;
  const lines = (word.lines ?? [word.typed.morphs, word.typed.gloss]).filter(Boolean).join(" / ");
  if (!found.hits.length) return decide("accept", { words: [word], alike: [] });
  finder.preview(currentWord().form, { ...found, lines }).then((alike) => alike && inTurn(() => decide("accept", { words: [word], alike })));
}

// A number means the alternative that is on the screen when it is pressed, whatever happens before its turn.
function pick(index) {
  const [spot, offer] = [page.spot, page.detail?.offers[index]];
  if (!offer || mustFinishTyping()) return;
  editor.close();
  inTurn(() => (page.spot === spot ? perform(() => showFirst() || accept(chosen(offer))) : say("That number was pressed before this word's alternatives were shown.")));
}

function edit(inGlosses) {
  if (editor.isOpen()) return;
  $("details").scrollTop = 0;
  editor.open(currentWord(), page.inspected, {
    segmented: page.detail.segmented,
    inGlosses,
    complete: (typed) => ask("complete", { spot: page.spot, ...typed }).catch(() => ({})),
    save: (withRest) => inTurn(() => editor.isOpen() && perform(ON_A_WORD[withRest ? "s" : "Enter"])),
  });
}

// Other words or another translation. The sentence is drawn anew, and the cursor stays on its word.
function reword(asking) {
  const spot = page.spot;
  asking.then((request) => request && inTurn(() => sendRewording(spot, request)));
}

async function sendRewording(spot, { name, ...request }) {
  say("Changing the sentence…");
  const answer = await ask(name, { spot, ...request });
  if (answer.error) return;
  await goTo(answer.spot);
  say("");
}

function joinWithNext() {
  const [word, next] = page.rows.get(page.spot[0]).words.slice(page.spot[1]);
  return next ? reword(speech.askSpelling([word, next])) : say("This is the sentence's last word. Go to the one before, to join the two.");
}

async function mark() {
  const spot = page.spot;
  const usual = await ask("marks", { spot });
  speech.askMark(currentWord().form, usual).then((request) => request && inTurn(() => decide("mark", { spot, ...request })));
}

async function retrace(name, otherwise) {
  const { spot } = await ask(name);
  if (spot) await goTo(spot);
  else say(otherwise);
}

function concordanceOfStem() {
  const stem = page.inspected.morphemes[page.inspected.stem];
  return stem?.form ? concordance(stem.marked, "morpheme") : concordance(currentWord().form, "word");
}

function sideways(toTheRight) {
  const isRightToLeft = sentenceNode(page.spot[0]).querySelector(".words").dir === "rtl";
  return move({ kind: "any", backwards: toTheRight === isRightToLeft });
}

const ON_A_WORD = {
  Enter: () => accept(chosen()),
  s: acceptSentence,
  a: acceptAlike,
  e: () => edit(false),
  g: () => edit(true),
  x: () => decide("reject", { spot: page.spot }),
  i: () => inspect(([...$("offers").querySelectorAll(".offer")].findIndex((node) => node.matches(".inspected")) + 1) % page.detail.offers.length),
  r: () => reword(speech.askSpelling([currentWord()])),
  j: joinWithNext,
  l: () => reword(speech.askTranslation(page.rows.get(page.spot[0]))),
  m: mark,
  v: () => void finder.copy("Copy this sentence as an example", { row: page.spot[0] }),
  k: concordanceOfStem,
  p: () => void audio.play(page.rows.get(page.spot[0]), say),
  ArrowRight: () => sideways(true),
  ArrowLeft: () => sideways(false),
  ArrowDown: () => move({ kind: "any", bySentence: true }),
  ArrowUp: () => move({ kind: "any", bySentence: true, backwards: true }),
};
const DECIDING = ["Enter", "s", "a", "x"];
const ACTIONS = {
  ...ON_A_WORD,
  z: () => retrace("undo", "There is nothing to undo."),
  y: () => retrace("redo", "There is nothing to redo."),
  n: () => move({ kind: "unsure" }, "No unsure word is left."),
  c: () => move({ kind: "changed" }, "No suggestion has changed."),
  o: () => reorder(!page.useful),
  f: () => $("query").select(),
  t: finder.texts,
  w: newMorphemes,
  b: () => mustFinishTyping() || trail.back(say),
  Escape: finder.close,
  PageDown: () => turnPage(1),
  PageUp: () => turnPage(-1),
  "?": () => $("help").showModal(),
};

// A word that is out of sight is shown, and not decided unseen. Gives a promise if that had to be done.
function showFirst() {
  if (editor.isOpen() || isInView(page.spot)) return null;
  say("This word was out of view, so nothing was decided. Here it is.");
  return goTo(page.spot);
}

// A message lasts until the next action.
function perform(action) {
  if (!page.sitting || (!page.detail && Object.values(ON_A_WORD).includes(action))) return;
  if ([..."xzyorjlmwv"].some((key) => action === ACTIONS[key]) && mustFinishTyping()) return;
  say("");
  if (DECIDING.some((key) => action === ACTIONS[key])) return showFirst() ?? action();
  if (Object.values(ON_A_WORD).includes(action) && !page.rows.has(page.spot[0])) return goTo(page.spot);
  return action();
}

const QUESTION_MARKS = ["؟", "？", "¿", "՞", "፧"];

function keyName(event) {
  // Linguists often have another script's keyboard switched on, so fall back on where the key is.
  const isQuestionMark = QUESTION_MARKS.includes(event.key) || (event.shiftKey && event.code === "Slash");
  const byPlace = isQuestionMark ? "?" : event.code.replace(/^(Key|Digit)/, "").toLowerCase();
  const name = [event.key, event.key.toLowerCase(), /^[a-z]$/i.test(event.key) ? "" : byPlace].find((key) => key in ACTIONS || /^[1-9]$/.test(key));
  if (event.altKey || ((event.ctrlKey || event.metaKey) && !["z", "y"].includes(name))) return null;
  return (event.shiftKey && { Enter: "s", z: "y" }[name]) || name;
}

document.addEventListener("keydown", (event) => {
  if (!page.sitting || document.querySelector("dialog[open]")) return;
  if (event.key === "Escape") say("");
  if (editor.isOpen() && !event.target.closest("#search, #finder")) return editor.key(event);
  if (finder.key(event)) return;
  if (event.key === "Escape") document.activeElement.blur();
  const name = keyName(event);
  if (!name || (event.target.matches("input, select") && name !== "Escape") || (name === "Enter" && event.target.matches("button"))) return;
  event.preventDefault();
  // A key held down must not approve words that nobody has seen.
  if (event.repeat && !/^(Arrow|Page)/.test(name)) return;
  if (/^\d$/.test(name)) pick(name - 1);
  // With nothing pending a field gets the focus at once, so that the very next letter is typed into it.
  else if (!turns.waiting && "egfrjl".includes(name) && page.rows.has(page.spot?.[0])) perform(ACTIONS[name]);
  else inTurn(() => editor.isOpen() || perform(ACTIONS[name]));
});

$("review").addEventListener("click", (event) => {
  const [keyed, offer, word, row] = ["[data-key]", ".offer", "#text .word:not(.mark)", ".sentence"].map((selector) => event.target.closest(selector));
  // A button that keeps the focus after a click would be pressed again by the Enter that is meant for the word.
  const pressed = event.detail ? event.target.closest("button, .offer") : null;
  if (pressed?.closest("#finder")) $("finder").focus({ preventScroll: true });
  else if (pressed && !pressed.closest("#editor") && document.activeElement.matches("button")) document.activeElement.blur();
  // The second click of a double click would decide the next word.
  if (event.detail > 1 && (offer || DECIDING.includes(keyed?.dataset.key))) return;
  if (event.target.closest(".pick")) pick(Number(offer.dataset.offer));
  else if (offer) page.detail && inspect(Number(offer.dataset.offer));
  else if (keyed) inTurn(() => perform(ACTIONS[keyed.dataset.key]));
  else if (word && event.detail > 1) inTurn(() => perform(ACTIONS.e));
  else if (word) inTurn(() => perform(() => goTo(spotOf(word))));
  else if (event.target.matches(".play")) perform(() => audio.play(page.rows.get(Number(row.dataset.number)), say));
});
$("editor").addEventListener("input", () => say(""));
$("cancel-editing").addEventListener("click", () => say(""));

// On a small screen only the list of keys has room for the legend.
$("help").querySelector("dl").after(document.querySelector(".legend").cloneNode(true));

setInterval(() => whenIdle(() => page.sitting && ask("status").then(finder.refresh)), 400);
