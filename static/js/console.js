// Small improvements to the console's plain pages.

for (const button of document.querySelectorAll("[data-copy]")) {
  button.hidden = !navigator.clipboard;
  button.addEventListener("click", async () => {
    await navigator.clipboard.writeText(button.dataset.copy);
    button.textContent = "Copied";
  });
}

document.querySelector(".tabs [aria-current]")?.scrollIntoView({ block: "nearest", inline: "center" });

async function follow(box) {
  const run = await fetch(box.dataset.run).then((response) => response.json()).catch(() => null);
  if (run?.over) return location.reload();
  if (run?.done) {
    const of = run.total ? ` of ${run.total.toLocaleString()}` : "";
    box.querySelector("[data-count]").textContent = run.done.toLocaleString() + of;
  }
  if (run?.total) Object.assign(box.querySelector("progress"), { max: run.total, value: run.done });
  setTimeout(follow, 1000, box);
}
document.querySelectorAll("[data-run]").forEach(follow);
