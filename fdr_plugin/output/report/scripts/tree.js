// Draws a tree that the data has laid out, with one tip a row.

class TreeDrawing {
  constructor(drawing, tree, { width, pitch, top = 0 }) {
    Object.assign(this, { drawing, tree });
    this.x = (node) => 4 + tree.depths[node] * (width - 8);
    this.y = (node) => top + (tree.rows[node] + 1) * pitch;
    const tips = [...tree.parents.keys()].slice(0, smallest(tree.parents, Infinity));
    drawing.path(tips.map((tip) => `M${this.x(tip)} ${this.y(tip)}H${width}`).join(""), "guide");
    const joins = tree.parents.map(
      (parent, node) => `M${this.x(parent)} ${this.y(parent)}V${this.y(node)}H${this.x(node)}`,
    );
    drawing.path(joins.join(""), "axis");
  }

  mark(node, style) {
    return this.drawing.path(
      `M${this.x(this.tree.parents[node])} ${this.y(node)}H${this.x(node)}`,
      style,
    );
  }

  middle(node) {
    return [(this.x(this.tree.parents[node]) + this.x(node)) / 2, this.y(node)];
  }
}

function drawNames(drawing, names, { x, y, letters }) {
  names.forEach((name, tip) =>
    drawing.explain(drawing.text(x + 2, y(tip) + 4, shortened(name, letters), "name"), name),
  );
}

const lettersFor = (names, most) =>
  Math.min(
    largest(
      names.map((name) => name.length),
      2,
    ),
    Math.floor(most),
  );
