// Ticking units in the gallery, and answering from the keyboard.

for (const form of document.querySelectorAll("[data-selection]")) {
  const boxes = [...form.querySelectorAll("[name=unit]")];
  const all = form.querySelector("[data-all]");
  const update = ({ target }) => {
    if (target === all) boxes.forEach((box) => (box.checked = all.checked));
    const ticked = boxes.filter((box) => box.checked).length;
    all.checked = ticked === boxes.length;
    form.querySelector("[data-bar]").hidden = !ticked;
    form.querySelector("[data-ticked]").textContent = `${ticked} ticked`;
  };
  all.closest("p").hidden = false;
  form.addEventListener("change", update);
  addEventListener("pageshow", update);
}

// A digit ticks that grade, and Enter then sends the form.
const answering = document.querySelector("[data-answering]");
addEventListener("keydown", ({ key, target, ctrlKey, metaKey, altKey }) => {
  if (!/^\d$/.test(key) || ctrlKey || metaKey || altKey || target.matches("textarea")) return;
  const grade = answering?.querySelector(`.answer label:first-child [value="${key}"]`);
  grade?.focus();
  grade?.click();
});
