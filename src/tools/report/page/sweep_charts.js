// A sweep's figures: bars by application, a chart for each axis, and a heat map of two.

const axisNames = (axes) => axes.map((axis) => data.axes[axis].name);
const heldAt = (at, axes) => axes.length > 0 && ` With ${settingOf(at, axes)}.`;
const cycled = (index) => palette[index % palette.length];
const plotOf = (measure, more) => groupsPlot(
    {title: measure.title, format: measure.format, reference: measure.isRelative ? 1 : null, ...more});

/** The values of an ordered axis get darker, which also survives printing in grey. */
function settingColours(settings, isRamp, isBaseline) {
  let next = 0;
  return settings.map((at, index) => {
    if (isRamp) return blend([178, 208, 248], [34, 88, 186], index / (settings.length - 1));
    return isBaseline(at) ? grey : cycled(next++);
  });
}

/** With one application, its kernels take their place. */
function applicationsCard(measure) {
  const axes = descending(keyAxes(), (axis) => measure.effect(axis)), all = "every setting", mostKernels = 10;
  const count = axes.length > 1 ? measure.settings().length : Infinity;
  const options = [...axisNames(axes), ...(count <= palette.length + 1 ? [all] : [])];
  const shown = chosen("bars", options, count <= 4 ? all : options[0]),
        varied = shown === all ? keyAxes() : [axes[axisNames(axes).indexOf(shown)]];
  const held = keyAxes().filter((axis) => !varied.includes(axis));
  const settings =
      measure.settings().filter((at) => held.every((axis) => at[axis] === measure.baseline[axis]));
  const [app] = measure.apps, byKernel = measure.apps.length === 1;
  const kernels = measure.kernel ?
      [] :
      measure.kernels.filter((kernel) => settings.some((at) => measure.of(placed(at, 0, app), kernel)))
          .slice(0, mostKernels);
  if (byKernel && kernels.length < 2) return null;
  const groups = byKernel ? [...kernels, "all kernels"] :
                            [...measure.apps.map((one) => data.axes[0].labels[one]), "geomean"];
  const points = (at) =>
      [...(byKernel ? kernels.map((kernel) => measure.of(placed(at, 0, app), kernel)) :
                      measure.apps.map((one) => measure.of(placed(at, 0, one)))),
       measure.mean(at),
  ];
  const isBaseline = (at) => varied.every((axis) => at[axis] === measure.baseline[axis]);
  const colours =
      settingColours(settings, varied.length === 1 && isOrdered(data.axes[varied[0]]), isBaseline);
  const series = settings.map((at, index) => ({
                                name: varied.map((axis) => data.axes[axis].labels[at[axis]]).join(", ") +
                                    (isBaseline(at) && measure.isRelative ? " (baseline)" : ""),
                                colour: colours[index],
                                points: points(at),
                              }));
  const across = byKernel ? "kernel" : "application";
  return figure(
      `${measure.title} by ${across}`,
      [`A bar for each ${listed(axisNames(varied))}.`, heldAt(measure.baseline, held)],
      plotOf(measure, {groups, series, across, hasSummary: true, seriesOf: axisNames(varied).join(", ")}),
      {menus: [options.length > 1 && menu("Bars", "bars", plainOptions(options), shown)]});
}

/** A series for each application, or else for each setting of the other axes while those are few. */
function axisCard(measure, axis) {
  const {name, labels} = data.axes[axis], others = keyAxes().filter((one) => one !== axis),
               isLines = isOrdered(data.axes[axis]);
  const along = (at, value) => labels.map((_, position) => value(placed(at, axis, position)));
  const mean = (at) => along(at, (one) => measure.mean(one)),
        starts = measure.settings().filter((at) => at[axis] === 0);
  let series = [{name: measure.title, colour: blue, points: mean(measure.baseline)}],
      hint = heldAt(measure.baseline, others), seriesOf;
  if (measure.apps.length > 1 && isLines && measure.apps.length <= palette.length) {
    const each = measure.apps.map((app, index) => ({
                                    name: data.axes[0].labels[app],
                                    colour: cycled(index),
                                    points: along(placed(measure.baseline, 0, app), (at) => measure.of(at))
                                  }));
    series = [...each, {...series[0], name: "geomean", colour: "currentColor", isBold: true}];
  } else if (starts.length > 1 && starts.length <= palette.length) {
    const nameOf = (at) => others.map((one) => data.axes[one].labels[at[one]]).join(", ");
    const colours = settingColours(
        starts, !isLines && others.length === 1 && isOrdered(data.axes[others[0]]), () => false);
    series = starts.map((at, index) => ({name: nameOf(at), colour: colours[index], points: mean(at)}));
    [hint, seriesOf] = [`For each ${listed(axisNames(others))}.`, axisNames(others).join(", ")];
  }
  const isMean = measure.apps.length > 1 && !series.at(-1).isBold;
  return figure(
      `${measure.title} against ${name}`, [isMean && "The geometric mean. ", hint],
      plotOf(measure, {groups: labels, series, across: name, namesAcross: true, isLines, seriesOf}));
}

/** It cuts through the point that is chosen, so each cell is one setting. */
function heatCard(measure, point) {
  const axes =
      [...descending(keyAxes(), (axis) => measure.effect(axis)), ...(measure.apps.length > 1 ? [0] : [])];
  if (axes.length < 2) return null;
  const names = axisNames(axes), across = chosen("across", names),
        down = chosen("down", names.filter((name) => name !== across));
  const [row, column] = [down, across].map((name) => axes[names.indexOf(name)]),
              hasApps = row === 0 || column === 0;
  const valueAt = (at) => (hasApps ? measure.of(at) : measure.mean(at))?.value;
  const cellAt = (r, c) => {
    const at = placed(placed(point.at, row, r), column, c), value = valueAt(at);
    const factor = ratio(value, valueAt(placed(measure.baseline, 0, at[0])));
    const isInverse = measure.metric.isSpeed && !measure.isRelative;
    return {
      value,
      factor: isInverse ? ratio(1, factor) : factor,
      isChosen: pointAt(at) === point,
      choose: () => showPoint(pointAt(at))
    };
  };
  const menus = [
    menu(
        "Rows", "down", plainOptions(names), down,
        (name) => ({down: name, across: name === across ? down : across})),
    menu(
        "Columns", "across", plainOptions(names), across,
        (name) => ({across: name, down: name === down ? across : down})),
  ];
  const held = heldAt(point.at, keyAxes().filter((axis) => axis !== row && axis !== column));
  return figure(
      "Heat map",
      [
        measure.title, measure.apps.length > 1 && !hasApps ? ", as a geometric mean." : ".",
        held && `${held.slice(0, -1)}, as at the point that is chosen.`
      ],
      heatPlot(data.axes[row], data.axes[column], cellAt, measure.format), {menus});
}
