// The kinds of plot: bars in rows, bars or lines over named groups, curves, and a heat map.

const isNumber = (value) => Number.isFinite(value);

/** Round numbers that take in the range. */
function ticksFor(low, high) {
  if (!(high > low)) [low, high] = low > 0 ? [low * 0.9, low * 1.1] : [0, 1];
  const decade = 10 ** Math.floor(Math.log10((high - low) / 6));
  const step = decade * [1, 2, 5, 10].find((factor) => (high - low) / (factor * decade) <= 6.001);
  const first = Math.floor(low / step + 1e-9), last = Math.ceil(high / step - 1e-9);
  return Array.from({length: last - first + 1}, (_, i) => Number(((first + i) * step).toPrecision(12)));
}

function decadesFor(low, high) {
  const first = Math.floor(Math.log10(low)), last = Math.ceil(Math.log10(high));
  return Array.from({length: last - first + 1}, (_, i) => 10 ** (first + i));
}

function scaleOf([low, high], from, to, isLogarithmic) {
  const at = isLogarithmic ? Math.log : (value) => value;
  return (value) => from + ((to - from) * (at(value) - at(low))) / (at(high) - at(low));
}

/** The legend, the vertical axis and its grid. */
function frameFor(series, {ticks, format, title, isLogarithmic, seriesOf}, width, leastLeft = 0, tall = 210) {
  const left = Math.max(largest(ticks, (tick) => widthOf(format(tick))) + 28, leastLeft), right = width - 10;
  const key = legend(series.length > 1 ? series : [], left, width, seriesOf), top = key.height,
        bottom = top + tall;
  const y = scaleOf([ticks[0], ticks.at(-1)], bottom, top, isLogarithmic);
  const grid = ticks.map(
      (tick) => [rule(left, y(tick), right, y(tick), faint), words(left - 6, y(tick), format(tick), "end")]);
  const name = turned(8, (top + bottom) / 2, fitted(title, tall + 20), "middle", -90);
  return {left, right, top, bottom, y, shapes: [key.shapes, grid, name, rule(left, bottom, right, bottom)]};
}

const polyline = (points, stroke, more) => shape("polyline", {
  points: points.map((point) => point.map((value) => value.toFixed(1))).join(" "),
  fill: "none",
  stroke,
  "stroke-width": 1.8,
  ...more
});
const dot = ([cx, cy], r, colour, title) =>
    shape("circle", {cx, cy, r, fill: colour}, shape("title", {}, title));

/**
 * Each row is {label, value, text}, and may have colour, title, isMarked and choose. In place of one colour
 * it may have parts, each {name, value, colour}. `full` is the value that fills a row.
 */
function rowsPlot(headings, rows, full = largest(rows, (row) => row.value)) {
  const partsOf = (row) =>
      row.parts ?? [{value: row.value, colour: row.colour ?? (row.isMarked ? orange : blue)}];
  const named = [
    ...groupBy(rows.flatMap((row) => row.parts ?? []).filter((part) => part.name), (part) => part.name)
        .values()
  ].map(([part]) => part);
  const labels = largest(rows, (row) => widthOf(row.label) * (row.isMarked ? 1.1 : 1)) + 10;
  const texts = largest(rows, (row) => widthOf(row.text) * (row.isMarked ? 1.1 : 1)) + 10;
  const draw = (width) => {
    // A label that leaves too little room goes above its bar.
    const isAbove = labels + texts > width * 0.72, left = isAbove ? 0 : labels, pitch = isAbove ? 35 : 21;
    const right = Math.min(texts, width * 0.6), length = scaleOf([0, full || 1], 0, width - left - right);
    const key = legend(named, left, width), top = key.height - 10;
    const shapes = rows.map((row, index) => {
      const y = top + (index + 1) * pitch - 10, weight = row.isMarked ? bold : {};
      let x = left;
      const pieces = partsOf(row).map(({name, value, colour}) => {
        const taken = length(Math.min(value, full));
        return block(
            (x += taken) - taken, y - 7, taken, 14, colour,
            name && `${name}: ${percent(ratio(value, row.value))}`);
      });
      const group = shape(
          "g", {}, shape("title", {}, row.title ?? row.label),
          shape("rect", {y: y + 10 - pitch, width, height: pitch, fill: "#fff", "fill-opacity": 0}),
          words(0, isAbove ? y - 15 : y, fitted(row.label, width / 1.1), "start", weight), pieces,
          words(x + 6, y, fitted(row.text, width - x - 6), "start", weight));
      return row.choose ? onChoose(group, "bar " + headings[0] + row.label, row.choose, rows.length <= 30) :
                          group;
    });
    return {height: top + rows.length * pitch + 2, shapes: [key.shapes, shapes]};
  };
  const partValues = (row) => named.map(({name}) => row.parts?.find((part) => part.name === name)?.value);
  return {
    draw,
    paperWidth: Math.min(Math.max((labels + texts) / 0.7, 440), 700),
    rows: [
      [...headings, ...named.map(({name}) => name)],
      ...rows.map((row) => [row.label, row.value, ...partValues(row)])
    ],
  };
}

