// Playing one sentence of a recording.
import { $ } from "./dom.js";

const player = $("player");
let playing = null; // the number of the row
let stopTimer;

export function mark() {
  for (const node of document.querySelectorAll(".sentence:has(.play)")) {
    const isPlaying = Number(node.dataset.number) === playing;
    node.classList.toggle("playing", isPlaying);
    node.querySelector(".play").textContent = isPlaying ? "■ stop" : "▶ play";
  }
}

export function stop() {
  clearTimeout(stopTimer);
  player.pause();
  playing = null;
  mark();
}

// `say` shows a message.
export async function play(row, say) {
  const wasPlaying = playing === row?.number;
  stop();
  if (!row?.audio) return say(row?.silence ?? "");
  if (wasPlaying) return;
  const [start, end] = row.audio;
  player.src = `media/${row.number}#t=${start}${end ? `,${end}` : ""}`;
  playing = row.number;
  mark();
  try {
    await player.play();
    if (player.duration <= start) throw new RangeError();
    // The fragment's end is only checked now and then, which would let the next sentence begin.
    stopTimer = setTimeout(stop, 1000 * (Math.min(end ?? Infinity, player.duration) - player.currentTime));
  } catch (error) {
    if (error.name === "AbortError") return;
    stop();
    say(error instanceof RangeError ? "The recording ends before this sentence." : "The browser cannot play this recording.", true);
  }
}
