// What may be inconsistent in the glosses, each with a fix to accept.
import { button, buttons, count, element, folding, set } from "./dom.js";
import { look, paged, tickable, work } from "./revising.js";

const OPEN_AT_FIRST = 3; // places; a finding with more is folded

export async function draw({ hasFindings }) {
  const about = element("p", "", "igtassist looks for second ways to write a label, typos, boundaries that have slipped, and words that it would confidently gloss otherwise. It changes nothing until you accept a fix.");
  if (!hasFindings) return [about, buttons(button("Look for inconsistencies", () => work("find"), "main"))];
  const first = await look("findings");
  if (!first) return [];
  const accepted = new Map(); // for each finding's id, the ids of the places that are to stay
  const apply = button("", () => work("fix", { findings: [...accepted.keys()], skip: [...accepted.values()].flatMap((skip) => [...skip]) }), "main");
  function countAccepted() {
    apply.textContent = `Make the accepted fixes (${accepted.size})`;
    apply.disabled = !accepted.size;
  }
  countAccepted();
  const list = element("ol", "");
  const more = paged(list, first, (start) => look("findings", { start }), (finding) => findingView(finding, accepted, countAccepted));
  const total = element("span", "quiet", first.total ? `${count(first.total, "finding")}, the likeliest first.` : "Nothing looks inconsistent.");
  return [about, element("div", "sticky", buttons(apply, button("Look again", () => work("find")), button("Bring back the dismissed", () => work("find", { dismissed: true })), total)), list, more];
}

function findingView(finding, accepted, changed) {
  const skip = new Set();
  const box = set(element("input", ""), { type: "checkbox" });
  box.onchange = () => {
    if (box.checked) accepted.set(finding.id, skip);
    else accepted.delete(finding.id);
    changed();
  };
  async function dismiss() {
    if (!(await look("dismiss", { finding: finding.id }))) return;
    accepted.delete(finding.id);
    changed();
    node.replaceChildren(element("p", "quiet", `Dismissed: ${finding.detail}`));
  }
  const answers = buttons(finding.hasFix && element("label", "choice", box, " Accept the fix"), button("It is right as it is", dismiss));
  const places = folding(`finding ${finding.id}`, "", [count(finding.total, "place")], () => [placesOf(finding, skip)], finding.total <= OPEN_AT_FIRST);
  const node = element("li", "file finding", element("p", "", element("bdi", "", finding.detail)), places, answers);
  return node;
}

function placesOf(finding, skip) {
  const list = element("ul", "places");
  const holder = element("div", "", list);
  const fetch = (start) => look("places", { finding: finding.id, start });
  fetch(0).then((first) => first && holder.append(paged(list, first, fetch, (place) => tickable(place, skip))));
  return holder;
}
