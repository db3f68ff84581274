// One history with the fewest base changes that explains a column, by Sankoff's method.

// `codons` has one for each tip, or null where it is unknown. Returns {node, from, to} for each
// branch that changes. Parents come after their children, and the root has no entry in `parents`.
function inferredChanges(parents, codons, aminoAcids) {
  const counts = tally(codons.filter((codon) => codon !== null));
  const states = [...counts.keys()];
  if (states.length < 2) return [];
  // Of equally short histories, that with the fewest amino-acid changes is taken.
  const steps = (a, b) =>
    [...a].filter((base, n) => base !== b[n]).length +
    (aminoAcids[a] === aminoAcids[b] ? 0 : 1 / 1024);
  const costs = states.map((a) => states.map((b) => steps(a, b)));
  const below = Array.from({ length: parents.length + 1 }, (_, node) =>
    states.map((state) => ((codons[node] ?? state) === state ? 0 : Infinity)),
  );
  const through = (node, from) => below[node].map((cost, to) => cost + costs[from][to]);
  parents.forEach((parent, node) =>
    states.forEach((_, from) => (below[parent][from] += Math.min(...through(node, from)))),
  );

  const cheapest = (totals) => totals.indexOf(Math.min(...totals));
  const chosen = { [parents.length]: cheapest(below[parents.length]) };
  const changes = [];
  for (let node = parents.length - 1; node >= 0; node--) {
    const from = chosen[parents[node]];
    const totals = through(node, from);
    chosen[node] = totals[from] === Math.min(...totals) ? from : cheapest(totals);
    if (chosen[node] !== from) changes.push({ node, from: states[from], to: states[chosen[node]] });
  }
  return changes;
}

// Counts, commonest first.
function tally(values) {
  const counts = new Map();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return new Map([...counts].sort((a, b) => b[1] - a[1]));
}
