// Which screen is shown, and waiting for long work.
import { $, button, buttons, element, fill, scrolling } from "./dom.js";
import * as project from "./project.js";
import * as review from "./review.js";
import { NOT_ANSWERING, inTurn, post, turns } from "./server.js";
import * as start from "./start.js";

let state = null;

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
  if (answer.error) state.result.problems = [answer.error];
  else if (name === "state" && before && before !== state.projectNumber) state.result.problems = ["Another tab has opened this project."];
  if (state.result.problems.length && before && before !== state.projectNumber) screen ??= "project";
  await show(screen ?? (state.sitting ? "review" : state.project ? "project" : "start"));
}

const act = (name, request = {}, screen = null) => inTurn(() => perform(name, request, screen));

async function show(screen) {
  for (const name of ["start", "project", "review"]) {
    $(name).hidden = name !== screen;
    $(`to-${name}`).ariaCurrent = name === screen ? "page" : null;
  }
  $("to-project").disabled = !state.project;
  $("to-review").disabled = !state.sitting && !state.project?.files?.some((file) => file.fill === "in place");
  $("files").textContent = state.title;
  document.title = state.title ? `${state.title} · igtassist` : "igtassist";
  showResult(screen === "review" ? null : state.result);
  if (screen === "review") return review.open(state.sitting, () => perform("state", {}));
  review.close();
  (screen === "start" ? start : project).draw(state, act);
}

function showResult(result) {
  const isTabular = (line) => /\S {3}|^ {4}/.test(line);
  const parts = [];
  for (const line of result?.lines ?? []) {
    if (!isTabular(line) && !line.includes(" × ")) parts.push(element("p", "", line));
    else if (parts.at(-1)?.matches(".scrolls")) parts.at(-1).firstChild.append(`\n${line}`);
    else parts.push(scrolling(element("pre", "", line)));
  }
  parts.push(...(result?.problems ?? []).map((problem) => element("p", "warning", problem)));
  const made = result?.made;
  const open = made?.opens && button("Open the copy", () => act("open", { ids: [made.id] }), "main");
  if (made) parts.push(buttons(open, button("Show the folder", () => post("show", { id: made.id }))));
  $("result").hidden = !parts.length;
  fill($("result"), result?.title && element("h2", "", result.title), ...parts);
  if (parts.length) $("result").scrollIntoView();
}

async function quit() {
  review.close();
  const last = await post("quit");
  const lines = [...last.reviewed.map((line) => element("p", "", line)), ...last.result.problems.map((line) => element("p", "warning", line))];
  fill(document.querySelector("main"), element("div", "screen", element("h2", "", "igtassist has stopped. You can close this tab."), ...lines));
  for (const node of document.querySelectorAll("header button")) node.disabled = true;
}

turns.failed = async (error) => {
  if (await review.recover(error).catch(() => false)) return;
  console.error(error);
  $("job").close();
  if ($("review")?.hidden === false) review.showTrouble([NOT_ANSWERING]);
  else if ($("result")) showResult({ problems: [NOT_ANSWERING] });
};
// Leaving the review must not drop what is being typed.
document.querySelector("header").addEventListener("click", (event) => review.mustFinishTyping() && event.stopPropagation(), true);
$("to-start").onclick = () => inTurn(() => perform("state", {}, "start").then(() => showResult(null)));
$("to-project").onclick = () => inTurn(() => (state.sitting || !state.project.files ? perform("run", { name: "check" }) : show("project")));
$("to-review").onclick = () => (state.sitting ? act("state") : act("run", { name: "review" }));
$("withdraw").onclick = () => review.mustFinishTyping() || act("run", { name: "withdraw" });
$("quit").onclick = () => inTurn(quit);
$("cancel").onclick = () => {
  $("cancel").disabled = true;
  post("cancel");
};
$("job").oncancel = (event) => event.preventDefault();
act("state");