/** The bars of one group. Their figures are written above them where there is room. */
function groupBars(series, index, centre, room, {y, bottom}, {format, reference}, isSummary) {
  const each = Math.min((room * 0.8) / series.length, 56);
  return series.map(({name, colour, points}, at) => {
    const {value, low, high} = points[index] ?? {}, x = centre + (at - (series.length - 1) / 2) * each;
    if (!isNumber(value)) return words(x, bottom - 8, "×", "middle", {"fill-opacity": 0.5});
    const text = format(value).replace("×", ""), top = y(high ?? value), small = {"font-size": 10};
    // A figure must not lie across the line of reference.
    const above = isNumber(reference) && top - y(reference) < 24 ? Math.min(top, y(reference)) : top;
    return [
      block(x - each / 2, y(value), each - (each > 5 ? 1 : 0), bottom - y(value), colour, `${name}: ${text}`),
      high > low && [rule(x, y(low), x, top), [low, high].map((end) => rule(x - 3, y(end), x + 3, y(end)))],
      widthOf(text) * 0.85 < each ? words(x, above - 7, text, "middle", small) :
                                    isSummary && each >= 9 && turned(x, above - 3, text, "start", -90, small),
    ];
  });
}

function groupLine({name, colour, points, isBold}, x, {y}, format) {
  const known = points.flatMap((point, index) => (isNumber(point?.value) ? [{...point, x: x(index)}] : []));
  return [
    polyline(known.map((point) => [point.x, y(point.value)]), colour, isBold && {"stroke-width": 2.8}),
    known.map(
        (point) =>
            [point.high > point.low && rule(point.x, y(point.low), point.x, y(point.high), {stroke: colour}),
             dot([point.x, y(point.value)], isBold ? 4 : 3, colour, `${name}: ${format(point.value)}`)]),
  ];
}

/**
 * Each series is {name, colour, points}, with a point {value, low, high} or null for each group. A line is
 * drawn across at `reference`. With `hasSummary` the last group is set apart.
 */
function groupsPlot(
    {groups, series, across, title, format, reference, isLines, hasSummary, namesAcross, seriesOf}) {
  const points = series.flatMap((one) => one.points).filter((point) => isNumber(point?.value));
  const values =
      [...points.flatMap(({value, low, high}) => [low ?? value, high ?? value]), reference].filter(isNumber);
  const [least, most] = [smallest(values), largest(values)];
  const ticks = isLines ? ticksFor(least * 0.98, most * 1.02) : ticksFor(0, most * 1.12);
  const tickText = format === times ? (tick) => String(tick) : format;
  const draw = (width) => {
    const names = groups.map((group) => fitted(group, 150));
    const isSlanted = largest(names, widthOf) + 6 > (width - 70) / groups.length;
    const overhang = isSlanted ? widthOf(names[0]) * 0.77 - (width - 70) / groups.length / 2 : 0;
    const frame = frameFor(series, {ticks, format: tickText, title, seriesOf}, width, overhang);
    const {left, right, top, bottom, y} = frame, room = (right - left) / groups.length;
    const x = (index) => left + (index + 0.5) * room,
          isSummary = (index) => hasSummary && index === groups.length - 1;
    const below = bottom + (isSlanted ? largest(names, widthOf) * 0.65 + 24 : 24);
    const shapes = [
      frame.shapes,
      isLines ? series.map((one) => groupLine(one, x, frame, format)) :
                groups.map(
                    (_, index) => groupBars(
                        series, index, x(index), room, frame, {format, reference}, isSummary(index))),
      isNumber(reference) &&
          rule(left, y(reference), right, y(reference), {...dashed, "stroke-opacity": 0.7}),
      hasSummary && rule(right - room, top, right - room, bottom, {"stroke-opacity": 0.4}),
      names.map(
          (name, index) => index % Math.ceil(13 / room) === 0 &&
              turned(x(index), bottom + 12, name, isSlanted ? "end" : "middle", isSlanted ? -40 : 0,
                     isSummary(index) ? bold : {})),
      namesAcross && words((left + right) / 2, below + 6, fitted(across, right - left), "middle"),
    ];
    return {height: below + (namesAcross ? 16 : 0), shapes};
  };
  const ends = points.some((point) => point.high > point.low) ? ["value", "low", "high"] : ["value"];
  const columns = (one) => ends.map((end) => (end === "value" ? one.name : `${one.name} ${end}`));
  const row =
      (group, index) => [group, ...series.flatMap((one) => ends.map((end) => one.points[index]?.[end]))];
  return {
    draw,
    paperWidth: Math.min(Math.max(70 + groups.length * (isLines ? 30 : series.length * 14 + 14), 440), 920),
    rows: [[across, ...series.flatMap(columns)], ...groups.map(row)],
  };
}

