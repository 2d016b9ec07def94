"use strict";
const element = (id) => document.getElementById(id);
const page = JSON.parse(element("data").textContent);
const templates = document.querySelectorAll("template");
const [markBox, commentBox] = [element("mark"), element("comment")];
const REUSE_KEYS = [..."qwertyuiop"];

// Each answer has its own key, so that two tabs, or a page made again, lose nothing.
const prefix = `${page.heading.format}/1/${page.heading.assignment}`;
const keyOf = (answer) => `${prefix}/${JSON.stringify([answer, page.questions[answer.question]])}`;
const unstored = new Map();  // where a browser allows no storage

function recall(key) {
  try {
    return unstored.get(key) ?? JSON.parse(localStorage.getItem(key));
  } catch {
    return null;
  }
}

function remember(key, value) {
  try {
    localStorage.setItem(key, JSON.stringify(value));
  } catch {
    unstored.set(key, value);
  }
}

const workOn = (n) => recall(keyOf(page.answers[n])) ?? {mark: null, ticks: [], comment: page.comments[n]};
const isMarked = (n) => workOn(n).mark !== null;
const numbers = [...page.answers.keys()];
const placeKey = `${prefix}/${page.marker}/place`;
let current = page.answers.map(keyOf).indexOf(recall(placeKey));
if (current < 0) current = numbers.find((n) => !isMarked(n)) ?? 0;
let isSaved = true;
const question = () => page.questions[page.answers[current].question];
const commentsKey = () => `${prefix}/${page.answers[current].question}/comments`;
const reusable = () => recall(commentsKey()) ?? [];

function change(fields) {
  remember(keyOf(page.answers[current]), {...workOn(current), ...fields});
  isSaved = false;
  showWork();
}

function tick(ticks) {
  const mark = +question().lines.reduce((sum, worth, n) => sum + (ticks[n] ? worth : 0), 0).toFixed(6);
  markBox.value = mark;
  change({mark, ticks});
}

function toggleLine(line) {
  const {ticks} = workOn(current);
  if (line < question().lines.length) tick(question().lines.map((_, n) => !!ticks[n] !== (n === line)));
}

function tickAll(isEarned) {
  if (question().lines.length) return tick(question().lines.map(() => isEarned));
  markBox.value = isEarned ? question().out_of : 0;
  change({mark: +markBox.value});
}

// null for an empty box, and NaN for what is not a mark.
function typedMark() {
  const text = markBox.value.trim().replace(",", ".");
  if (!text) return null;
  return /^(\d+\.?\d*|\.\d+)$/.test(text) && +text <= question().out_of ? +text : NaN;
}

const paragraphs = () => commentBox.value.split(/\n\s*\n/).map((text) => text.trim()).filter(Boolean);

function toggleComment(text) {
  if (!text) return;
  const others = paragraphs().filter((other) => other !== text);
  commentBox.value = (paragraphs().includes(text) ? others : [...others, text]).join("\n\n");
  change({comment: commentBox.value});
}

// A comment keeps its key for as long as any answer uses it.
function collectComments() {
  const same = numbers.filter((n) => page.answers[n].question === page.answers[current].question);
  const used = new Set(same.flatMap((n) => workOn(n).comment.split(/\n\s*\n/)).map((t) => t.trim()));
  used.delete("");
  const slots = reusable().map((text) => (used.has(text) ? text : null));
  for (const text of used) {
    if (!slots.includes(text)) slots[slots.includes(null) ? slots.indexOf(null) : slots.length] = text;
  }
  remember(commentsKey(), slots);
}

function showWork() {
  const work = workOn(current), done = numbers.filter(isMarked).length;
  element("progress").textContent = `Answer ${current + 1} of ${numbers.length}. ${done} marked.`;
  for (const button of document.querySelectorAll("[data-line]")) {
    button.setAttribute("aria-pressed", !!work.ticks[button.dataset.line]);
  }
  for (const button of element("reusable").children) {
    button.setAttribute("aria-pressed", paragraphs().includes(button.lastChild.textContent));
  }
  if (Number.isNaN(typedMark())) say(`A mark is a number from 0 to ${question().out_of}.`);
  else say(unstored.size ? "This browser keeps nothing: save before you close or reload." : "");
}

function say(text) {
  element("notice").textContent = text;
}

