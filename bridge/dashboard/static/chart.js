// A chart over time. Its marks are SVG that stretches; its labels are HTML, which doesn't.

import { h, svg } from "./dom.js";
import { clock, duration, number } from "./format.js";
import { swatch } from "./widgets.js";

const SIZE = 1000;
const SHORTEST_S = 60;
const GAP_STEPS = 3;
const KEY_STEPS = { ArrowLeft: -1, ArrowRight: 1, PageUp: -10, PageDown: 10, Home: -SIZE, End: SIZE };

/**
 * Each of `series` is `{field, label, area}`; areas are stacked, and the others are lines.
 * `cursor` is the time that the reader points at, or null; `point` is told when that changes.
 */
export function chart({ name, history, series, unit = "", unseen, cursor, point }) {
  const { samples, now, step_s: step } = history;
  const start = Math.min(samples[0].time, now - SHORTEST_S);
  const layers = stacked(series);
  const top = roundUp(Math.max(...layers.flatMap(({ high }) => samples.map(high))));
  const x = (sample) => ((sample.time - start) / (now - start)) * SIZE;
  const trace = (run, height) =>
    run.map((each) => `${x(each).toFixed(1)},${(SIZE - (height(each) / top) * SIZE).toFixed(1)}`);
  const runs = unbroken(samples, step * GAP_STEPS);
  const index = cursor === null ? samples.length - 1 : nearest(samples, cursor);
  const shown = samples[index];
  const reading = series.map(({ field, label }) => `${label} ${number(shown[field])}${unit}`);

  const marks = ({ field, area, low, high }) =>
    svg("g", { class: field },
      area && svg("path.area", {
        d: runs.map((run) => `M${trace(run, high)} ${trace(run, low).reverse()}Z`).join(""),
      }),
      svg("path.line", { d: runs.map((run) => `M${trace([run[0], ...run], high)}`).join("") }));

  function onpointermove({ clientX, currentTarget }) {
    const { left, width } = currentTarget.getBoundingClientRect();
    point(start + ((clientX - left) / width) * (now - start));
  }

  function onkeydown(event) {
    if (!(event.key in KEY_STEPS)) return;
    event.preventDefault();
    point(samples[Math.min(Math.max(index + KEY_STEPS[event.key], 0), samples.length - 1)].time);
  }

  return h("figure.chart", { "data-key": name },
    h("figcaption",
      series.map(({ field, label }) =>
        h("span", swatch(field), label, " ", h("b", number(shown[field]), unit))),
      (cursor !== null || unseen || now - shown.time > step * GAP_STEPS) &&
        h("span.when", `as at ${clock(shown.time)}, ${duration(now - shown.time)} ago`)),
    h(".scale", { "aria-hidden": "true" }, [top, top / 2, 0].map((each) => h("span", number(each)))),
    h(".plot", {
      tabindex: 0, role: "slider", "aria-label": name,
      "aria-valuemin": 0, "aria-valuemax": samples.length - 1, "aria-valuenow": index,
      "aria-valuetext": `${clock(shown.time)}: ${reading.join(", ")}`,
      onpointermove, onkeydown, onpointerleave: () => point(null), onblur: () => point(null),
    },
      svg("svg", { viewBox: `0 0 ${SIZE} ${SIZE}`, preserveAspectRatio: "none" },
        svg("path.rules", { d: [0, SIZE / 2, SIZE].map((y) => `M0,${y}H${SIZE}`).join("") }),
        layers.filter(({ field }) => samples.some((each) => each[field])).map(marks).reverse(),
        cursor !== null && svg("path.cursor", { d: `M${x(shown)},0V${SIZE}` }))),
    h(".times", { "aria-hidden": "true" },
      [start, (start + now) / 2, now].map((time) =>
        h("span", clock(time).slice(0, now - start < 600 ? 8 : 5)))));
}

function stacked(series) {
  let floor = () => 0;
  return series.map((each) => {
    const low = each.area ? floor : () => 0;
    const high = (sample) => low(sample) + sample[each.field];
    if (each.area) floor = high;
    return { ...each, low, high };
  });
}

/** A round number above `value` whose half is whole too. */
function roundUp(value) {
  const power = 10 ** Math.floor(Math.log10(Math.max(value, 10)));
  return [1, 1.2, 1.6, 2, 2.4, 3, 4, 5, 6, 8, 10].map((m) => m * power).find((top) => top >= value);
}

function unbroken(samples, longest) {
  const runs = [];
  samples.forEach((sample, index) => {
    if (index === 0 || sample.time - samples[index - 1].time > longest) runs.push([]);
    runs.at(-1).push(sample);
  });
  return runs;
}

function nearest(samples, time) {
  const distances = samples.map((sample) => Math.abs(sample.time - time));
  return distances.indexOf(Math.min(...distances));
}
