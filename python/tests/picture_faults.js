// Measures a picture in the browser's own fonts. The benchmarks use it too.
(svg) => {
  const all = (selector) => [...svg.querySelectorAll(selector)];
  const meet = (a, b) =>
    a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
  const labels = all(".label").map((label) => label.getBBox());
  const boxes = [...labels, ...all(".state").map((state) => state.getBBox())];
  const points = all(".edge path").flatMap((path) =>
    Array.from({ length: path.getTotalLength() / 2 }, (_, at) => path.getPointAtLength(2 * at)),
  );
  const isCrossed = (box) => points.some(({ x, y }) => meet(box, { x, y, width: 0, height: 0 }));

  const ending = new Set(all(".state.end").map((state) => state.dataset.state));
  const edges = all(".edge").map((edge) => edge.dataset);
  for (const state of ending) {
    for (const { from, to } of edges) if (to === state) ending.add(from);
  }
  return {
    overlaps: boxes.filter((a, at) => boxes.slice(0, at).some((b) => meet(a, b))).length,
    crossedLabels: labels.filter(isCrossed).length,
    deadEnds: all(".state").length - ending.size,
    edges: edges.length,
    // Without the figures, and with a space at each end of a word, wherever the lines break.
    words: ` ${all(".label text:not(.figure)")
      .map((line) => line.textContent.replace(/ [<>]?[\d.]+%$|^and \d+ more$/, "").trim())
      .join(" ")} `.replaceAll("\u00a0", " "),
  };
};
