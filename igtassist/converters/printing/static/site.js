// The switch between glosses and plain text, and playing a sentence. It runs from a disk too, so it is no module.
"use strict";

// A browser may refuse to store anything for a page on a disk. The choice then lasts for one page.
function storage() {
  try {
    return localStorage;
  } catch {
    return {};
  }
}

function showView(view) {
  document.documentElement.classList.toggle("plain", view === "plain");
  for (const input of document.getElementsByName("view")) input.checked = input.value === view;
}

showView(storage().view === "plain" ? "plain" : "full");
document.addEventListener("change", (event) => {
  if (event.target.name !== "view") return;
  showView(event.target.value);
  storage().view = event.target.value;
});

const player = document.querySelector("audio");
let playing = null; // the button of the sentence that is heard

function stop() {
  player.pause();
  if (!playing) return;
  playing.textContent = "▶ Play";
  playing.closest(".example").classList.remove("playing");
  playing = null;
}

// `timeupdate` comes only four times a second, which would let the next sentence begin.
function watchForEnd(button) {
  if (playing !== button) return;
  if (player.ended || player.currentTime >= Number(button.dataset.end ?? Infinity)) stop();
  else setTimeout(watchForEnd, 20, button);
}

async function play(button) {
  playing = button;
  button.textContent = "■ Stop";
  button.closest(".example").classList.add("playing");
  if (player.getAttribute("src") !== button.dataset.sound) player.src = button.dataset.sound;
  player.currentTime = Number(button.dataset.start);
  try {
    await player.play();
    watchForEnd(button);
  } catch {
    if (playing !== button) return; // it was stopped before it had begun
    stop();
    button.textContent = "This recording cannot be played";
  }
}

document.addEventListener("click", (event) => {
  const button = event.target.closest(".play");
  if (!button) return;
  const wasPlaying = playing === button;
  stop();
  if (!wasPlaying) play(button);
});
