// Makes elements. Text only ever enters the page as text, never as markup.

const byId = (id) => document.getElementById(id);

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function describe(list, rows) {
  const pair = ([label, value]) => [element("dt", {}, label), element("dd", {}, shown(value))];
  list.replaceChildren(...rows.flatMap(pair));
}

// One unit is one pixel, so text keeps its size at every width.
class Drawing {
  constructor(width, height, ariaLabel) {
    // The parser gives the element its namespace, so the page need not hold an address.
    this.svg = element("div", { innerHTML: "<svg role='img'></svg>" }).firstChild;
    Object.assign(this.svg, { ariaLabel });
    this.resize(width, height);
  }

  resize(width, height) {
    const size = { width, height, viewBox: `0 0 ${width} ${height}` };
    for (const [name, value] of Object.entries(size)) this.svg.setAttribute(name, value);
  }

  add(tag, attributes, text = "", parent = this.svg) {
    const made = document.createElementNS(this.svg.namespaceURI, tag);
    for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
    made.textContent = text;
    return parent.appendChild(made);
  }

  path(d, style) {
    return this.add("path", { d, class: style });
  }

  text(x, y, text, style = "") {
    return this.add("text", { x, y, class: style }, text);
  }

  // Reads upwards from the point.
  upright(x, y, text, style = "") {
    return this.add("text", { transform: `translate(${x} ${y}) rotate(-90)`, class: style }, text);
  }

  // What a shape says under the pointer, and does on a click.
  explain(shape, tip, onclick = null) {
    this.add("title", {}, tip, shape);
    if (onclick === null) return;
    shape.onclick = onclick;
    shape.classList.add("link");
  }
}
