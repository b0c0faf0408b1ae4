// The tab with the file's text. Edits that are not yet applied stay in the browser, so that they outlast a reload.

const app = document.getElementById("app");
const key = `unapplied:${app.dataset.file}`;
const unapplied = () => JSON.parse(localStorage.getItem(key));

export function syncText() {
  const box = document.getElementById("text");
  if (!box) return;
  const wanted = unapplied()?.text ?? box.latest ?? box.defaultValue;
  if (box.value !== wanted) box.value = wanted;
  for (const button of document.querySelectorAll("#apply, #revert")) button.disabled = !unapplied();
}

export function enableText(app, act) {
  app.addEventListener("input", ({ target }) => {
    if (target.id !== "text") return;
    // The revision that the typing began from tells the server whether applying it would undo another change.
    localStorage.setItem(key, JSON.stringify({ text: target.value, seen: unapplied()?.seen ?? app.dataset.revision }));
    syncText();
  });
  app.addEventListener("click", async ({ target }) => {
    if (target.id === "apply") {
      const { text, seen } = unapplied();
      if (!(await act("set_text", { value: text }, seen))) return;
      document.getElementById("text").latest = text;
    } else if (target.id !== "revert") return;
    localStorage.removeItem(key);
    syncText();
  });
  syncText();
}
