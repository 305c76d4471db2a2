// What is in view among the sentences, and scrolling them.
import { $ } from "./dom.js";

const text = $("text");
const SLACK = 2; // pixels, since scrolling rounds
const CONTEXT = 0.15; // of the space for the text, which is kept free around the sentence where there is room

// Whether all of a word shows or, if it is too high for that, as much as can.
export function isInView(node) {
  if (!node) return false;
  const [own, space] = [node.getBoundingClientRect(), text.getBoundingClientRect()];
  const showing = Math.min(own.bottom, space.bottom) - Math.max(own.top, space.top);
  return showing >= Math.min(own.height, space.height) - SLACK;
}

export const wordsInView = () => [...text.querySelectorAll(".word:not(.mark)")].filter(isInView);

// Scrolls as little as will show a node whole. What is too high for that shows its top.
function scrollTo(node) {
  const [own, space] = [node.getBoundingClientRect(), text.getBoundingClientRect()];
  const margin = Math.max(Math.min(CONTEXT * space.height, (space.height - own.height) / 2), 0);
  const down = Math.max(own.bottom + margin - space.bottom, 0);
  text.scrollTop += Math.min(down, own.top - margin - space.top);
}

// Shows a word, with all of its sentence if that fits.
export function reveal(word) {
  if (!word) return;
  const sentence = word.closest(".sentence");
  scrollTo(sentence.offsetHeight <= text.clientHeight ? sentence : word);
}

export function topSentence() {
  const top = text.getBoundingClientRect().top;
  return [...text.querySelectorAll(".sentence")].find((node) => node.getBoundingClientRect().bottom > top);
}

// Lets the sentences be drawn anew, while the one at the top stays where it is on the screen.
export function holdingStill(draw) {
  const anchor = topSentence();
  const before = anchor?.getBoundingClientRect().top;
  draw();
  const again = anchor && text.querySelector(`[data-number="${anchor.dataset.number}"]`);
  if (again) text.scrollTop += again.getBoundingClientRect().top - before;
}
