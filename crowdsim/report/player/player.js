// Plays back the records that page.py hands over. It simulates nothing. Names go in as text, never as markup.
(() => {
  const data = JSON.parse(document.getElementById("player-data").textContent);
  const root = document.querySelector(".player");
  const part = Object.fromEntries([...root.querySelectorAll("[data-part]")].map((one) => [one.dataset.part, one]));
  const DAYS = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"];
  const SPEEDS = [[5, "5 s"], [30, "30 s"], [120, "2 min"], [600, "10 min"], [3600, "1 h"]];
  const MOST_SHOWN = 40;

  const rowsOf = (columns) => Object.values(columns)[0].map((_, row) =>
    Object.fromEntries(Object.entries(columns).map(([name, values]) => [name, values[row]])));
  const [people, tasks, labels, visits, duties] = [data.people, data.tasks, data.labels, data.visits, data.duties].map(rowsOf);
  const byClosing = [...tasks].sort((one, other) => one.end - other.end);
  const counted = data.untouched.reduce((sum, count) => sum + count, 0);
  const inGroup = data.groups.map(() => 0);
  for (const person of people) person.number = ++inGroup[person.group];
  for (const task of tasks) task.landings = [];
  for (const label of labels) if (label.chance >= 0) tasks[label.task].landings.push(label);
  const drawMap = data.map && playerMap(part.map, data, { people, tasks, labels, visits });
  const nameOf = (task) => (data.map ? data.map.names[task.site] : `${task.number}`);

  const during = (rows, now) => rows.filter((row) => row.start <= now && now < row.end);
  const figure = (count) => count.toLocaleString("en");
  const twoDigits = (count) => `${Math.floor(count)}`.padStart(2, "0");

  function element(tag, className, ...children) {
    const made = Object.assign(document.createElement(tag), { className });
    made.append(...children);
    return made;
  }

  function row(title, shown, more) {
    return [element("h4", "", title), element("div", "player-row", ...shown, more > 0 ? `and ${figure(more)} more` : "")];
  }

  function confidence(task, now) {
    const landed = task.landings.filter((label) => label.end <= now);
    const chance = (landed.at(-1) ?? task).chance / 10;
    return { chance, sure: Math.min(99.9, Math.max(chance, 100 - chance)), labels: task.labels + landed.length };
  }

  const percent = (sure) => `${sure > 99 ? sure.toFixed(1) : Math.floor(sure)}%`;

  function taskBox(task, now, isBusy) {
    const box = element("div", `player-task${isBusy ? " busy" : ""}`);
    const minutes = (now - task.start) / 60;
    const age = minutes < 100 ? `${Math.floor(minutes)} min` : minutes < 2880 ? `${Math.floor(minutes / 60)} h` : `${Math.floor(minutes / 1440)} d`;
    box.append(element("span", "", element("b", "", `${task.number}`), age));
    if (data.map) box.append(element("small", "", nameOf(task)));
    if (!data.isJudged[task.kind] || data.answers.length) return box;  // a bar has only two sides
    const { chance, sure, labels: count } = confidence(task, now);
    const bar = element("i", "");
    bar.style.cssText = `--from: ${Math.min(chance, 50)}%; --to: ${Math.max(chance, 50)}%; --side: ${chance > 50 ? "#b8560f" : "#17507a"}`;
    const leaning = chance === 50 ? "" : chance > 50 ? "+" : "−";
    box.append(bar, element("span", "", `${leaning}${percent(sure)}`, element("small", "", count > 5 ? `●×${count}` : "●".repeat(count))));
    return box;
  }

  function personBox(place, label, isAway, now) {
    const verb = !data.map ? "on" : label && now < label.start + label.travel ? "to" : "at";
    const doing = label ? `${label.collision ? "↷ " : ""}${verb} ${nameOf(tasks[label.task])}` : isAway ? "other duty" : "free";
    const state = label ? " busy" : isAway ? " away" : "";
    return element("div", `player-person${state}`, element("b", "", `No. ${people[place].number}`), element("small", "", doing));
  }

  function closedLine(task, now) {
    const isWrong = data.isJudged[task.kind] && task.decision >= 0 && task.decision !== task.truth;
    let fate = task.decision >= 0 ? "done" : data.isCheck[task.kind] ? "skipped" : "left unseen";
    if (data.answers.length) fate = data.answers[task.decision] ?? fate;
    else if (data.isJudged[task.kind] && task.decision >= 0) {
      const { chance } = confidence(task, now);
      fate = `${task.decision ? "positive" : "negative"}, ${percent(Math.min(99.9, task.decision ? chance : 100 - chance))}`;
    }
    return element("div", `player-closed${isWrong ? " wrong" : ""}`, `${nameOf(task)}: ${fate}${isWrong ? " ✕ wrong" : ""}`);
  }

  function draw(now) {
    const moment = data.sinceMonday + now;
    part.clock.textContent = `${DAYS[Math.floor(moment / 86400) % 7]} ${twoDigits((moment / 3600) % 24)}:${twoDigits((moment / 60) % 60)}`;
    part.time.setAttribute("aria-valuetext", part.clock.textContent);
    const [open, underWay] = [during(tasks, now), during(labels, now)];
    const busyTasks = new Set(underWay.map((label) => tasks[label.task]));
    const labelOf = new Map(underWay.map((label) => [label.person, label]));
    const away = new Set(during(duties, now).map((duty) => duty.person));
    const present = [...new Set([...during(visits, now).map((visit) => visit.person), ...labelOf.keys()])].sort((a, b) => a - b);
    const closed = byClosing.filter((task) => task.end >= 0 && task.end <= now);
    const collisions = labels.filter((label) => label.collision && label.start >= 0 && label.start <= now).length;

    part.counts.textContent = `Open: ${figure(open.length + counted)} · People: ${figure(present.length)} · Closed so far: ${figure(closed.length)}`
      + (data.hasAccuracy ? ` · Collisions: ${figure(collisions)}` : "");
    drawMap?.(now, open, present);
    part.open.replaceChildren(...data.classes.flatMap((name, kind) => {
      const own = open.filter((task) => task.kind === kind);
      const shown = own.filter((task, place) => place < MOST_SHOWN || busyTasks.has(task)).slice(0, 2 * MOST_SHOWN);
      const count = own.length + data.untouched[kind];
      if (!count && data.classes.length > 8) return [];
      return row(`${name || data.nouns.tasks}: ${figure(count)}`, shown.map((task) => taskBox(task, now, busyTasks.has(task))), count - shown.length);
    }));
    part.people.replaceChildren(...data.groups.flatMap((name, group) => {
      const own = present.filter((place) => people[place].group === group);
      const shown = own.slice(0, MOST_SHOWN).map((place) => personBox(place, labelOf.get(place), away.has(place), now));
      return row(`${name}: ${figure(own.length)}`, shown, own.length - shown.length);
    }));
    part.closed.replaceChildren(...closed.slice(-14).reverse().map((task) => closedLine(task, now)));
  }

  let now = 0;
  let timer = null;

  function goTo(time) {
    now = Math.min(time, data.length);
    part.time.value = now;
    draw(Math.floor(now));
  }

  function play(isOn) {
    clearInterval(timer);
    if (isOn && now >= data.length) now = 0;
    const step = () => (goTo(now + part.speed.value / 10), now >= data.length && play(false));
    timer = isOn ? setInterval(step, 100) : null;
    part.play.textContent = isOn ? "Pause" : "Play";
  }

  const backlog = Array.from({ length: 201 }, (_, step) => during(tasks, (data.length * step) / 200).length + counted);
  const top = Math.max(1, ...backlog);
  part.backlog.setAttribute("d", `M0 30${backlog.map((count, step) => `L${step} ${30 - (30 * count) / top}`).join("")}V30Z`);
  const usual = SPEEDS.find(([speed]) => data.length / speed <= 180) ?? SPEEDS.at(-1);
  part.speed.append(...SPEEDS.map(([speed, name]) => new Option(`${name} a second`, speed, false, speed === usual[0])));
  part.time.max = data.length;
  part.time.addEventListener("input", () => goTo(Number(part.time.value)));
  part.time.addEventListener("keydown", (event) => {
    const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (by) (event.preventDefault(), goTo(Math.max(0, now + (by * part.speed.value) / 2)));
  });
  part.play.addEventListener("click", () => play(!timer));
  root.hidden = false;
  goTo(Math.max(0, Math.min(data.length, ...labels.map((label) => label.start)))); // where the work begins
})();
