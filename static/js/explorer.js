// The gallery's filters. They work without this script too.

const finder = document.querySelector(".finder");
if (finder) {
  // On a phone the pictures come first.
  if (matchMedia("(max-width: 40rem)").matches && !finder.querySelector(".errorlist")) {
    finder.querySelector("details").open = false;
  }
  // Blank filters stay out of the address, so that it is short enough to share.
  finder.addEventListener("formdata", ({ formData }) => {
    for (const [name, value] of [...formData]) if (!value) formData.delete(name);
  });
  // Another question has other options; a label that it shares with this one stays chosen.
  const { question, label } = finder.elements;
  const options = JSON.parse(document.getElementById("options").textContent);
  question?.addEventListener("change", () => {
    const chosen = label.value;
    const offered = options[question.value].map(([code, text]) => new Option(text, code, false, code === chosen));
    label.replaceChildren(label.options[0], ...offered);
  });
}
