// The search page. `SENTENCES` comes from sentences.js, since a page on a disk may load scripts but fetch nothing.
"use strict";

const PAGE = 100; // hits that are listed at a time

// Without capitals and accents, which many readers cannot type.
const plain = (text) => text.toLowerCase().normalize("NFD").replace(/[\u0300-\u036f\u0591-\u05c7\u064b-\u065f]/g, "").replace(/[’‘ʼ]/g, "'").replace(/ı/g, "i").replace(/\s+/g, " ").trim();

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

function hit({ link, source, text, translations }) {
  const lines = [text, ...translations].filter(Boolean).map((line) => element("p", { dir: "auto" }, line));
  return element("li", {}, element("a", { href: link }, source), ...lines);
}

function find(query, word, language) {
  if (word) return SENTENCES.filter((sentence) => String(sentence.language) === language && sentence.words.includes(word));
  const wanted = plain(query);
  const holds = ({ text, translations, others }) => [text, ...translations, ...others].some((line) => plain(line).includes(wanted));
  return wanted ? SENTENCES.filter(holds) : [];
}

const asked = new URLSearchParams(location.search);
const [query, word] = [asked.get("q") ?? "", asked.get("word") ?? ""];
const found = find(query, word, asked.get("language"));
const [list, more] = ["hits", "more"].map((id) => document.getElementById(id));

more.onclick = () => {
  list.append(...found.slice(list.children.length, list.children.length + PAGE).map(hit));
  more.hidden = list.children.length >= found.length;
};
more.onclick();
document.querySelector("[name=q]").value = word || query;
document.getElementById("summary").textContent = (word || query).trim()
  ? `“${word || query}” is in ${found.length.toLocaleString("en")} ${found.length === 1 ? "sentence" : "sentences"}.`
  : "Type a word, a gloss or a part of a translation into the search field.";
