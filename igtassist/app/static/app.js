// Which screen is shown, and waiting for long work.
import * as actions from "./actions.js";
import { $, element, fill } from "./dom.js";
import { askForLines } from "./lines.js";
import * as messages from "./messages.js";
import * as project from "./project.js";
import * as review from "./review.js";
import * as revise from "./revise.js";
import { NOT_ANSWERING, inTurn, post, turns } from "./server.js";
import * as start from "./start.js";

const LOOK_AGAIN = 2000; // milliseconds, at least, between two looks at the project's files
const plain = (text) => ({ text, buttons: [] });

let state = null;
let working = false;

async function afterWork(answer) {
  const dialog = $("job");
  for (let polls = 0; answer.job; polls += 1) {
    const { title, stage, done, total } = answer.job;
    $("job-title").textContent = title;
    $("job-stage").textContent = $("cancel").disabled ? "Stopping…" : `${stage}…`;
    if (total > 1) Object.assign(dialog.querySelector("progress"), { max: total, value: done });
    else dialog.querySelector("progress").removeAttribute("value");
    if (polls === 3) dialog.showModal();
    await new Promise((resolve) => setTimeout(resolve, polls < 3 ? 60 : 200));
    answer = await post("state");
  }
  dialog.close();
  $("cancel").disabled = false;
  return answer;
}

// Asks for something, waits for the work that it starts, and shows a screen. Without one, the state decides.
async function perform(name, request, screen) {
  const before = state?.projectNumber;
  const answer = await post(name, { ...request, project: state?.projectNumber });
  state = await afterWork(answer.error ? await post("state") : answer);
  const isAnother = before && before !== state.projectNumber;
  if (answer.error) state.result = { errors: [answer.error] };
  else if (name === "state" && isAnother) state.result = { errors: [plain("Another tab has opened a project. It is shown below.")] };
  if (state.result.errors.length && isAnother) screen ??= "project";
  if (screen === "revise" && !state.isRevising) screen = "project";
  else if (!screen && state.isRevising && !state.sitting && $("revise").hidden === false) screen = "revise";
  await show(screen ?? (state.sitting ? "review" : state.project ? "project" : "start"));
  if (state.asksForLines && !screen) askForLines(state.project.settings["gloss-lang"]).then((lines) => lines && act("lines", lines));
}

// Work that is asked for while other work is going on would be done on a screen that the user has not seen.
function act(name, request = {}, screen = null) {
  const startsWork = name === "run";
  if (startsWork && working) return;
  working ||= startsWork;
  inTurn(() => perform(name, request, screen).finally(() => (working &&= !startsWork)));
}

async function show(screen) {
  for (const name of ["start", "project", "review", "revise"]) {
    $(name).hidden = name !== screen;
    $(`to-${name}`).ariaCurrent = name === screen ? "page" : null;
  }
  $("to-project").disabled = !state.project;
  // Revising does not describe the files again after it has changed them.
  const canBeReviewed = state.project?.files?.some((file) => file.isReviewable) ?? state.isRevising;
  $("to-review").disabled = !state.sitting && !canBeReviewed;
  $("to-revise").disabled = !state.sitting && !state.isRevising && !state.project?.files?.length;
  $("files").textContent = state.title;
  document.title = state.title ? `${state.title} · igtassist` : "igtassist";
  showResult(screen === "review" ? [] : messages.result(state.result));
  if (screen === "review") return review.open(state.sitting, () => perform("state", {}));
  review.close();
  await { start, project, revise }[screen].draw(state, act);
}

function showResult(parts) {
  const before = $("result").textContent;
  $("result").hidden = !parts.length;
  fill($("result"), ...parts);
  if (parts.length && $("result").textContent !== before) $("result").scrollIntoView();
}

// Other programs add, change and delete files while the project screen is open.
async function noticeChanges() {
  const isIdle = () => $("project")?.hidden === false && !turns.waiting && !document.querySelector("dialog[open], #project input:focus");
  const started = performance.now();
  const { changed } = isIdle() && !document.hidden ? await post("changes").catch(() => ({})) : {};
  if (changed) act("state", {}, "project");
  // A look at a large folder takes its time, so it is had less often.
  setTimeout(noticeChanges, Math.max(LOOK_AGAIN, 20 * (performance.now() - started)));
}

async function toProject() {
  await review.beforeLeaving();
  await (state.sitting || !state.project.files ? perform("run", { name: "check" }, "project") : show("project"));
}

async function quit() {
  await review.beforeLeaving();
  review.close();
  const last = await post("quit");
  const lines = [messages.filesTable(last.reviewed), ...last.result.errors.map((told) => messages.message({ ...told, buttons: [] }, "warning"))];
  fill(document.querySelector("main"), element("div", "screen", element("h2", "", "igtassist has stopped. You can close this tab."), ...lines));
  for (const node of document.querySelectorAll("header button")) node.disabled = true;
}

turns.failed = async (error) => {
  if (await review.recover(error).catch(() => false)) return;
  console.error(error);
  $("job").close();
  if ($("review")?.hidden === false) review.showTrouble([NOT_ANSWERING]);
  else if ($("result")) showResult([messages.message(plain(NOT_ANSWERING), "warning")]);
};
// A double click is one click. Its second half would land on whatever has come under the mouse.
document.addEventListener("click", (event) => {
  if (event.detail < 2 || !event.target.closest("button") || event.target.closest("#review")) return;
  event.preventDefault();
  event.stopPropagation();
}, true);
// Leaving the review must not drop what is being typed.
document.querySelector("header").addEventListener("click", (event) => review.mustFinishTyping() && event.stopPropagation(), true);
$("to-start").onclick = () => inTurn(() => perform("state", {}, "start").then(() => showResult([])));
$("to-project").onclick = () => inTurn(toProject);
$("to-review").onclick = () => (state.sitting ? act("state") : act("run", { name: "review" }));
$("to-revise").onclick = () => act("run", { name: "revise" }, "revise");
$("withdraw").onclick = () => review.mustFinishTyping() || act("run", { name: "withdraw" });
$("quit").onclick = () => inTurn(quit);
$("cancel").onclick = () => {
  $("cancel").disabled = true;
  post("cancel");
};
$("job").oncancel = (event) => event.preventDefault();
actions.connect(act);
act("state");
noticeChanges();
