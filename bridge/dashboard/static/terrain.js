// Land from the catalog's points: a hexagon belongs to the zone of the nearest one.

const SIDE = 130;
const WIDE = SIDE * Math.sqrt(3);
// Land grows this far from each point, which closes the gaps, and the coast is then worn back.
const REACH = 1150;
const WORN_BACK = 3;
const MARGIN = 0.08;
const AROUND = [[1, 0], [0, 1], [-1, 1], [-1, 0], [0, -1], [1, -1]];
const CORNERS = AROUND.map((_, side) => {
  const angle = (Math.PI / 3) * (side - 0.5);
  return [SIDE * Math.cos(angle), SIDE * Math.sin(angle)];
});

const keyOf = (q, r) => q * 4096 + r;
const centre = (q, r) => [WIDE * (q + r / 2), SIDE * 1.5 * r];
const corner = ({ x, y }, index) => `${Math.round(x + CORNERS[index % 6][0])},${Math.round(y + CORNERS[index % 6][1])}`;

/** Gives each zone with its `cells`, the SVG paths `land` and `border`, and its middle. */
export function terrain(zones) {
  const cells = grow(zones);
  const beside = ({ q, r }) => AROUND.map(([right, down]) => cells.get(keyOf(q + right, r + down)));
  for (let round = 0; round < WORN_BACK; round += 1) {
    const coast = [...cells.values()].filter((cell) => cell.away > 2 * SIDE && beside(cell).includes(undefined));
    for (const { q, r } of coast) cells.delete(keyOf(q, r));
  }
  const byZone = Map.groupBy(cells.values(), (cell) => cell.zone);
  return zones.filter((zone) => byZone.has(zone)).map((zone) => {
    const own = byZone.get(zone);
    const edges = (cell) => beside(cell).map((other, side) =>
      (other?.zone === zone ? "" : `M${corner(cell, side)} ${corner(cell, side + 1)}`));
    const mean = (axis) => own.reduce((total, cell) => total + cell[axis], 0) / own.length;
    return {
      ...zone,
      cells: own,
      towns: zone.points.filter(([, , kind]) => kind === "inn" || kind === "town"),
      land: own.map((cell) => `M${CORNERS.map((_, index) => corner(cell, index)).join(" ")}Z`).join(""),
      border: own.flatMap(edges).join(""),
      x: mean("x"),
      y: mean("y"),
    };
  });
}

function grow(zones) {
  const cells = new Map();
  const steps = Math.ceil(REACH / SIDE);
  for (const zone of zones) {
    for (const [x, y] of zone.points) {
      const row = Math.round(y / (SIDE * 1.5));
      const column = Math.round(x / WIDE - row / 2);
      for (let r = row - steps; r <= row + steps; r += 1) {
        for (let q = column - steps; q <= column + steps; q += 1) {
          const [cellX, cellY] = centre(q, r);
          const away = Math.hypot(cellX - x, cellY - y);
          if (away < (cells.get(keyOf(q, r))?.away ?? REACH)) {
            cells.set(keyOf(q, r), { q, r, x: cellX, y: cellY, away, zone });
          }
        }
      }
    }
  }
  return cells;
}

/** The part of the sheet that holds these zones, with its proportions between those two. */
export function frame(zones, tallest, widest) {
  const extent = (axis) => {
    const values = zones.flatMap((zone) => zone.cells.map((cell) => cell[axis])).sort((a, b) => a - b);
    return [(values[0] + values.at(-1)) / 2, (values.at(-1) - values[0] + 4 * SIDE) * (1 + MARGIN)];
  };
  const [[x, across], [y, down]] = [extent("x"), extent("y")];
  const aspect = Math.min(Math.max(across / down, tallest), widest);
  const width = Math.max(across, down * aspect);
  return { left: x - width / 2, top: y - width / aspect / 2, width, height: width / aspect };
}

/** A place in the zone that a name keeps, so that nobody jumps about between refreshes. */
export function spot(zone, name, inTown) {
  const roll = dice(name);
  const among = (all) => all[Math.floor(roll() * all.length)];
  const cell = among(zone.cells);
  const [x, y] = inTown && zone.towns.length > 0 ? among(zone.towns) : [cell.x, cell.y];
  const [angle, away] = [roll() * 2 * Math.PI, Math.sqrt(roll()) * SIDE * 0.85];
  return { x: x + away * Math.cos(angle), y: y + away * Math.sin(angle) };
}

function dice(text) {
  let state = 0;
  for (const letter of text) state = Math.imul(state ^ letter.codePointAt(0), 0x01000193);
  return () => {
    state = Math.imul(state ^ (state >>> 15), 0x2c1b3c6d) + 0x9e3779b9;
    return ((state ^ (state >>> 13)) >>> 0) / 2 ** 32;
  };
}
