// Looks up the simulated point that the sliders name. Text goes in only as text, never as markup.
(() => {
  const panel = document.getElementById("what-if");
  const data = JSON.parse(document.getElementById("what-if-data").textContent);
  const sliders = [...panel.querySelectorAll("input")];
  const policy = panel.querySelector("select");
  const warnings = panel.querySelector(".warnings");
  const OVERALL = { met: "Every target is met.", missed: "This does not meet the targets.", unclear: "Too close to call." };
  const badge = (verdict) => (verdict ? [" ", document.getElementById("badge-" + verdict).content.cloneNode(true)] : []);

  function show() {
    let point = 0;
    sliders.forEach((slider, key) => {
      const value = data.values[key][slider.valueAsNumber];
      slider.parentNode.querySelector("output").textContent = value;
      slider.setAttribute("aria-valuetext", value);
      point = point * data.values[key].length + slider.valueAsNumber;
    });
    const found = data.points[point][policy.value];
    const [overall, cells, faults] = found || [null, [], []];
    document.getElementById("what-if-verdict").textContent = found
      ? OVERALL[overall] || ""
      : "This policy was not simulated at this point.";
    panel.querySelectorAll(".key-figures > div").forEach((card, figure) => {
      const [text, verdict, note] = cells[figure] || ["n/a", null, ""];
      card.querySelector(".value").replaceChildren(text, ...badge(verdict));
      card.querySelector(".note").textContent = note;
    });
    const item = (fault) => Object.assign(document.createElement("li"), { textContent: data.warnings[fault] });
    warnings.querySelector("ul").replaceChildren(...faults.map(item));
    warnings.hidden = !faults.length;
  }

  panel.addEventListener("input", show);
  panel.hidden = false;
  show();
})();
