// A pair of axes with a legend below them.

const largest = (values, start) => values.reduce((a, b) => Math.max(a, b), start);
const smallest = (values, start) => values.reduce((a, b) => Math.min(a, b), start);
const LETTER_WIDTH = 7.2;

function ticks([low, high], most, leastStep) {
  const least = Math.max((high - low) / most, leastStep);
  const power = 10 ** Math.floor(Math.log10(least));
  const step = power * [1, 2, 5, 10].find((factor) => factor * power >= least);
  const found = [];
  for (let n = Math.ceil(low / step); n * step <= high; n++)
    found.push(Number((n * step).toPrecision(9)));
  return found;
}

const linear =
  ([low, high], from, to) =>
  (value) =>
    from + ((value - low) / (high - low)) * (to - from);

class Panel extends Drawing {
  // `x` and `y` are ranges, `counts` names the axis of whole numbers, and `strip` is room below `y`.
  constructor({ width, height, top = 10, strip = 0, x, y, xLabel, yLabel, counts }) {
    const [left, right, bottom] = [56, width - 14, top + height + strip];
    super(width, bottom + 44, `${yLabel} against ${xLabel}`);
    Object.assign(this, {
      width,
      left,
      right,
      top,
      bottom,
      x: linear(x, left, right),
      y: y && linear(y, bottom - strip, top),
    });
    this.legend = { x: Infinity, y: bottom + 38 };
    let axes = `M${left} ${top}V${bottom}H${right}`;
    for (const tick of ticks(x, Math.min(10, width / 70), counts === "x" ? 1 : 0)) {
      axes += `M${this.x(tick)} ${bottom}v4`;
      this.text(this.x(tick), bottom + 18, tick, "middle");
    }
    for (const tick of y ? ticks(y, 6, counts === "y" ? 1 : 0) : []) {
      axes += `M${left} ${this.y(tick)}h-4`;
      this.text(left - 7, this.y(tick) + 4, tick, "end");
    }
    this.path(axes, "axis");
    this.text((left + right) / 2, bottom + 36, xLabel, "middle");
    this.upright(12, (top + bottom) / 2, yLabel, "middle");
  }

  diamond(x, y, r, style = "chosen") {
    return this.path(`M${x - r} ${y}l${r} ${-r}l${r} ${r}l${-r} ${r}z`, style);
  }

  key(style, label) {
    const width = 44 + LETTER_WIDTH * label.length;
    if (this.legend.x + width > this.width)
      this.legend = { x: this.left - 24, y: this.legend.y + 18 };
    const { x, y } = this.legend;
    if (style.startsWith("chosen")) this.diamond(x + 16, y - 4, 5, style);
    else this.path(`M${x} ${y - 4}h24`, style);
    this.text(x + 29, y, label);
    this.legend.x += width;
    this.resize(this.width, y + 10);
  }

  level(value, style, label) {
    this.path(`M${this.left} ${this.y(value)}H${this.right}`, style);
    this.key(style, label);
  }
}
