// Make an element like its next version, touching only what differs, so that focus, scrolling and typing go on.

export function patch(old, next) {
  if (old.nodeType !== Node.ELEMENT_NODE) {
    if (old.nodeValue !== next.nodeValue) old.nodeValue = next.nodeValue;
    return;
  }
  if ("keep" in old.dataset) {
    if (old.matches("textarea")) old.latest = next.value;
    return;
  }
  const [value, checked] = [next.value, next.checked]; // before `next` gives up its children
  patchAttributes(old, next);
  patchChildren(old, next);
  if (old.matches("[type=checkbox], [type=radio]")) old.checked = checked;
  else if (old.matches("input[data-action], select") && !old.isBeingTyped && old.value !== value) old.value = value;
}

function patchAttributes(old, next) {
  const isThePersons = (name) => name === "open" || (name === "style" && old.matches("iframe"));
  for (const { name } of [...old.attributes]) {
    if (!next.hasAttribute(name) && !isThePersons(name)) old.removeAttribute(name);
  }
  for (const { name, value } of next.attributes) {
    if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
}

// Children are paired by their id, and those with none in their order. One that stays is not moved, as it would lose focus.
function patchChildren(old, next) {
  const keyOf = (node) => `${node.nodeName}#${node.id ?? ""}`;
  const spare = new Map();
  for (const child of old.childNodes) {
    if (!spare.has(keyOf(child))) spare.set(keyOf(child), []);
    spare.get(keyOf(child)).push(child);
  }
  const pairs = [...next.childNodes].map((child) => [spare.get(keyOf(child))?.shift(), child]);
  for (const child of [...spare.values()].flat()) child.remove();
  let place = old.firstChild;
  for (const [kept, child] of pairs) {
    if (kept) patch(kept, child);
    while (kept?.nodeType === Node.ELEMENT_NODE && place && place.nodeType !== Node.ELEMENT_NODE) {
      place = place.nextSibling; // text that is passed over here is moved when its turn comes
    }
    if (kept && kept === place) place = place.nextSibling;
    else old.insertBefore(kept ?? child, place);
  }
}
