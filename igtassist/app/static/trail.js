// The way back after a jump. It is kept in the browser's history, so that the browser's own Back and Forward work too.
import { $ } from "./dom.js";

let sitting = null;

// An entry counts only in its own sitting, since another numbers its sentences anew.
const here = () => (sitting !== null && history.state?.sitting === sitting ? history.state : null);
const showButton = () => ($("back").disabled = !here()?.depth);

export function begin(number) {
  sitting = number;
  showButton();
}

export function note(from, to) {
  const depth = here()?.depth ?? 0;
  history.replaceState({ sitting, depth, spot: from }, "");
  history.pushState({ sitting, depth: depth + 1, spot: to }, "");
  showButton();
}

export function back(say) {
  if (here()?.depth) history.back();
  else say("There is no jump to go back from.");
}

// `arrive` is called with a spot whenever the user goes back or forward.
export function follow(arrive) {
  addEventListener("popstate", () => {
    showButton();
    if (here()?.spot) arrive(here().spot);
  });
}
