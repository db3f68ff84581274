// The tree with its selected branches, beside a map of their sites.

const [TIP_PITCH, MOST_NAMED_TIPS, MAP_PITCH] = [14, 60, 54];

function branchTree({ names, tree, marks, is_foreground }, width, heightBeside) {
  const areNamed = names.length <= MOST_NAMED_TIPS;
  const pitch = Math.max(
    TIP_PITCH * Math.min(1, MOST_NAMED_TIPS / names.length),
    Math.min(heightBeside / names.length, 2 * TIP_PITCH),
  );
  const letters = areNamed ? lettersFor(names, width / 18) : 0;
  const treeWidth = width - letters * LETTER_WIDTH - 12;
  const drawing = new Drawing(
    width,
    (names.length + 1) * pitch + 12,
    "The tree with its marked branches",
  );
  const drawn = new TreeDrawing(drawing, tree, { width: treeWidth, pitch, top: 6 });
  if (areNamed) drawNames(drawing, names, { x: treeWidth, y: drawn.y, letters });
  marks.forEach(({ name, nodes }, n) => {
    for (const node of nodes) {
      drawing.explain(drawn.mark(node, is_foreground ? "foreground" : "branch"), name);
      const [x, y] = drawn.middle(node);
      if (!is_foreground) drawing.text(x, y - 4, n + 1, "middle change strong");
    }
  });
  return drawing.svg;
}

function branchSites({ marks, is_foreground }, scale, width, openColumn) {
  const panel = new Panel({
    width,
    height: marks.length * MAP_PITCH,
    counts: "x",
    x: columnRange(scale),
    y: null,
    xLabel: scale.position_label,
    yLabel: "",
  });
  marks.forEach(({ name, sites, changes }, n) => {
    const y = panel.top + n * MAP_PITCH + 24;
    if (!is_foreground) panel.text(panel.left - 8, y + 4, n + 1, "end change strong");
    panel.text(
      panel.left + 6,
      y - 10,
      shortened(name, Math.floor((width - 80) / LETTER_WIDTH)),
      "name",
    );
    panel.path(`M${panel.left} ${y}H${panel.right}`, "guide");
    if (!sites.length) panel.text(panel.left + 6, y + 16, "No site is listed", "faint");
    let taken = -Infinity;
    sites.forEach((site, index) => {
      const [x, label] = [panel.x(site), changes[index]];
      const link = (shape) => panel.explain(shape, label, openColumn(site));
      link(panel.diamond(x, y, 5, "chosen"));
      const half = (label.length * LETTER_WIDTH) / 2 + 2;
      const middle = Math.min(Math.max(x, panel.left + half), width - half);
      if (middle - half < taken) return;
      link(panel.text(middle, y + 18, label, "middle label"));
      taken = middle + half;
    });
  });
  return panel.svg;
}

function drawBranches(fit, width, openSite) {
  const map = fit?.branch_map;
  if (!map) return byId("branch-drawing").replaceChildren();
  const { positions } = fit.scale;
  if (map.is_foreground) {
    const sites = listedRows(fit).map((row) => positions[row]);
    Object.assign(map.marks[0], { sites, changes: sites.map(String) });
  }
  const [treeWidth, mapWidth] =
    width > 640 ? [0.42, 0.58].map((share) => Math.floor(share * width)) : [width, width];
  const openColumn = (column) =>
    positions.includes(column) ? () => openSite(positions.indexOf(column)) : null;
  byId("branch-drawing").replaceChildren(
    branchTree(map, treeWidth, treeWidth < width ? map.marks.length * MAP_PITCH : 0),
    map.marks.length
      ? branchSites(map, fit.scale, mapWidth, openColumn)
      : element("p", {}, "No branch is selected."),
  );
}
