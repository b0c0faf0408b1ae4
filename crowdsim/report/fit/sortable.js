// A click on a heading sorts its table by that column, and another click reverses the order.
for (const table of document.querySelectorAll(".sortable table")) {
  const headings = [...table.tHead.rows[0].cells];
  const byName = new Intl.Collator(undefined, { numeric: true }).compare;
  const figure = cell => parseFloat(cell.querySelector(".mean").textContent.replace(/[^\d.]/g, ""));

  headings.forEach((heading, column) => {
    const button = document.createElement("button");
    button.append(...heading.childNodes);
    heading.append(button);
    button.addEventListener("click", () => {
      const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
      headings.forEach(each => each.removeAttribute("aria-sort"));
      heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
      const rows = [...table.tBodies[0].rows].sort((first, second) => {
        const [a, b] = [first.cells[column], second.cells[column]];
        if (column === 0) return sign * byName(a.firstChild.textContent, b.firstChild.textContent);
        // Someone without a figure comes last either way.
        return isNaN(figure(a)) - isNaN(figure(b)) || sign * (figure(a) - figure(b)) || 0;
      });
      table.tBodies[0].append(...rows);
    });
  });
}
