// Keeps the level, the open fit and the open site in the address, for Back, reloads and links.

const fitKeys = new Map();
for (const row of fits.keys()) {
  const name = fitName(row);
  fitKeys.set(fitKeys.has(name) ? `${name} (${row + 1})` : name, row);
}
const keyOfFit = [...fitKeys.keys()];

const isAllowedLevel = (alpha) => isLevelFree && alpha > 0 && alpha < 1 && alpha <= data.most_alpha;

// `fit` and `site` are rows, or null.
function placeInAddress() {
  const given = new URLSearchParams(location.hash.slice(1));
  const alpha = Number(given.get("alpha"));
  const fit = fitKeys.get(given.get("fit")) ?? (data.is_study ? null : 0);
  const site = fits[fit]?.scale.positions.indexOf(Number(given.get("site"))) ?? -1;
  return { alpha: isAllowedLevel(alpha) ? alpha : data.alpha, fit, site: site < 0 ? null : site };
}

function addressOf({ alpha, fit, site }) {
  const given = new URLSearchParams();
  if (fit !== null) given.set("fit", keyOfFit[fit]);
  if (site !== null) given.set("site", fits[fit].scale.positions[site]);
  if (alpha !== data.alpha) given.set("alpha", alpha);
  // An empty fragment would scroll to the top.
  return `${location.href.split("#")[0]}#${String(given) || "all"}`;
}
