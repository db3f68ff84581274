// The section of the fit that is open.

function showMethods({ methods, references }) {
  byId("methods").textContent = methods;
  byId("references").replaceChildren(...references.map((text) => element("li", {}, text)));
}

function geneFacts(row) {
  const names = Object.keys(genes).filter(
    (name) => !["gene", "notes"].includes(name) && genes[name][row] !== null,
  );
  return names.map((name) => [headerOf(name)[0], genes[name][row]]);
}

function notesAt(alpha, row) {
  if (data.is_study) return [genes.notes?.[row]].filter(Boolean);
  return [...fits[row].notes, ...(alpha === data.alpha ? fits[row].notes_at_alpha : [])];
}

function whatIsLeftOut(row) {
  if (genes.status?.[row] === "failed")
    return "This gene failed and was left out of the study, so nothing is known of its sites.";
  const held = fits[row]?.sites.selected.length ?? 0;
  if (held === genes.n_sites[row]) return "";
  const all = counted(genes.n_sites[row], "site");
  if (held)
    return `This page holds the strongest ${grouped(held)} of this gene's ${all}; sites.tsv has them all.`;
  return `None of this gene's ${all} reaches q ≤ ${data.most_alpha}; sites.tsv has them all.`;
}

function showFit(row, alpha) {
  const fit = fits[row];
  byId("fit-name").textContent = fitName(row);
  byId("left-out").textContent = whatIsLeftOut(row);
  byId("notes").replaceChildren(...notesAt(alpha, row).map((note) => element("li", {}, note)));
  byId("masks").hidden = !fit?.scale.masked.length;
  byId("branches").hidden = !fit?.branch_map && !fit?.branches?.gene.length;
  byId("branches-name").textContent = fit?.branch_map?.is_foreground
    ? "Foreground"
    : `Branches, at α = ${data.alpha}`;
  byId("sites").hidden = fit === null;
  describe(byId("facts"), data.is_study ? geneFacts(row) : factsAt(alpha, fit));
  describe(byId("model-fit"), fit?.model_fit ?? []);
  byId("model").hidden = !fit?.model_fit?.length;
  if (fit?.methods) showMethods(fit);
}

function drawPlots(fit, alpha, width, openSite) {
  if (fit === null) return byId("plots").replaceChildren();
  const isBootstrap = fit.scale.thresholds.length > 0;
  const lowerWidth = isBootstrap && width > 640 ? Math.floor(width / 2) : width;
  const panels = [alongGene(fit, cutAt(alpha, fit), width, openSite)];
  if (fit.sites.q_value?.length && !data.is_study) panels.push(byLength(fit, alpha, lowerWidth));
  if (isBootstrap) panels.push(spread(fit.scale, data.alpha, lowerWidth));
  byId("plots").replaceChildren(...panels);
}
