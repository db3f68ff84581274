// The lists at a level. A list is always q <= alpha on the stored values.

const data = JSON.parse(byId("data").textContent);
const { genes, fits } = data;
const FLOAT_NOISE = 1e-9;
const isLevelFree = fits.every((fit) => fit === null || fit.follows_q);

const listedRows = ({ sites }) => [...sites.selected.keys()].filter((row) => sites.selected[row]);
const sum = (values) => values.reduce((total, value) => total + value, 0);

function selectAt(alpha, { q_value, selected }) {
  if (!isLevelFree) return;
  q_value?.forEach(
    (q, row) => (selected[row] = q === null ? null : q <= alpha * (1 + FLOAT_NOISE)),
  );
}

function selectAllAt(alpha) {
  selectAt(alpha, genes);
  fits.forEach((fit, row) => {
    if (fit === null) return;
    selectAt(alpha, fit.sites);
    genes.n_selected[row] = listedRows(fit).length;
  });
}

// The height of the cut that a run at this level would report; null if there is none, or it is not known.
function cutAt(alpha, fit) {
  if (alpha === data.alpha) return fit.scale.cut;
  if (fit.cuts) return fit.cuts.find(([level]) => level === alpha)?.[1] ?? null;
  const heights = listedRows(fit).map((row) => fit.scale.heights[row]);
  return heights.length ? smallest(heights, Infinity) : null;
}

function expectedFalse(fit) {
  const { posterior, p_value } = fit.sites;
  const listed = listedRows(fit);
  if (!listed.length) return null;
  if (posterior) return sum(listed.map((row) => 1 - posterior[row]));
  if (fit.n_nulls === null) return null;
  return Math.min(
    fit.n_nulls *
      largest(
        listed.map((row) => p_value[row]),
        0,
      ),
    listed.length,
  );
}

// The run's facts that hold at any level, and the list at this one.
function factsAt(alpha, fit) {
  if (alpha === data.alpha) return fit.facts;
  const listed = listedRows(fit).sort((a, b) => fit.scale.positions[a] - fit.scale.positions[b]);
  const expected = expectedFalse(fit);
  return [
    ...fit.facts.filter(([label]) => fit.lasting_facts.includes(label)),
    [
      "Selected",
      [counted(listed.length, "site"), shown(listed.map((row) => fit.scale.positions[row]))]
        .filter(Boolean)
        .join(": "),
    ],
    ...(expected === null ? [] : [["Expected", `${expected.toFixed(2)} false in the list`]]),
  ];
}

function studyHeadline() {
  const sites = `${counted(sum(genes.n_selected), "site")} selected, in ${counted(genes.n_selected.filter(Boolean).length, "gene")}`;
  const failed = genes.status.filter((status) => status === "failed").length;
  const chosen = genes.selected?.filter(Boolean).length;
  return [
    genes.selected && `${grouped(chosen)} of ${counted(fits.length - failed, "gene")} selected`,
    sites,
    data.branches.selected &&
      `${counted(data.branches.selected.filter(Boolean).length, "branch", "branches")} selected at α = ${data.alpha}`,
    failed && `${counted(failed, "gene")} failed`,
  ]
    .filter(Boolean)
    .join("; ");
}

// Fits of one gene list the same sites again, so their counts are never added.
function fitHeadline(row) {
  const expected = expectedFalse(fits[row]);
  const own = `${counted(genes.n_selected[row], "site")} selected${fits.length > 1 ? ` in ${fitName(row)}` : ""}`;
  const alike = fits.filter(
    (fit, other) => genes.gene[other] === genes.gene[row] && fit.sites.site,
  );
  const lists = alike.map((fit) => listedRows(fit).map((site) => fit.sites.site[site]));
  const inAny = [...new Set(lists.flat())];
  const inAll = inAny.filter((site) => lists.every((list) => list.includes(site)));
  return [
    expected === null ? own : `${own}, ${expected.toFixed(2)} expected to be false`,
    alike.length > 1 &&
      `the gene's ${alike.length} fits list ${counted(inAny.length, "different site")} and share ${inAll.length}`,
  ]
    .filter(Boolean)
    .join("; ");
}

const fitName = (row) => [genes.gene[row], genes.model?.[row]].filter(Boolean).join(", ");
