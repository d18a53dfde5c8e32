// Dropping an image on the form scores it.
for (const form of document.querySelectorAll("[data-drop]")) {
  form.addEventListener("dragover", (event) => {
    event.preventDefault();
    form.classList.add("dragging");
  });
  form.addEventListener("dragleave", () => form.classList.remove("dragging"));
  form.addEventListener("drop", (event) => {
    form.classList.remove("dragging");
    if (!event.dataTransfer.files.length) return;
    event.preventDefault();
    form.elements.image.files = event.dataTransfer.files;
    form.requestSubmit();
  });
}

// An upload, or the first use of a pretrained model, takes a while.
for (const form of document.querySelectorAll("[data-busy]")) {
  const button = form.querySelector("button");
  const label = button.textContent;
  form.addEventListener("submit", () => Object.assign(button, { disabled: true, textContent: form.dataset.busy }));
  addEventListener("pageshow", () => Object.assign(button, { disabled: false, textContent: label }));
}
