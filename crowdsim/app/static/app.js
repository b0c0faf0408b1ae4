// Send what the person does to the server, and keep the page in step with it. All state is there.
import { patch } from "./patch.js";
import { enableDragging, isDragging } from "./shifts.js";
import { enableText, syncText } from "./text.js";

const app = document.getElementById("app");
const tab = crypto.randomUUID();
let queue = Promise.resolve();
let pending = 0; // actions on their way: a screen made before they land would undo them for a moment
let waiting = new AbortController();
let shown = app.dataset.version;

// The secret has gone into a cookie, and should not stay in the history.
if (location.pathname === "/") {
  const file = app.dataset.file ? `?${new URLSearchParams({ file: app.dataset.file })}` : "";
  history.replaceState(null, "", `/${app.dataset.screen}${file}`);
}

function say(text, kind = "") {
  const message = document.getElementById("message");
  Object.assign(message, { textContent: text, className: kind });
  clearTimeout(say.timer);
  if (!kind) say.timer = setTimeout(() => say("", "none"), 5000);
}

function ask({ ask: text, yes, no }) {
  const dialog = document.getElementById("question");
  const [refuse, agree] = dialog.querySelectorAll("button");
  document.getElementById("question-text").textContent = text;
  [refuse.textContent, agree.textContent, dialog.returnValue] = [no, yes, ""];
  dialog.showModal();
  return new Promise((done) => dialog.addEventListener("close", () => done(dialog.returnValue === "yes"), { once: true }));
}

const STOPPED = "The app has stopped. Your edits so far are kept: start it again, and open the address that it prints.";

// Carry out the server's reply, and tell whether the action was done.
function follow(reply) {
  say(reply.fault ?? reply.say ?? "", reply.fault ? "fault" : "");
  if (reply.faults) showFaults(reply.faults);
  if (reply.go) (pending += 1), location.assign(reply.go); // this page has nothing more to show
  return !(reply.fault || reply.faults || reply.ask);
}

function showFaults(faults) {
  for (const box of app.querySelectorAll("form input")) {
    box.setAttribute("aria-invalid", box.name in faults);
    document.getElementById(`${box.name}-fault`).textContent = faults[box.name] ?? "";
  }
  app.querySelector("[aria-invalid=true]").focus();
}

function act(action, values = {}, seen = app.dataset.revision ?? "") {
  const post = async (confirmed) => {
    const body = JSON.stringify({ action, file: app.dataset.file, tab, seen, confirmed, arguments: values });
    return (await fetch("/act", { method: "POST", body, keepalive: body.length < 10000 })).json();
  };
  pending += 1;
  waiting.abort();
  if (app.dataset.figures) app.dataset.figures = "asked";
  queue = queue
    .then(async () => {
      const reply = await post(false);
      return follow(reply.ask && (await ask(reply)) ? await post(true) : reply);
    })
    .catch(() => follow({ fault: STOPPED }))
    .finally(() => ((pending -= 1), (shown = "none")));
  return queue;
}

async function watch() {
  const pause = (milliseconds) => new Promise((done) => setTimeout(done, milliseconds));
  for (;;) {
    await queue;
    // A browser has few connections to one server, so tabs out of sight leave them to the others.
    if (pending || document.hidden || isDragging()) {
      await pause(50);
      continue;
    }
    waiting = new AbortController();
    try {
      // Through the browser's cache, a reload of this address would queue behind the wait.
      const response = await fetch(location.href, { headers: { "x-version": shown }, cache: "no-store", signal: waiting.signal });
      if (response.status === 403) throw new Error();
      if (document.getElementById("message").textContent === STOPPED) say("");
      if (response.status !== 204) show(await response.text());
    } catch (error) {
      if (error.name === "AbortError") continue;
      await pause(1000); // leaving the page ends the request too
      say(STOPPED, "fault");
    }
  }
}

function show(html) {
  if (pending || isDragging()) return;
  const next = new DOMParser().parseFromString(html, "text/html").getElementById("app");
  const { revision, editedIn, version } = next.dataset;
  if (revision !== app.dataset.revision && editedIn && editedIn !== tab) say("This was just changed in another tab.");
  shown = version;
  patch(app, next);
  syncText();
}

function argumentsOf(element) {
  return JSON.parse(element.dataset.arguments);
}

function valueOf(element) {
  if (element.matches("fieldset")) return [...element.querySelectorAll(":checked")].map((box) => box.value).join(", ");
  return element.type === "checkbox" ? element.checked : element.value;
}

