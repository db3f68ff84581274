// Values as people read them.

function shown(value) {
  if (value === null || value === undefined) return "";
  if (Array.isArray(value)) return value.map(shown).join(", ");
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (typeof value !== "number" || Number.isInteger(value)) return String(value);
  const size = Math.abs(value);
  if (size < 0.001) return value.toExponential(2);
  return size < 100 ? value.toPrecision(size < 0.1 ? 3 : 4) : value.toFixed(2);
}

function brief(value) {
  const rounded = Number(value.toPrecision(3));
  return rounded && Math.abs(rounded) < 0.001 ? rounded.toExponential() : String(rounded);
}

const grouped = (count) => count.toLocaleString("en");

function counted(count, one, many = `${one}s`) {
  return `${grouped(count)} ${count === 1 ? one : many}`;
}

function shortened(text, most) {
  const letters = [...text];
  if (letters.length <= most) return text;
  // Related names often differ only at the end.
  const end = Math.ceil(most / 3);
  return `${letters.slice(0, most - end - 1).join("")}…${letters.slice(-end).join("")}`;
}

// As in T81. Empty at a gap of the reference, and without one.
function residueLabel(sites, row) {
  const number = sites.residue?.[row] ?? null;
  return number === null ? "" : `${sites.amino_acid?.[row] ?? ""}${number}`;
}

function siteName({ sites, scale }, row) {
  const residue = residueLabel(sites, row);
  return `Site ${scale.positions[row]}${residue && ` (${residue})`}`;
}
