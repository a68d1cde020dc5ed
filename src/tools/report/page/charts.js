// A kernel's roofline and its activity over time.

const sectorBytes = 32;
const dramBytes = (total) => total.dram_read_bytes + total.dram_write_bytes;
const hertz = (gpu) => gpu["core.clock_mhz"] * 1e6;
const issueSlots = (gpu) => gpu["core.count"] * gpu["core.subcores"];
const warpSlots = (gpu) => gpu["core.count"] * gpu["core.max_warps"];

// In bytes a second.
const dramPeak = (gpu) => gpu["dram.channels"] * gpu["dram.bus_width"] * 2 * gpu["dram.clock_mhz"] * 1e6;
const l2ReadPeak = (gpu) =>
    gpu["l2.slices"] * gpu["l2.read_sectors"] * sectorBytes * gpu["l2.clock_mhz"] * 1e6;

/**
 * Writes, atomics and lone sectors take L2 longer than reads of whole lines. This is its peak for the mix.
 */
function l2Peak(total, gpu) {
  const rate = ratio(total.l2_sectors * sectorBytes * hertz(gpu), total.cycles);
  return ratio(rate, total.utilisation?.l2) || l2ReadPeak(gpu);
}

/** Each kind of arithmetic: how much of it a kernel did, and how much a sub-core can do in a cycle. */
const roofs = [
  {
    unit: "float operations",
    work: (total) => total.fp32_operations,
    peak: (gpu) => (64 * gpu["pipe.fma_count"]) / gpu["pipe.fma_interval"],
  },
  {
    unit: "double operations",
    work: (total) => total.fp64_operations,
    peak: (gpu) => 64 / gpu["pipe.fp64_interval"]
  },
  {
    unit: "tensor operations",
    work: (total) => countOf(total, "tensor.operations"),
    // The peak is that of the kernel's own mix of types.
    peak: (gpu, total) => countOf(total, "tensor.operations") / countOf(total, "tensor.peak_cycles")
  },
];
const issueRoof = {
  unit: "warp instructions",
  work: (total) => total.warp_instructions,
  peak: () => 1
};

function rooflineCard(total, gpu) {
  const used = roofs.filter((one) => one.work(total) > 0);
  const roof = descending(used, (one) => one.work(total) / one.peak(gpu, total))[0] ?? issueRoof;
  const work = roof.work(total), ceiling = roof.peak(gpu, total) * issueSlots(gpu) * hertz(gpu);
  const rate = ratio(work * hertz(gpu), total.cycles), l2 = l2Peak(total, gpu);
  if (!(rate > 0)) return null;
  const levels = [
    {name: "DRAM", peak: dramPeak(gpu), moved: dramBytes(total), colour: orange},
    {name: "L2", peak: l2, moved: total.l2_sectors * sectorBytes, colour: blue},
    l2 < 0.9 * l2ReadPeak(gpu) && {name: "L2 at best", peak: l2ReadPeak(gpu), colour: grey, isDashed: true},
  ].filter(Boolean);
  const marks =
      levels.flatMap(({peak, moved}) => (moved > 0 ? [ceiling / peak, work / moved] : [ceiling / peak]));
  const across = decadesFor(smallest(marks) / 2, largest(marks) * 2),
        [left, right] = [across[0], across.at(-1)];
  const lowest = Math.min(rate, left * smallest(levels.map(({peak}) => peak)));
  const series = levels.flatMap(
      ({name, peak, moved, colour, isDashed}) =>
          [{
            name: `${name}, ${bandwidth(peak)}`,
            colour,
            isDashed,
            points: [[left, left * peak], [ceiling / peak, ceiling], [right, ceiling]]
          },
           {
             of: `the kernel at ${name}`,
             colour,
             isDots: true,
             points: moved > 0 ? [[work / moved, rate]] : []
           },
  ]);
  const axis = (ticks, title) => ({ticks, title, format: brief, isLogarithmic: true});
  return figure(
      "Roofline",
      `${brief(rate)} ${roof.unit} a second, ${
          percent(rate / ceiling)} of the peak. A dot is the kernel, by its ` +
          "traffic at that level. L2's roof is for this kernel's mix of requests.",
      curvesPlot(
          axis(across, `${roof.unit} a byte`),
          axis(decadesFor(lowest, ceiling * 1.1), `${roof.unit} a second`), series));
}

function activityCard(kernel, gpu) {
  const {total, activity_cycles: end} = kernel, {interval, activity} = total.profile;
  if (!(end > 0) || activity.warp_instructions.length === 0) return null;
  // The last interval may be so short that its rates are noise, so it joins the one before.
  const count = Math.min(activity.warp_instructions.length, Math.max(Math.round(end / interval), 1));
  const steps = (counts, perCycle) => counts.slice(0, count).flatMap((amount, i) => {
    const from = i * interval, isLast = i === count - 1, to = isLast ? Math.max(end, from) : from + interval;
    const share = ratio(isLast ? sum(counts.slice(i)) : amount, (to - from) * perCycle);
    return [[from, share], [to, share]];
  });
  const series = [
    ["resident warps", purple, activity.warp_cycles, warpSlots(gpu)],
    ["issue", green, activity.warp_instructions, issueSlots(gpu)],
    ["L2", blue, activity.l2_sectors, l2Peak(total, gpu) / hertz(gpu) / sectorBytes],
    ["DRAM", orange, activity.dram_bytes, dramPeak(gpu) / hertz(gpu)],
  ].map(([name, colour, counts, perCycle]) => ({name, colour, points: steps(counts, perCycle)}));
  const most = largest(series.flatMap((one) => one.points), ([, share]) => share);
  return figure(
      "Activity over time",
      (kernel.launches > 1 ? `Of the longest launch${kernel.methods ? " that was timed whole" : ""}. ` : "") +
          "Traffic is counted when it is asked for, so a burst can pass 100%.",
      curvesPlot(
          {ticks: ticksFor(0, end), end, title: "cycles", format: brief},
          {ticks: ticksFor(0, Math.max(most, 0.1)), title: "share of the peak", format: percent}, series));
}