app.addEventListener("input", ({ target }) => (target.isBeingTyped = target.matches("input:not([type])")));
app.addEventListener("focusout", ({ target }) => (target.isBeingTyped = false));

app.addEventListener("change", ({ target }) => {
  if (target.type === "file") return upload(target.files[0], target);
  const element = target.closest("[data-action]:not(form)");
  if (!element) return;
  target.isBeingTyped = false;
  if ("atLeastOne" in element.dataset && !valueOf(element)) {
    target.checked = true;
    return say("A shift needs at least one day. To stand it down, give it no posts.");
  }
  act(element.dataset.action, { ...argumentsOf(element), value: valueOf(element) });
});

app.addEventListener("click", (event) => {
  const { target } = event;
  const button = target.closest("button[data-action]");
  const link = target.closest("a[href]:not([download], [target])");
  if (button) act(button.dataset.action, argumentsOf(button));
  if (target.dataset.step) {
    const box = target.parentElement.querySelector("input");
    box.value = Math.max(0, (parseInt(box.value) || 0) + Number(target.dataset.step));
    box.dispatchEvent(new Event("change", { bubbles: true }));
  }
  if (!link || event.ctrlKey || event.metaKey) return;
  if ("inPlace" in link.dataset) {
    event.preventDefault();
    history.replaceState(null, "", link.href);
    shown = "none";
    waiting.abort();
  } else if (pending) {
    event.preventDefault(); // the edit that leaving a box has just made must land first
    queue.then(() => location.assign(link.href));
  }
});

app.addEventListener("submit", async (event) => {
  event.preventDefault();
  const form = event.target;
  const values = { ...argumentsOf(form), ...Object.fromEntries(new FormData(form)) };
  const naming = form.closest("details.naming");
  if ((await act(form.dataset.action, values)) && naming) {
    naming.open = false;
    form.reset();
    naming.querySelector("summary").focus();
  }
});

app.addEventListener("toggle", ({ target }) => target.matches(".naming[open]") && target.querySelector("input").focus(), true);

document.addEventListener("click", ({ target }) => {
  for (const naming of app.querySelectorAll(".naming[open]")) naming.open = naming.contains(target);
  if (target.id === "message") say("");
});

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") app.querySelector(".naming[open] summary")?.click();
  if (!(event.ctrlKey || event.metaKey) || !app.dataset.revision) return;
  const key = event.key.toLowerCase();
  const action = { s: "save", y: "redo", z: event.shiftKey ? "redo" : "undo" }[key];
  const isTyping = event.target.isBeingTyped || event.target.matches("textarea");
  if (!action || (isTyping && key !== "s")) return;
  event.preventDefault();
  if (isTyping) event.target.blur();
  act(action);
});

// A chooser with a path is that of a key which names a file. The file then goes beside the scenario.
async function upload(file, chooser) {
  if (!file || !chooser) return;
  const { most, path } = chooser.dataset;
  if (file.size > most * 1e6) return say(`The file is over the app's limit of ${most} MB. Zip it, or keep fewer months.`, "fault");
  say(`Reading ${file.name}…`);
  const sent = fetch(`/upload?${new URLSearchParams({ name: file.name, ...(path && { beside: "" }) })}`, { method: "PUT", body: file });
  const reply = await sent.then((response) => response.json()).catch(() => ({ fault: "The file could not be read." }));
  chooser.value = ""; // so that the same file can be chosen again
  if (follow(reply) && path) act("set_key", { path: JSON.parse(path), kind: "text", value: reply.name });
}

// Left to itself, a browser would leave the app to show a file that is dropped on it.
for (const type of ["dragover", "drop"]) {
  document.addEventListener(type, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    if (type === "drop") upload(event.dataTransfer.files[0], app.querySelector(".drop [type=file]"));
  });
}

window.addEventListener("message", ({ source, data }) => {
  const player = document.getElementById("player");
  if (player && source === player.contentWindow) player.style.height = `${Number(data.height)}px`;
});

window.addEventListener("pageshow", ({ persisted }) => persisted && location.reload());

function showFault() {
  if (location.hash !== "#fault") return;
  app.querySelector(".at-fault")?.scrollIntoView({ block: "center" });
  app.querySelector("[aria-invalid=true]")?.focus();
  history.replaceState(null, "", location.pathname + location.search);
}
window.addEventListener("hashchange", showFault);

enableDragging(app, act);
enableText(app, act);
showFault();
watch();
