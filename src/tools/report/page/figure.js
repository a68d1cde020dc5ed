// A chart on the page, and the files that it saves. A plot is {draw, rows, paperWidth}: `draw` takes a width
// and gives {height, shapes}, and `rows` is its data. Ink is `currentColor`, so it follows the page's theme.

const chartFont = "Helvetica, Arial, 'Liberation Sans', sans-serif", chartFontSize = 12;

function shape(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes))
    element.setAttribute(name, typeof value === "number" ? Number(value.toFixed(2)) : value);
  // XML has no place for control characters.
  return fill(element, children.map((child) => (child?.replace ? child.replace(/[\0-\x1f]/g, " ") : child)));
}

/** `y` is the middle of the text. */
const words = (x, y, text, anchor = "start", more = {}) =>
    shape("text", {x, y: y + 4, "text-anchor": anchor, ...more}, text);
const turned = (x, y, text, anchor, angle, more = {}) =>
    words(x, y, text, anchor, {transform: `rotate(${angle} ${x.toFixed(2)} ${y.toFixed(2)})`, ...more});
const rule = (x1, y1, x2, y2, more = {}) => shape("line", {x1, y1, x2, y2, stroke: "currentColor", ...more});
const block = (x, y, width, height, colour, title) => shape(
    "rect", {x, y, width: Math.max(width, 0), height, fill: colour}, title && shape("title", {}, title));
const faint = {
  "stroke-opacity": 0.15
},
      dashed = {
        "stroke-dasharray": "4 3"
      },
      bold = {
        "font-weight": "bold"
      };

const ruler = make("canvas").getContext("2d");
ruler.font = `${chartFontSize}px ${chartFont}`;
const widthOf = (text) => ruler.measureText(text).width;

/** Loses its middle if it is too wide. */
function fitted(text, width) {
  if (widthOf(text) <= width) return text;
  const kept = Math.max(Math.floor((text.length * width) / widthOf(text) / 2) - 1, 1);
  return (text.slice(0, kept) + "…" + text.slice(-kept)).toWellFormed();
}

/** Of the series that have names, in as many rows as it takes. */
function legend(series, left, width, heading) {
  const lead = heading && series.length > 0 ? fitted(heading + ":", width - left) : "";
  const shapes = lead ? [words(left, 8, lead)] : [];
  let x = left + (lead ? widthOf(lead) + 8 : 0), y = 8;
  for (const {name, colour} of series.filter((one) => one.name)) {
    const text = fitted(name, width - left - 16), taken = widthOf(text) + 15;
    if (x > left && x + taken > width) [x, y] = [left, y + 17];
    shapes.push(block(x, y - 5, 10, 10, colour), words(x + 14, y, text));
    x += taken + 12;
  }
  return {height: shapes.length > 0 ? y + 18 : 10, shapes};
}

function picture(title, plot, width) {
  const {height, shapes} = plot.draw(width);
  const frame = {width, height, viewBox: `0 0 ${width} ${Math.round(height * 100) / 100}`};
  const font = {"font-family": chartFont, "font-size": chartFontSize, fill: "currentColor"};
  return shape("svg", {...frame, ...font, role: "group", "aria-label": title}, shapes);
}

function save(title, ending, type, text) {
  const link = make("a");
  link.href = URL.createObjectURL(new Blob([text], {type}));
  link.download =
      title.toLowerCase().replace(/[^a-z0-9_]+/g, "-").replace(/^-|-$/g, "").slice(0, 80) + ending;
  link.click();
}

/** Black on white, at a width that suits a column of print, and with nothing that needs a browser. */
function saveSvg(title, plot) {
  const svg = picture(title, plot, Math.round(plot.paperWidth ?? 440));
  svg.prepend(shape("rect", {width: "100%", height: "100%", fill: "#fff"}));
  for (const element of [svg, ...svg.querySelectorAll("*")]) {
    for (const {name, value} of [...element.attributes]) {
      if (value === "currentColor") element.setAttribute(name, "#000");
      if (/^(tabindex|role|data-|aria-)/.test(name)) element.removeAttribute(name);
    }
  }
  save(title, ".svg", "image/svg+xml", new XMLSerializer().serializeToString(svg) + "\n");
}

/** Text that a spreadsheet would take for a formula gets an apostrophe. */
function saveCsv(title, rows) {
  const field = (value) => {
    if (typeof value !== "string") return value ?? "";
    const text = /^ *[=+\-@\t\r]/.test(value) ? "'" + value : value;
    return /[,;\t"\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
  };
  save(title, ".csv", "text/csv", rows.map((row) => row.map(field).join(",") + "\n").join(""));
}

const csvButton = (title, rows) =>
    withTitle(button("CSV", "csv " + title, () => saveCsv(title, rows())), `Save the data of “${title}”`);

/** A card with a plot. Menus go above the plot, and notes below. */
function figure(title, hint, plot, {menus = [], notes = []} = {}) {
  const svgButton = withTitle(button("SVG", "svg " + title, () => saveSvg(title, plot)), `Save “${title}”`);
  return make(
      "section.card", make("header", make("h3", title), svgButton, csvButton(title, () => plot.rows)),
      hint && make("p.soft", hint), menus.some(Boolean) && make("div.controls", menus),
      Object.assign(make("div.plot"), {plot, plotTitle: title}), notes);
}

/** A plot takes its width from the page, so it is drawn once it is there. */
function drawFigures(width = (box) => box.clientWidth) {
  const boxes = [...document.querySelectorAll(".plot")].map((box) => [box, Math.max(width(box), 240)]);
  for (const [box, wanted] of boxes) {
    if (box.firstChild?.getAttribute("width") !== String(wanted))
      box.replaceChildren(picture(box.plotTitle, box.plot, wanted));
  }
}

addEventListener("resize", () => matchMedia("print").matches || drawFigures());
addEventListener("beforeprint", () => drawFigures((box) => (box.closest(".columns") ? 340 : 700)));
addEventListener("afterprint", () => drawFigures());
