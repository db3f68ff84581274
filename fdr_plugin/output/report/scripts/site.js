// One site: the alignment round it beside the tree, with masks and the inferred changes.

const [ROW, CELL, FOCUS] = [20, 17, 52];
const RESIDUE_GROUPS = {
  AVLIMC: "fatty",
  FWYH: "ring",
  KR: "basic",
  DE: "acidic",
  STNQ: "polar",
  GP: "turn",
};

// A column is stored as runs in the order of `rows`, as in AAA12AAG3.
function codonsIn(alignment, column) {
  const runs = [...alignment.columns[column].matchAll(/(\D{3})(\d+)/g)];
  const inOrder = runs.flatMap(([, codon, count]) => new Array(Number(count)).fill(codon));
  return alignment.rows.map((row) => inOrder[row]);
}

// For each sequence, the reason that it is masked in this column, or undefined.
function masksIn(fit, column) {
  const here = fit.scale.masked.filter(({ first, last }) => first <= column && column <= last);
  const reasons = new Map(here.map(({ sequence, reason }) => [sequence, reason]));
  return fit.alignment.names.map((name) => reasons.get(name));
}

function showSite(fit, row) {
  const { alignment, sites } = fit;
  const column = sites.site?.[row];
  const values = [
    "posterior",
    "p_value",
    "q_value",
    "selected",
    "synonymous_rate",
    "nonsynonymous_rate",
    "artefact",
  ];
  const facts = values
    .filter((name) => shown(sites[name]?.[row]))
    .map((name) => [headerOf(name)[0], sites[name][row]]);
  const isHeld = Boolean(alignment?.columns[column]);
  byId("site-view").hidden = !isHeld;
  byId("no-alignment").hidden = isHeld;
  byId("no-alignment").textContent = fit.why_no_alignment;
  if (isHeld) {
    const { breakpoints, length } = fit.scale;
    const segment = breakpoints.filter((last) => last < column).length;
    const tree = alignment.trees[segment];
    if (tree && breakpoints.length)
      facts.push([
        "Tree",
        `that of columns ${(breakpoints[segment - 1] ?? 0) + 1}-${breakpoints[segment] ?? length}`,
      ]);
    const masks = masksIn(fit, column);
    const isKnown = (codon, tip) =>
      /^[ACGT]+$/.test(codon) && alignment.amino_acids[codon] !== "*" && !masks[tip];
    const known = codonsIn(alignment, column).map((codon, tip) =>
      isKnown(codon, tip) ? codon : null,
    );
    const changes = tree ? inferredChanges(tree.parents, known, alignment.amino_acids) : [];
    if (tree) facts.push(["Changes", changesInWords(changes, alignment.amino_acids)]);
    const masked = alignment.names.flatMap((name, tip) =>
      masks[tip] ? [`${name} (${masks[tip]})`] : [],
    );
    if (masked.length) facts.push(["Masked here", masked]);
    byId("code").textContent = alignment.code;
    byId("tree-key").hidden = !tree;
    drawSite(fit, column, tree, changes);
  }
  describe(byId("site-facts"), facts);
}

function replacement({ from, to }, aminoAcids) {
  return aminoAcids[from] === aminoAcids[to] ? null : `${aminoAcids[from]}→${aminoAcids[to]}`;
}

function changesInWords(changes, aminoAcids) {
  const replacements = changes.map((change) => replacement(change, aminoAcids)).filter(Boolean);
  const kinds = [...tally(replacements)].map(([kind, count]) =>
    count > 1 ? `${kind}\u00a0×${count}` : kind,
  );
  const some = kinds.length > 12 ? [...kinds.slice(0, 12), "…"] : kinds;
  return `${replacements.length} of amino acid${kinds.length ? ` (${shown(some)})` : ""}, ${changes.length - replacements.length} synonymous`;
}

function drawSite(fit, column, tree, changes) {
  const { alignment } = fit;
  const width = byId("site-view").clientWidth;
  const letters = lettersFor(alignment.names, width / 32);
  const namesWidth = letters * LETTER_WIDTH + 8;
  const reach = Math.max(
    1,
    Math.min(data.reach, Math.floor((width * (tree ? 0.7 : 1) - namesWidth - FOCUS) / (2 * CELL))),
  );
  const columns = Array.from({ length: 2 * reach + 1 }, (_, n) => column - reach + n).filter(
    (each) => alignment.columns[each],
  );
  const treeWidth = tree ? width - namesWidth - FOCUS - 2 * reach * CELL : 0;
  const rows = tree?.rows ?? alignment.rows;
  const y = (tip) => (rows[tip] + 1) * ROW;
  const ruler = new Drawing(width, 40, "Alignment columns");
  const view = new Drawing(
    width,
    (alignment.names.length + 1) * ROW,
    `The alignment round column ${column}`,
  );
  if (tree)
    drawChanges(
      new TreeDrawing(view, tree, { width: treeWidth, pitch: ROW }),
      changes,
      alignment.amino_acids,
    );
  drawNames(view, alignment.names, { x: treeWidth, y, letters });
  let x = treeWidth + namesWidth;
  for (const each of columns) {
    const isFocus = each === column;
    drawColumn(view, fit, each, { x, y, isFocus });
    ruler.upright(x + (isFocus ? FOCUS : CELL) / 2 + 4, 38, each, isFocus ? "strong" : "faint");
    x += isFocus ? FOCUS : CELL;
  }
  byId("site-drawing").replaceChildren(ruler.svg, view.svg);
}

function drawChanges(drawn, changes, aminoAcids) {
  for (const node of drawn.tree.foreground) drawn.mark(node, "foreground");
  for (const change of changes) {
    const [x, y] = drawn.middle(change.node);
    const label = replacement(change, aminoAcids);
    const dot = drawn.drawing.add("circle", {
      cx: x,
      cy: y,
      r: 3.5,
      class: label ? "chosen" : "silent",
    });
    drawn.drawing.explain(dot, `${change.from}→${change.to}`);
    if (label) drawn.drawing.text(Math.max(x, 16), y - 6, label, "middle change");
  }
}

// Beside the site, only what differs from a column's commonest amino acid is coloured.
function drawColumn(view, fit, column, { x, y, isFocus }) {
  const { names, amino_acids } = fit.alignment;
  const [codons, masks] = [codonsIn(fit.alignment, column), masksIn(fit, column)];
  const [commonest] = tally(
    codons.map((codon) => amino_acids[codon]).filter((letter) => letter !== "-"),
  ).keys();
  const width = isFocus ? FOCUS : CELL;
  codons.forEach((codon, tip) => {
    const letter = amino_acids[codon];
    const group = Object.entries(RESIDUE_GROUPS).find(([letters]) => letters.includes(letter))?.[1];
    const style = masks[tip] ? "masked" : (isFocus || letter !== commonest) && group;
    if (style) view.add("rect", { x, y: y(tip) - ROW / 2, width, height: ROW, class: style });
    const cell = view.text(
      x + width / 2,
      y(tip) + 4,
      isFocus ? `${letter} ${codon}` : letter,
      `cell ${style || "faint"}`,
    );
    view.explain(
      cell,
      `${names[tip]}, column ${column}: ${codon}${masks[tip] ? `; masked (${masks[tip]})` : ""}`,
    );
  });
  if (isFocus)
    view.add("rect", { x, y: ROW / 2, width, height: names.length * ROW, class: "axis focus" });
}
