// Gets tables out of the page, by the rules of the TSV output: text never becomes a formula.

const asText = (text) => (text !== "-" && /^\s*[=+\-@]/.test(text) ? `'${text}` : text);

function tsvCell(value) {
  if (value === null) return "";
  if (typeof value === "number" || typeof value === "boolean") return String(value);
  const text = asText(String(value).replace(/\r\n?/g, "\n"));
  return /[\t\n"]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

function tsv(columns, rows) {
  const line = (cells) => `${cells.map(tsvCell).join("\t")}\n`;
  const values = Object.values(columns);
  return (
    line(Object.keys(columns)) + rows.map((row) => line(values.map((cells) => cells[row]))).join("")
  );
}

function download(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "text/tab-separated-values" }));
  element("a", {
    href,
    download: `${name.replace(/[^\p{L}\p{N}_]+/gu, "-").slice(-100)}.tsv`,
  }).click();
}

// Rows that are marked and copied by hand end up in spreadsheets too.
addEventListener("copy", (event) => {
  const marked = String(getSelection());
  if (!marked.includes("\t")) return;
  const guard = (cell) => (Number.isNaN(Number(cell)) ? tsvCell(cell) : cell);
  const guarded = marked.replace(/[^\t\r\n]+/g, guard);
  if (guarded === marked) return;
  event.clipboardData.setData("text/plain", guarded);
  event.preventDefault();
});
