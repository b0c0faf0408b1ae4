// Draws the map that places.py hands over, and returns a function that shows it at one moment.
function playerMap(svg, data, { people, tasks, labels, visits }) {
  const map = data.map;
  const COLOURS = ["#332288", "#007a5e", "#882255", "#17507a", "#6b6b1f"];
  const FEW_SITES = 40;
  const radius = map.names.length > FEW_SITES ? 6 : 9;

  function shape(tag, attributes, ...children) {
    const made = document.createElementNS(svg.namespaceURI, tag);
    for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
    made.append(...children);
    return made;
  }

  function along(way, share) {
    const lengths = way.slice(1).map(([x, y], at) => Math.hypot(x - way[at][0], y - way[at][1]));
    let left = share * lengths.reduce((sum, length) => sum + length, 0);
    for (const [at, length] of lengths.entries()) {
      if (left < length) return way[at].map((from, axis) => from + ((way[at + 1][axis] - from) * left) / length);
      left -= length;
    }
    return way.at(-1);
  }

  tasks.forEach((task, row) => (task.site = map.taskSites[row]));
  visits.forEach((visit, row) => (visit.site = map.visitSites[row]));
  labels.forEach((label, row) => Object.assign(label, { way: map.ways[map.labelWays[row]], travel: map.labelTravel[row] }));

  // The point at which somebody is, and their way if they are on one.
  function whereabouts(person, now) {
    const visit = visits.findLast((one) => one.person === person && one.start <= now);
    const label = labels.findLast((one) => one.person === person && one.start <= now);
    if (!label || (visit && label.end <= Math.min(visit.start, now))) return { point: map.points[visit.site] };
    const share = label.travel ? (now - label.start) / label.travel : 1;
    return { point: along(label.way, share), way: share < 1 ? label.way : null };
  }

  const dots = map.points.map(([cx, cy], site) => shape("circle", { cx, cy, r: radius }, shape("title", {}, map.names[site])));
  const named = map.names.length > FEW_SITES ? map.bases : [...map.names.keys()];
  const moving = shape("g", {});
  svg.setAttribute("viewBox", `0 0 ${map.size.join(" ")}`);
  svg.append(
    shape("path", { class: "streets", d: map.streets }),
    ...map.bases.map((site) => shape("rect", { x: map.points[site][0] - 14, y: map.points[site][1] - 14, width: 28, height: 28 })),
    shape("g", { class: "sites" }, ...dots),
    ...named.map((site) => shape("text", { x: map.points[site][0], y: map.points[site][1] + 29 }, map.names[site])),
    moving,
  );

  return (now, open, present) => {
    const sitesWith = (isCheck) => new Set(open.filter((task) => data.isCheck[task.kind] === isCheck).map((task) => task.site));
    const [checks, calls] = [sitesWith(true), sitesWith(false)];
    dots.forEach((dot, site) => dot.setAttribute("class", calls.has(site) ? "call" : checks.has(site) ? "due" : ""));
    const crowd = new Map();
    moving.replaceChildren(...present.flatMap((person) => {
      const { point, way } = whereabouts(person, now);
      const { group, number } = people[person];
      const colour = COLOURS[group % COLOURS.length];
      const beside = crowd.get(`${point}`) ?? 0; // those at one spot stand in a row
      crowd.set(`${point}`, beside + 1);
      const marker = shape(
        "g",
        { class: "patrol", transform: `translate(${point[0] + 22 * beside} ${point[1] - (way ? 0 : 20)})` },
        shape("circle", { r: 13, fill: colour }),
        shape("text", { y: 5 }, `${number}`),
        shape("title", {}, `${data.groups[group]}, No. ${number}`),
      );
      return way ? [shape("polyline", { points: way.join(" "), stroke: colour }), marker] : [marker];
    }));
  };
}