function commentButton(text, slot) {
  const [button, key, words] = ["button", "kbd", "div"].map((tag) => document.createElement(tag));
  key.textContent = REUSE_KEYS[slot]?.toUpperCase() ?? "·";
  words.textContent = text;
  button.className = "choice";
  button.append(key, words);
  button.onclick = () => toggleComment(text);
  return button;
}

function show(n) {
  current = n;
  remember(placeKey, keyOf(page.answers[n]));
  collectComments();
  for (const part of document.querySelectorAll("[data-question]")) {
    part.hidden = part.dataset.question !== page.answers[n].question;
    if (!part.hidden && part.dataset.title) element("title").textContent = part.dataset.title;
  }
  element("answer").replaceChildren(templates[n].content.cloneNode(true));
  element("reusable").replaceChildren(...reusable().flatMap((t, slot) => (t ? commentButton(t, slot) : [])));
  element("out-of").textContent = question().out_of;
  markBox.value = workOn(n).mark ?? "";
  commentBox.value = workOn(n).comment;
  showWork();
  document.activeElement?.blur();
  if (!question().lines.length) focusMark();
  scrollTo(0, 0);
}

function focusMark() {
  markBox.focus({preventScroll: true});
  markBox.select();
}

function go(step) {
  if (Number.isNaN(typedMark())) return focusMark();
  if (current + step in numbers) return show(current + step);
  if (step < 0) return;
  const skipped = numbers.find((n) => !isMarked(n));
  show(skipped ?? current);
  say(skipped === undefined ? "All are marked. Press S to save them as a file." : "This one has no mark yet.");
}

function save() {
  const marks = numbers.filter(isMarked).map((n) => ({
    ...page.answers[n], ...page.questions[page.answers[n].question], ...workOn(n),
  }));
  const link = document.createElement("a");
  // A later save has a higher number, even if the computer's clock was put back.
  const saved = Math.max(Date.now(), recall(`${prefix}/saved`) + 1);
  if (!unstored.size) remember(`${prefix}/saved`, saved);
  const content = JSON.stringify({...page.heading, marker: page.marker, saved, marks}, null, 1);
  link.href = URL.createObjectURL(new Blob([content], {type: "application/json"}));
  link.download = `marks-${page.heading.assignment}-${page.marker}.json`;
  link.click();
  isSaved = true;
  say(`Saved ${marks.length} of ${numbers.length} marks as ${link.download}. Send that to the instructor.`);
}

function actionFor(event) {
  // By its place too, since some keyboards need Shift for a digit.
  const key = /^Digit\d$/.test(event.code) ? event.code.at(-1) : event.key.toLowerCase();
  if (key === "escape") return () => document.activeElement.blur();
  if (key === "enter") return event.shiftKey || event.target.matches("button") ? null : () => go(1);
  if (event.target === commentBox) return null;
  if (/^\d$/.test(key)) {
    if (event.target === markBox) return null;
    if (!question().lines.length) return void focusMark();  // and the digit is typed there
    return key === "0" ? () => tickAll(false) : () => toggleLine(key - 1);
  }
  if (REUSE_KEYS.includes(key)) return () => toggleComment(reusable()[REUSE_KEYS.indexOf(key)]);
  return {
    a: () => tickAll(true), c: () => commentBox.focus(), m: focusMark, s: save,
    arrowleft: () => go(-1), arrowright: () => go(1),
  }[key];
}

addEventListener("keydown", (event) => {
  const action = !(event.ctrlKey || event.metaKey || event.altKey || event.isComposing) && actionFor(event);
  if (!action) return;
  event.preventDefault();
  action();
});
// A button that kept the focus after a click would take the next Enter for itself.
addEventListener("mousedown", (event) => {
  if (!event.target.closest("button")) return;
  event.preventDefault();
  document.activeElement.blur();
});
addEventListener("beforeunload", (event) => unstored.size && !isSaved && event.preventDefault());
markBox.oninput = () => change({mark: Number.isNaN(typedMark()) ? null : typedMark()});
commentBox.oninput = () => change({comment: commentBox.value});
for (const button of document.querySelectorAll("[data-line]")) {
  button.onclick = () => toggleLine(+button.dataset.line);
}
element("back").onclick = () => go(-1);
element("next").onclick = () => go(1);
element("save").onclick = save;
show(current);
