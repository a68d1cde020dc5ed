// A sweep's axis of limits that are lifted one at a time: what each kernel would gain at most.

const whatIfAxis = () => data.axes.findIndex((axis) => axis.name === "what_if");
const limitOf = (key) => member(data.limits, key) ?? {name: key, words: `with ${key}`};
const worthwhile = 1.02;

/** Each limit with the speed-up of a kernel, or of all, the largest first. */
function gainsOf(measure, at, kernel) {
  const axis = whatIfAxis(),
        cycles = (position) => measure.figure(placed(at, axis, position), "cycles", kernel);
  const gains = data.axes[axis].labels.map(
      (key, position) => ({...limitOf(key), position, gain: ratio(cycles(0), cycles(position))}));
  return descending(gains.slice(1).filter(({gain}) => gain > 0), ({gain}) => gain);
}

function gainSentence(subject, [best, second]) {
  if (best.gain < worthwhile)
    return [
      subject,
      " would gain nothing by lifting any one limit of memory. Look to arithmetic, latency or the amount of work."
    ];
  return [
    subject,
    " would run at most ",
    make("b", times(best.gain)),
    ` as fast ${best.words}`,
    second?.gain >= worthwhile && `, and ${times(second.gain)} ${second.words}`,
    ".",
  ];
}

function kernelGainsCard(measure, at, kernel) {
  const gains = gainsOf(measure, at, kernel.label);
  if (gains.length === 0 || at[whatIfAxis()] !== 0) return null;
  const row = ({name, gain, position}, rank) => ({
    label: name,
    value: gain,
    text: times(gain),
    isMarked: rank === 0 && gain >= worthwhile,
    parts: [{value: Math.min(gain, 1), colour: grey}, {value: Math.max(gain - 1, 0), colour: green}],
    choose: () => showPoint(pointAt(placed(at, whatIfAxis(), position))),
  });
  const advice = gains[0].gain >= worthwhile && gains[0].advice;
  return figure(
      "What if", gainSentence("This kernel", gains), rowsPlot(["limit", "speed-up"], gains.map(row)),
      {notes: advice && make("p.advice", make("b", "To come closer: "), advice)});
}

/** A row for each kernel, or for each application. */
function whatIfView(measure, point) {
  const axis = whatIfAxis(), at = placed(point.at, axis, 0), base = pointAt(at), mostKernels = 30;
  const all = gainsOf(measure, at, ""), [{labels: apps}] = data.axes;
  if (all.length === 0) return null;
  const labels = base.run.kernels.map((kernel) => kernel.label)
                     .filter((label) => gainsOf(measure, at, label).length > 0)
                     .slice(0, mostKernels);
  const kernels = labels.length === 1 ? labels : [...labels, ""],
        each = kernels.map((kernel) => gainsOf(measure, at, kernel));
  const cellAt = (row, column) => {
    const gain = each[row].find(({position}) => position === all[column].position)?.gain;
    const choose = () =>
        go({point: pointName(base), show: kernels[row] || null, line: null, open: null}, "kernel");
    return {value: gain, factor: Math.max(gain ?? 1, 1), choose};
  };
  const plot = heatPlot(
      {name: "kernel", labels: kernels.map((kernel) => kernel || "all kernels")},
      {name: "limit lifted", labels: all.map(({name}) => name)}, cellAt, times);
  const held = keyAxes().filter((one) => one !== axis);
  return [
    make(
        "div.verdict.good", make("p", gainSentence(apps[at[0]], all)),
        labels.length > 1 &&
            labels.slice(0, 5).map(
                (label, row) =>
                    make("p.advice", gainSentence(make("span.name", label), each[row].slice(0, 1))))),
    figure(
        "Speed-up at most",
        [
          "In cycles, with one limit lifted and all else as it is. Gains don't multiply. Choose a cell to see the kernel.",
          heldAt(at, held)
        ],
        {...plot, paperWidth: 760}),
  ];
}
