// A table that sorts and filters. Copy, download and print take every row that matches.

const FIRST_ROWS = 500;
const LONGEST_UNBROKEN = 14;
const PRINTED_WIDTH = 680; // Pixels within the margins of A4 and of Letter.

class Table {
  // `columns` maps names to arrays, and `hidden` ones are only exported. `links` maps a column's
  // name to what a click on its cell does with the row.
  constructor(parent, columns, options) {
    const defaults = {
      hidden: [],
      links: {},
      descending: false,
      onlySelected: false,
      most: FIRST_ROWS,
    };
    Object.assign(this, defaults, options, { columns });
    const hidden = columns.residue ? [...this.hidden, "amino_acid"] : this.hidden;
    this.names = Object.keys(columns).filter((name) => !hidden.includes(name));
    this.styles = this.names.map((name) => styleOf(columns[name]));
    this.heads = this.names.map((name, column) => this.head(name, column));
    this.body = element("tbody");
    this.table = element(
      "table",
      {},
      element("thead", {}, element("tr", {}, ...this.heads)),
      this.body,
    );
    this.box = element("div", { className: "scroll" }, this.table);
    parent.replaceChildren(this.tools(), this.box);
  }

  tools() {
    const oninput = () => this.drawFromTop();
    this.search = element("input", {
      type: "search",
      placeholder: this.hint,
      ariaLabel: this.hint,
      oninput,
    });
    this.only = element("input", { type: "checkbox", checked: this.onlySelected, oninput });
    this.status = element("span", { className: "status", role: "status" });
    this.more = element("button", { onclick: () => this.draw((this.most = Infinity)) }, "Show all");
    return element(
      "div",
      { className: "tools" },
      this.search,
      element("label", { hidden: !this.isSelected }, this.only, " Selected only"),
      element("button", { onclick: () => this.copy() }, "Copy"),
      element("button", { onclick: () => download(this.fileName, this.text()) }, "Download TSV"),
      this.status,
      this.more,
    );
  }

  head(name, column) {
    const onclick = () => {
      this.descending = this.sortBy === name && !this.descending;
      this.sortBy = name;
      this.drawFromTop();
    };
    const [header, meaning] = headerOf(name);
    const button = element(
      "button",
      { onclick, title: meaning, className: /^[pq]-value$/.test(header) ? "whole" : "" },
      header,
    );
    return element("th", { className: this.styles[column], scope: "col" }, button);
  }

  rows() {
    const matches = filterOf(this.search.value, this.columns);
    const keys = this.columns[this.sortBy];
    const sign = this.descending ? -1 : 1;
    // Unknown values go last either way.
    const compare = (a, b) =>
      a === null || b === null ? (a === null) - (b === null) : sign * ((a > b) - (a < b));
    return [...keys.keys()]
      .filter((row) => (!this.only.checked || this.isSelected(row)) && matches(row))
      .sort((a, b) => compare(keys[a], keys[b]));
  }

  text() {
    return tsv(this.columns, this.rows());
  }

  async copy() {
    try {
      await navigator.clipboard.writeText(this.text());
      this.status.textContent = `Copied ${counted(this.rows().length, "row")}`;
    } catch {
      this.status.textContent = "The browser does not allow copying here; download the table";
    }
  }

  drawFromTop() {
    this.draw();
    this.box.scrollTop = 0;
  }

  draw(most = this.most) {
    const rows = this.rows();
    const lines = document.createDocumentFragment();
    for (const row of rows.slice(0, most)) lines.append(this.line(row));
    this.body.replaceChildren(lines);
    const all = this.columns[this.sortBy].length;
    const part = rows.length < all ? `${grouped(rows.length)} of ` : "";
    this.more.hidden = rows.length <= most;
    this.status.textContent =
      part + counted(all, "row") + (this.more.hidden ? "" : `; the first ${most} are shown`);
    const order = this.descending ? "descending" : "ascending";
    this.heads.forEach(
      (cell, column) => (cell.ariaSort = this.names[column] === this.sortBy ? order : "none"),
    );
  }

  line(row) {
    const cells = this.names.map((name, column) => {
      const text =
        name === "residue" ? residueLabel(this.columns, row) : shown(this.columns[name][row]);
      const link = this.links[name];
      const content = link && text ? element("button", { onclick: () => link(row) }, text) : text;
      return element("td", { className: this.styles[column] }, content);
    });
    return element("tr", { className: this.isSelected?.(row) ? "selected" : "" }, ...cells);
  }

  // Paper does not scroll, so the table takes every row and shrinks until its last column fits.
  fitToPaper(isPrinting) {
    this.draw(isPrinting ? Infinity : this.most);
    this.table.style.cssText = "width: min-content";
    const zoom = Math.min(1, PRINTED_WIDTH / this.table.offsetWidth);
    this.table.style.cssText = isPrinting ? `zoom: ${zoom}` : "";
  }
}

function styleOf(cells) {
  if (!isText(cells)) return "";
  return cells.some((cell) => shown(cell).length > LONGEST_UNBROKEN) ? "text long" : "text";
}

function headerOf(name) {
  return Object.hasOwn(data.headers, name) ? data.headers[name] : [name, ""];
}