/** Each series is {name, colour, points}, and may be isDashed or isDots. An axis is as frameFor takes it. */
function curvesPlot(across, up, series) {
  const draw = (width) => {
    const {left, right, top, bottom, y, shapes} = frameFor(series, up, width, 0, 190);
    const x =
        scaleOf([across.ticks[0], across.end ?? across.ticks.at(-1)], left, right, across.isLogarithmic);
    const ticks = across.ticks.filter((tick) => x(tick) <= right + 0.5);
    const curve = ({colour, points, isDashed, isDots}) => isDots ?
        points.map(
            ([a, b]) =>
                dot([x(a), y(b)], 5, colour,
                    `${across.format(a)} ${across.title}, ${up.format(b)} ${up.title}`)) :
        polyline(points.map(([a, b]) => [x(a), y(b)]), colour, isDashed && {...dashed, "stroke-width": 1});
    const mark = (tick) =>
        [rule(x(tick), top, x(tick), bottom, faint),
         words(x(tick), bottom + 12, across.format(tick), x(tick) > right - 8 ? "end" : "middle")];
    const name = words((left + right) / 2, bottom + 30, across.title, "middle");
    return {height: bottom + 40, shapes: [shapes, ticks.map(mark), name, series.map(curve)]};
  };
  const rows = series.flatMap((one) => one.points.map((point) => [one.name || one.of, ...point]));
  return {draw, rows: [["series", across.title, up.title], ...rows]};
}

const blend = (from, to, share) => "#" +
    from.map((part, i) => Math.round(part + (to[i] - part) * share).toString(16).padStart(2, "0")).join("");

/** `cellAt` gives {value, factor, isChosen, choose}. A factor above 1 is blue, and one below it orange. */
function heatPlot(down, across, cellAt, format) {
  const cells = down.labels.map((_, row) => across.labels.map((_, column) => cellAt(row, column)));
  const depthOf = (one) => Math.abs(Math.log(one.factor || 1)),
        reach = Math.max(largest(cells.flat(), depthOf), 0.1);
  const draw = (width) => {
    const left = Math.min(largest(down.labels, widthOf), width / 4) + 28, top = 40;
    const room = (width - left) / across.labels.length, tall = Math.min(Math.max(220 / cells.length, 22), 48);
    const drawn = (one, row, column) => {
      const [x, y] = [left + column * room, top + row * tall],
                text = isNumber(one.value) ? format(one.value) : "–";
      const fill =
          blend([240, 243, 247], one.factor < 1 ? [240, 150, 100] : [105, 160, 240], depthOf(one) / reach);
      const edge = one.isChosen ? {stroke: purple, "stroke-width": 2.5} : {};
      const group = shape(
          "g", {role: "button"}, shape("title", {}, `${down.labels[row]}, ${across.labels[column]}: ${text}`),
          shape(
              "rect",
              {x: x + 1.5, y: y + 1.5, width: Math.max(room - 3, 1), height: tall - 3, rx: 3, fill, ...edge}),
          widthOf(text) < room - 2 && words(x + room / 2, y + tall / 2, text, "middle", {fill: "#10151d"}));
      return onChoose(group, `cell ${row} ${column}`, one.choose, one.isChosen || cells.flat().length <= 30);
    };
    const shapes = [
      words((left + width) / 2, 8, fitted(across.name, width - left), "middle", bold),
      turned(
          8, top + (cells.length * tall) / 2, fitted(down.name, cells.length * tall + 30), "middle", -90,
          bold),
      across.labels.map(
          (label, column) => words(left + (column + 0.5) * room, 28, fitted(label, room - 4), "middle")),
      down.labels.map(
          (label, row) => words(left - 5, top + (row + 0.5) * tall, fitted(label, left - 27), "end")),
      cells.map((list, row) => list.map((one, column) => drawn(one, row, column))),
    ];
    return {height: top + cells.length * tall + 12, shapes};
  };
  const rows = cells.map((list, row) => [down.labels[row], ...list.map((one) => one.value)]);
  return {
    draw,
    paperWidth: Math.max(440, 120 + across.labels.length * 46),
    rows: [[`${down.name} \\ ${across.name}`, ...across.labels], ...rows],
  };
}
