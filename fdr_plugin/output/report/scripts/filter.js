// Which rows a typed filter means. Commas part alternatives; all words of one must match.

const NUMBERINGS = ["site", "residue"];
const EXACT_ONLY = ["amino_acid", "first_amino_acid", "composition"];

function filterOf(typed, columns) {
  const names = Object.keys(columns);
  const numbers = (columns.site ? NUMBERINGS : ["source_site", "residue"])
    .map((name) => columns[name])
    .filter(Boolean);
  const texts = names
    .filter((name) => !EXACT_ONLY.includes(name) && isText(columns[name]))
    .map((name) => columns[name]);
  const anyText = (test) => (row) => texts.some((cells) => test(shown(cells[row]).toLowerCase()));

  function wordTest(word) {
    const range = word.match(/^(-?\d+)(?:[-–](\d+))?$/);
    if (range && numbers.length) {
      const within = (number) =>
        number !== null && number >= range[1] && number <= (range[2] ?? range[1]);
      return (row) => numbers.some((cells) => within(cells[row]));
    }
    const inText = anyText((text) => text.includes(word));
    return (row) => residueLabel(columns, row).toLowerCase() === word || inText(row);
  }

  const wanted = typed.trim().toLowerCase();
  if (!wanted) return () => true;
  const isWholeName = anyText((text) => text === wanted);
  const alternatives = wanted
    .split(/[,;]/)
    .map((part) => part.match(/\S+/g)?.map(wordTest))
    .filter(Boolean);
  return (row) =>
    alternatives.some((tests) => tests.every((test) => test(row))) || isWholeName(row);
}

const isText = (cells) => cells.some((cell) => typeof cell === "string");
