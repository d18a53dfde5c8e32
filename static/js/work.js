// Improves the plain form of a page: one unit at a time, keys, and answers that survive a reload.

const form = document.querySelector("form.page");
const units = [...form.querySelectorAll(".unit")];
const [strip, hint, next, send] = [".strip", ".hint", ".next", ".send"].map((s) => form.querySelector(s));
const fields = [...form.querySelectorAll(".question input")];
const earliest = performance.now() + 1000 * form.dataset.wait;
const draftKey = `draft:${location.pathname}`;
const draftId = `${form.elements.page.value}:${form.elements.step.value}`;
const preferences = { shortcuts: true, tap: false, ...stored("preferences") };
// Long enough to see the choice land, short enough not to wait for it.
const LINGER_MS = 160;
let current = 0;
let leaving = null;
let minus = false;
let countdown = null;

// Storage can be switched off or full; the form works without it.
function stored(key) {
  try { return JSON.parse(localStorage.getItem(key)); } catch { return null; }
}

function store(key, value) {
  try { localStorage.setItem(key, JSON.stringify(value)); } catch { /* see above */ }
}

const hasValue = (input) => (input.type === "text" ? input.value.trim() !== "" : input.checked);
const isAnswered = (question) => [...question.querySelectorAll("input")].some(hasValue);
const unanswered = (unit) => [...unit.querySelectorAll("[data-required]")].filter((q) => !isAnswered(q));

function saveDraft() {
  if (!form.elements.page.value) return;
  store(draftKey, { id: draftId, entries: fields.filter(hasValue).map((f) => [f.name, f.value]) });
}

function restoreDraft() {
  const draft = stored(draftKey);
  if (draft?.id !== draftId) return;
  for (const field of fields) {
    const values = draft.entries.filter(([name]) => name === field.name).map(([, value]) => value);
    if (field.type === "text") field.value = values[0] ?? "";
    else field.checked = values.includes(field.value);
  }
}

function refresh() {
  units.forEach((unit, index) => {
    const button = strip.children[index];
    const answered = !unanswered(unit).length;
    unit.hidden = index !== current;
    button.classList.toggle("answered", answered);
    button.ariaLabel = answered ? `${index + 1}, ${strip.dataset.answered}` : `${index + 1}`;
    button.ariaCurrent = index === current ? "step" : null;
  });
  next.hidden = current === units.length - 1;
  send.hidden = !next.hidden;
}

function show(index) {
  clearTimeout(leaving);
  leaving = null;
  current = Math.max(0, Math.min(units.length - 1, index));
  refresh();
  units[current].focus();
}

function pointOutMissing(index) {
  const missing = unanswered(units[index]);
  if (!missing.length) return false;
  show(index);
  for (const question of missing) question.querySelector(".problem").textContent = hint.dataset.missing;
  missing[0].querySelector("input").focus();
  missing[0].scrollIntoView({ block: "nearest" });
  return true;
}

function moveOn() {
  if (!next.hidden) pointOutMissing(current) || show(current + 1);
  else form.requestSubmit(send);
}

// The last unit waits for Enter or Send: a sent step is final.
function moveOnSoon() {
  if (form.classList.contains("compact") && !next.hidden) leaving = setTimeout(moveOn, LINGER_MS);
}

function tooEarly() {
  const seconds = Math.ceil((earliest - performance.now()) / 1000);
  hint.textContent = seconds > 0 ? hint.dataset.early.replace("%s", seconds) : "";
  clearTimeout(countdown);
  if (seconds > 0) countdown = setTimeout(tooEarly, 1000);
  return seconds > 0;
}

function choose(key) {
  const inputs = [...units[current].querySelectorAll("[data-key]")];
  const input = inputs.find((candidate) => candidate.dataset.key === key);
  if (!input) return false;
  input.click();
  input.scrollIntoView({ block: "nearest" });
  moveOnSoon();
  return true;
}

function onKey(event) {
  const { target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  if (event.key === "Enter" && target.closest("a, button, summary")) return;
  if (target.type === "text" && event.key !== "Enter") return;
  // A quick typist's next key is meant for the next unit.
  if (leaving) {
    moveOn();
    if (event.key === "Enter" && !next.hidden) return event.preventDefault();
  }
  const sideways = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (event.key === "Enter") event.repeat || moveOn();
  else if (sideways && target.type !== "radio") show(current + sideways);
  else if (!preferences.shortcuts || event.repeat) return;
  else if (event.key === "-") minus = true;
  else {
    const key = (minus ? "-" : "") + event.key.toLowerCase();
    if (event.key !== "Shift") minus = false;
    if (!choose(key)) return;
  }
  event.preventDefault();
}

function onInput({ target }) {
  const question = target.closest(".question");
  if (!question) return;
  if (target.checked) {
    for (const other of question.querySelectorAll(":checked")) {
      const clash = "exclusive" in target.dataset || "exclusive" in other.dataset;
      if (other !== target && clash) other.checked = false;
    }
  }
  question.querySelector(".problem").textContent = "";
  saveDraft();
  refresh();
}

function onSubmit(event) {
  if (event.submitter?.name === "report") return;
  if (units.some((_, index) => pointOutMissing(index)) || tooEarly()) return event.preventDefault();
  if (!navigator.onLine) {
    hint.textContent = hint.dataset.offline;
    event.preventDefault();
  }
}

function setUpPreferences() {
  const apply = () => form.classList.toggle("shortcuts", preferences.shortcuts);
  for (const box of form.querySelectorAll("[data-preference]")) {
    box.checked = preferences[box.dataset.preference];
    box.addEventListener("change", () => {
      preferences[box.dataset.preference] = box.checked;
      store("preferences", preferences);
      apply();
    });
  }
  for (const input of form.querySelectorAll(".question:not(.scale) [data-key]:not([data-key=''])")) {
    const key = Object.assign(document.createElement("kbd"), { textContent: input.dataset.key, ariaHidden: "true" });
    input.parentElement.querySelector("b").after(key);
  }
  form.querySelector(".preferences").hidden = false;
  apply();
}

units.forEach((unit, index) => {
  const button = Object.assign(document.createElement("button"), { type: "button" });
  button.addEventListener("click", () => show(index));
  strip.append(button);
  // Decoding now also means that the picture is there the moment its unit is shown.
  const image = unit.querySelector("img");
  image?.decode().catch(() => unit.classList.toggle("broken", !image.naturalWidth));
});
strip.hidden = false;
form.classList.add("paged");
setUpPreferences();
restoreDraft();
const needsAttention = (unit) => unanswered(unit).length || unit.querySelector(".problem:not(:empty)");
const first = units.findIndex(needsAttention);
show(first < 0 ? units.length - 1 : first);

next.addEventListener("click", moveOn);
form.addEventListener("input", onInput);
form.addEventListener("submit", onSubmit);
form.addEventListener("click", (event) => {
  if (preferences.tap && event.detail && event.target.type === "radio" && !leaving) moveOnSoon();
});
document.addEventListener("keydown", onKey);
