// Keeps the page in step with its place: a level, the fit that is open and the site that is open.

const [slider, typedLevel, dialog] = ["alpha", "alpha-typed", "site"].map(byId);
const FIT_TABLES = { sites: siteTable, masks: maskTable, branches: fitBranchTable };
const tables = {};
let place = { alpha: null, fit: null, site: null };
let cameFrom = null;
let isSiteAStep = false;

// A step is something that Back undoes.
function go(change, { isStep = true } = {}) {
  const next = { ...place, ...change };
  location[isStep ? "assign" : "replace"](addressOf(next));
  show(next);
}

function open(fit, site) {
  cameFrom = document.activeElement;
  isSiteAStep = site !== null;
  go({ fit, site });
  if (site === null) focusFit();
}

// A page that was opened on a site has nowhere to go back to.
function closeSite() {
  if (dialog.open || place.site === null) return;
  if (isSiteAStep) history.back();
  else go({ site: null }, { isStep: false });
}

function focusFit() {
  byId("fit-name").focus({ preventScroll: true });
  byId("fit").scrollIntoView();
}

function show(next) {
  const [isNewLevel, isNewFit, isNewSite] = ["alpha", "fit", "site"].map(
    (part) => next[part] !== place[part],
  );
  place = next;
  const { alpha, fit } = place;
  if (isNewLevel) showLevel();
  if (isNewLevel || isNewFit) {
    byId("count").textContent = data.is_study ? studyHeadline() : fitHeadline(fit);
    byId("fit").hidden = fit === null;
    if (isNewFit) {
      for (const [name, make] of Object.entries(FIT_TABLES))
        tables[name] = fits[fit] && make(fit, open);
    }
    if (fit !== null) showFit(fit, alpha);
    for (const name in FIT_TABLES) tables[name]?.draw();
    redrawPlots();
  }
  if (isNewLevel || isNewFit || isNewSite) showDialog();
}

function showLevel() {
  const { alpha } = place;
  selectAllAt(alpha);
  if (tables.study) selectAt(alpha, tables.study.columns);
  slider.value = alpha;
  if (Number(typedLevel.value) !== alpha) typedLevel.value = alpha;
  byId("reset").disabled = alpha === data.alpha;
  byId("caution").textContent = caution();
  tables.genes?.draw();
  tables.study?.draw();
}

function caution() {
  if (!isLevelFree)
    return "This method's list does not follow from its q-values, so the level is fixed.";
  if (place.alpha === data.alpha) return "";
  return `The run and its text used α = ${data.alpha}. A level chosen after seeing the list no longer carries its guarantee.`;
}

function redrawPlots(width = byId("plots").clientWidth) {
  if (place.fit === null) return;
  const openSite = (site) => open(place.fit, site);
  drawPlots(fits[place.fit], place.alpha, width, openSite);
  drawBranches(fits[place.fit], width, openSite);
}

function showDialog() {
  const { fit, site } = place;
  if (site === null) return dialog.close();
  if (!dialog.open) dialog.showModal();
  byId("site-name").textContent = `${siteName(fits[fit], site)} of ${fitName(fit)}`;
  showSite(fits[fit], site);
  const listed = listedRows(fits[fit]);
  const neighbours = {
    previous: listed.findLast((row) => row < site),
    next: listed.find((row) => row > site),
  };
  for (const [id, row] of Object.entries(neighbours)) {
    Object.assign(byId(id), {
      disabled: row === undefined,
      onclick: () => go({ site: row }, { isStep: false }),
    });
  }
}

function takeTypedLevel() {
  const alpha = Number(typedLevel.value.replace(",", "."));
  typedLevel.ariaInvalid = !isAllowedLevel(alpha);
  if (isAllowedLevel(alpha)) go({ alpha }, { isStep: false });
  const limit = data.most_alpha < 1 ? `at most ${data.most_alpha}` : "below 1";
  byId("caution").textContent = isAllowedLevel(alpha)
    ? caution()
    : `Type a level above 0 and ${limit}. The page still shows α = ${place.alpha}.`;
}

function startLevel() {
  const most = Math.min(data.most_alpha, Math.max(0.5, data.alpha));
  Object.assign(slider, { min: Math.min(0.001, data.alpha), max: most, disabled: !isLevelFree });
  const slid = () =>
    Math.min(
      Number(Number(slider.valueAsNumber.toFixed(3)).toPrecision(2)) || Number(slider.min),
      most,
    );
  // Browsers limit how often the address may change, so it waits for the end of a drag.
  slider.oninput = () => show({ ...place, alpha: slid() });
  slider.onchange = () => go({}, { isStep: false });
  Object.assign(typedLevel, { disabled: !isLevelFree, onchange: takeTypedLevel });
  byId("reset").onclick = () => go({ alpha: data.alpha }, { isStep: false });
}

function followAddress() {
  const before = place;
  show(placeInAddress());
  if (place.site !== before.site) isSiteAStep = false;
  if (place.fit === before.fit || place.site !== null || before.site !== null) return;
  if (place.fit === null) cameFrom?.focus();
  else focusFit();
}

function fitToPaper(isPrinting) {
  for (const table of Object.values(tables)) table?.fitToPaper(isPrinting);
  redrawPlots(isPrinting ? PRINTED_WIDTH : undefined);
}

function start() {
  startLevel();
  byId("genes").hidden = !data.is_study && fits.length === 1;
  byId("study").hidden = !data.is_study;
  if (!byId("genes").hidden) tables.genes = geneTable(open);
  if (data.is_study) tables.study = studyTable(open);
  tables.pairs = pairTable(open);
  tables.pairs?.draw();
  byId("pairs").hidden = !tables.pairs;
  byId("close").onclick = () => dialog.close();
  dialog.onclose = closeSite;
  addEventListener("hashchange", followAddress);
  addEventListener("resize", () => (redrawPlots(), showDialog()));
  addEventListener("beforeprint", () => fitToPaper(true));
  addEventListener("afterprint", () => fitToPaper(false));
  show(placeInAddress());
  if (data.is_study && place.fit !== null && place.site === null) focusFit();
}

start();
