// The panels of --plot, drawn here so that they can follow the level and the window's width.

const LABEL_PITCH = 14;

const columnRange = ({ length }) => [0.5 - 0.01 * length, 0.5 + 1.01 * length];

function alongGene(fit, cut, width, openSite) {
  const { scale, sites } = fit;
  const { positions, heights, length } = scale;
  const lines = [cut, scale.usual].filter((line) => line !== null);
  const low = scale.is_probability ? 0 : smallest([...heights, ...lines], 0);
  const high = scale.is_probability ? 1 : largest([...heights, ...lines], 1);
  const margin = 0.03 * (high - low);
  const listed = listedRows(fit);
  const panel = new Panel({
    width,
    height: 220,
    top: listed.length ? 62 : 10,
    strip: scale.masked.length ? MASK_STRIP : 0,
    counts: "x",
    x: columnRange(scale),
    y: [low - margin, high + margin],
    xLabel: scale.position_label,
    yLabel: scale.height_label,
  });
  const r = length > width ? 1.4 : 2.6;
  const place = (row) => [panel.x(positions[row]), panel.y(heights[row])];
  const dot = ([x, y]) => `M${(x - r).toFixed(1)} ${y.toFixed(1)}a${r} ${r} 0 1 0 0 -0.01z`;
  panel.path(
    [...positions.keys()]
      .filter((row) => !sites.selected[row])
      .map(place)
      .map(dot)
      .join(""),
    "other",
  );
  const link = (shape, row) => panel.explain(shape, siteName(fit, row), () => openSite(row));
  for (const row of listed) link(panel.diamond(...place(row), r + 3), row);
  const labelled = labelSites(panel, fit, listed, link);
  panel.key(
    "chosen",
    labelled < listed.length ? `Selected (the ${labelled} strongest are named)` : "Selected",
  );
  if (cut !== null)
    panel.level(cut, "cut", `${scale.cut_label} (${brief(scale.is_log_p ? 10 ** -cut : cut)})`);
  if (scale.usual !== null) panel.level(scale.usual, "usual", scale.usual_label);
  markScreening(panel, scale);
  return panel.svg;
}

// Names as many of the strongest as fit above the panel, and returns their number.
function labelSites(panel, { scale, sites }, listed, link) {
  const room = Math.floor((panel.right - panel.left) / LABEL_PITCH);
  const strongest = listed.toSorted((a, b) => scale.heights[b] - scale.heights[a]).slice(0, room);
  const rows = strongest.sort((a, b) => scale.positions[a] - scale.positions[b]);
  const wanted = rows.map((row) => panel.x(scale.positions[row]));
  movedApart(wanted, panel.left, panel.right).forEach((x, n) => {
    panel.path(`M${wanted[n]} ${panel.top}L${x} ${panel.top - 10}`, "leader");
    const label = sites.residue ? residueLabel(sites, rows[n]) || "gap" : scale.positions[rows[n]];
    link(panel.upright(x + 4, panel.top - 13, label, "label"), rows[n]);
  });
  return rows.length;
}

function movedApart(wanted, left, right) {
  const slack = wanted.map((x, n) => x - n * LABEL_PITCH);
  const last = right - (wanted.length - 1) * LABEL_PITCH;
  return slack.map((_, n) => {
    const middle = (Math.max(...slack.slice(0, n + 1)) + Math.min(...slack.slice(n))) / 2;
    return Math.min(Math.max(middle, left), last) + n * LABEL_PITCH;
  });
}

function byLength(fit, alpha, width) {
  const sorted = Float64Array.from(fit.sites.q_value).sort();
  const listed = listedRows(fit).length;
  const reach = sorted.filter((q) => q < Math.max(0.25, 2 * alpha)).length;
  const curve = [...sorted.slice(0, Math.max(reach + 1, listed + 1, 10))];
  const top = largest(curve, alpha);
  const panel = new Panel({
    width,
    height: 160,
    counts: "x",
    x: [0, 1.03 * curve.length],
    y: [-0.03 * top, 1.05 * top],
    xLabel: "Sites in the list",
    yLabel: fit.scale.q_label,
  });
  const points = curve.map((q, n) => `${panel.x(n + 1)},${panel.y(q)}`).join(" ");
  panel.add("polyline", { points, class: "curve" });
  panel.level(alpha, "cut", `α = ${alpha}`);
  if (listed) {
    panel.diamond(panel.x(listed), panel.y(sorted[listed - 1]), 6);
    panel.key("chosen", `This list (${listed})`);
  }
  return panel.svg;
}

function spread({ thresholds }, alphaOfRun, width) {
  const counts = new Array(20).fill(0);
  const low = smallest(thresholds, Infinity);
  const step = (largest(thresholds, -Infinity) - low) / counts.length || 0.001;
  for (const value of thresholds)
    counts[Math.min(Math.floor((value - low) / step), counts.length - 1)]++;
  const panel = new Panel({
    width,
    height: 160,
    counts: "y",
    x: [low - step, low + (counts.length + 1) * step],
    y: [0, 1.05 * largest(counts, 1)],
    xLabel: `Threshold at α = ${alphaOfRun}`,
    yLabel: "Bootstrap replicates",
  });
  counts.forEach((count, bin) => {
    const [x, y] = [panel.x(low + bin * step), panel.y(count)];
    const width = panel.x(low + step) - panel.x(low) - 1;
    panel.add("rect", { x, y, width, height: panel.bottom - y, class: "other" });
  });
  const mean = thresholds.reduce((a, b) => a + b) / thresholds.length;
  panel.path(`M${panel.x(mean)} ${panel.top}V${panel.bottom}`, "cut");
  panel.key("cut", `Mean (${brief(mean)})`);
  return panel.svg;
}
