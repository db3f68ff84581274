// The page's tables: the genes or fits, and the sites, masks and branches of one fit or of a study.

const SITE_HINT = "Filter: 81, T81, 80-90";
const IN_A_STUDYS_LIST = [
  "gene",
  "site",
  "source_site",
  "residue",
  "posterior",
  "p_value",
  "q_value",
  "selected",
  "gap_share",
  "artefact",
];

const strongestFirst = (columns) =>
  columns.q_value ? { sortBy: "q_value" } : { sortBy: "selected", descending: true };

function geneTable(open) {
  const order = genes.q_value ? { sortBy: "q_value" } : { sortBy: "n_selected", descending: true };
  return new Table(byId("gene-table"), genes, {
    ...(data.is_study ? order : { sortBy: "gene" }),
    hint: "Filter by name",
    fileName: data.is_study ? "study genes" : "fits",
    hidden: data.gene_facts,
    isSelected: (row) => (genes.selected ? genes.selected[row] : genes.n_selected[row] > 0),
    links: { gene: (fit) => open(fit, null), model: (fit) => open(fit, null) },
  });
}

function namedSites(fit) {
  const { sites } = fits[fit];
  const repeated = (name) => sites.selected.map(() => genes[name]?.[fit] ?? null);
  return { gene: repeated("gene"), model: repeated("model"), ...sites };
}

function siteTable(fit, open) {
  const columns = namedSites(fit);
  const link = (site) => open(fit, site);
  return new Table(byId("site-table"), columns, {
    ...strongestFirst(columns),
    hint: SITE_HINT,
    fileName: `${fitName(fit)} sites`,
    hidden: ["gene", "model"],
    isSelected: (site) => columns.selected[site],
    links: { [columns.site ? "site" : "source_site"]: link, residue: link },
  });
}

// A stretch opens on its middle site, if the page holds that.
function maskTable(fit, open) {
  const { masked, positions } = fits[fit].scale;
  const columns = Object.fromEntries(
    ["sequence", "first", "last", "reason"].map((name) => [name, masked.map((mask) => mask[name])]),
  );
  const link = (row) =>
    open(fit, positions.indexOf(Math.floor((masked[row].first + masked[row].last) / 2)));
  const hasEverySite = positions.length === fits[fit].scale.length;
  return new Table(byId("mask-table"), columns, {
    sortBy: "first",
    hint: "Filter",
    fileName: `${fitName(fit)} masks`,
    links: hasEverySite ? { sequence: link } : {},
  });
}

function branchTable(parent, columns, options) {
  parent.replaceChildren();
  if (!columns?.gene?.length) return null;
  return new Table(parent, columns, {
    sortBy: "q_value",
    hint: "Filter by name",
    isSelected: (row) => columns.selected[row],
    onlySelected: columns.selected.includes(true),
    ...options,
  });
}

const fitBranchTable = (fit) =>
  branchTable(byId("branch-table"), fits[fit].branches, {
    fileName: `${fitName(fit)} branches`,
    hidden: ["gene", "tips", "sites"],
  });

function pairTable(open) {
  const gene = (row) => open(genes.gene.indexOf(data.branches.gene[row]), null);
  return branchTable(byId("pair-table"), data.branches, {
    fileName: "study branches",
    hidden: ["tips", "sites"],
    links: { gene },
  });
}

// One of the fits' tables after another. `origins` has each row's fit, and its row there.
function stacked(tableOf) {
  const tables = fits.map((fit, row) => (fit && tableOf(row)) ?? { selected: [] });
  const origins = tables.flatMap((table, fit) => table.selected.map((_, row) => [fit, row]));
  const names = [
    ...new Set(["gene", ...tables.filter((table) => table.gene).flatMap(Object.keys), "selected"]),
  ];
  const columns = Object.fromEntries(
    names.map((name) => [name, origins.map(([fit, row]) => tables[fit][name]?.[row] ?? null)]),
  );
  return { columns, origins };
}

function studyTable(open) {
  const { columns, origins } = stacked(namedSites);
  const link = (row) => open(...origins[row]);
  return new Table(byId("study-table"), columns, {
    ...strongestFirst(columns),
    hint: "Filter: a gene, 81, T81",
    fileName: "study sites",
    onlySelected: true,
    hidden: Object.keys(columns).filter((name) => !IN_A_STUDYS_LIST.includes(name)),
    isSelected: (row) => columns.selected[row],
    links: {
      gene: (row) => open(origins[row][0], null),
      [columns.site ? "site" : "source_site"]: link,
      residue: link,
    },
  });
}
