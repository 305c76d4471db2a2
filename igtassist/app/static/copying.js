// A selection runs down each word's column. One that begins and ends on the same line is copied as that line alone.
import { $ } from "./dom.js";

const cellOf = (node) => (node.nodeType === Node.ELEMENT_NODE ? node : node.parentElement).closest(".word > span");

function selectedIn(cell, selected) {
  const part = new Range();
  part.selectNodeContents(cell);
  if (cell.contains(selected.startContainer)) part.setStart(selected.startContainer, selected.startOffset);
  if (cell.contains(selected.endContainer)) part.setEnd(selected.endContainer, selected.endOffset);
  return part.toString();
}

document.addEventListener("copy", (event) => {
  const selected = getSelection().rangeCount ? getSelection().getRangeAt(0) : null;
  const [first, last] = selected ? [selected.startContainer, selected.endContainer].map(cellOf) : [];
  if (!first || first === last || first.className !== last?.className || !$("text").contains(first)) return;
  const cells = [...$("text").querySelectorAll(`.word > .${first.className}`)].filter((cell) => selected.intersectsNode(cell));
  event.clipboardData.setData("text/plain", cells.map((cell) => selectedIn(cell, selected)).filter(Boolean).join(" "));
  event.preventDefault();
});
