// Drag a shift's bar to move it, or one of its ends to stretch it. Times are minutes from midnight.

const DAY = 24 * 60;
const STEP = 30;
let drag = null;

export const isDragging = () => drag !== null;

const inDay = (minutes) => ((minutes % DAY) + DAY) % DAY;
const clock = (minutes) => [Math.floor(inDay(minutes) / 60), inDay(minutes) % 60].map((n) => `${n}`.padStart(2, "0")).join(":");
const between = (least, value, most) => Math.max(least, Math.min(most, value));

function shiftOf(track) {
  return { start: Number(track.dataset.start), length: Number(track.dataset.length), breaks: JSON.parse(track.dataset.breaks) };
}

// Breaks go along when the whole shift moves.
function changed({ start, length, breaks }, handle, by) {
  if (handle === "end") return { start, length: between(STEP, length + by, DAY), breaks };
  if (handle === "start") {
    const stretched = between(STEP, length - by, DAY);
    return { start: inDay(start + length - stretched), length: stretched, breaks };
  }
  return { start: inDay(start + by), length, breaks: breaks.map((pair) => pair.map((time) => inDay(time + by))) };
}

function draw(track, { start, length, breaks }) {
  Object.assign(track.dataset, { start, length, breaks: JSON.stringify(breaks) });
  const [first, second = track.appendChild(first.cloneNode(false))] = track.querySelectorAll(".piece");
  const place = (piece, from, to) => {
    Object.assign(piece.style, { left: `${(100 * from) / DAY}%`, width: `${(100 * (to - from)) / DAY}%` });
    piece.hidden = to <= from;
  };
  place(first, start, Math.min(start + length, DAY));
  place(second, 0, start + length - DAY);
  const lane = track.closest(".lane");
  lane.querySelector(".start").value = clock(start);
  lane.querySelector(".end").value = clock(start + length);
}

export function enableDragging(app, act) {
  const send = (track, before) => {
    const { start, length, breaks } = shiftOf(track);
    if (start === before.start && length === before.length) return;
    const moved = length === before.length ? breaks : [];
    act("move_shift", { path: JSON.parse(track.dataset.path), start, end: start + length, breaks: moved });
  };

  app.addEventListener("pointerdown", (event) => {
    const track = event.target.closest(".piece")?.closest(".track[data-path]");
    if (!track || event.button) return;
    drag = { track, from: event.clientX, before: shiftOf(track), handle: event.target.dataset.handle };
    track.setPointerCapture(event.pointerId);
  });
  app.addEventListener("pointermove", (event) => {
    if (!drag) return;
    const minutes = ((event.clientX - drag.from) / drag.track.clientWidth) * DAY;
    draw(drag.track, changed(drag.before, drag.handle, Math.round(minutes / STEP) * STEP));
  });
  for (const type of ["pointerup", "pointercancel"]) {
    app.addEventListener(type, () => {
      if (drag && type === "pointercancel") draw(drag.track, drag.before);
      if (drag) send(drag.track, drag.before);
      drag = null;
    });
  }
  app.addEventListener("keydown", (event) => {
    const track = event.target.closest(".track[data-path]");
    const by = { ArrowLeft: -STEP, ArrowRight: STEP }[event.key];
    if (!track || !by) return;
    event.preventDefault();
    const before = shiftOf(track);
    draw(track, changed(before, event.shiftKey ? "end" : undefined, by));
    send(track, before);
  });
}
