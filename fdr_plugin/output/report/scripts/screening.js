// Masks and breakpoints on the panel along the gene.

const MASK_STRIP = 24;

function markScreening(panel, { masked, mask_lanes, breakpoints }) {
  const lane =
    (MASK_STRIP - 3) /
    largest(
      mask_lanes.map((place) => place + 1),
      3,
    );
  masked.forEach(({ sequence, first, last, reason }, n) => {
    const [x, y] = [panel.x(first - 0.5), panel.bottom - MASK_STRIP + lane * mask_lanes[n]];
    const bar = panel.add("rect", {
      x,
      y,
      width: Math.max(panel.x(last + 0.5) - x, 1.5),
      height: 0.8 * lane,
      class: "mask",
    });
    panel.explain(bar, `${sequence}, ${first}-${last}: ${reason}`);
  });
  for (const column of breakpoints) {
    const line = panel.path(`M${panel.x(column + 0.5)} ${panel.top}V${panel.bottom}`, "breakpoint");
    panel.explain(line, `The tree changes after column ${column}`);
  }
  if (masked.length) panel.key("mask", "Masked");
  if (breakpoints.length) panel.key("breakpoint", "Breakpoint");
}
