// Line icons on a 24-unit grid.

import { svg } from "./dom.js";

const PATHS = {
  overview: "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18Zm4 5-2.5 5.5L8 16l2.5-5.5Z",
  plan: "M6 3h9l4 4v14H6ZM12.5 8v5M10 10.5h5M10 17h5",
  zones: "M12 21s7-6 7-11a7 7 0 0 0-14 0c0 5 7 11 7 11Zm0-13.5a2.5 2.5 0 1 0 0 5 2.5 2.5 0 0 0 0-5Z",
  groups: "M6 21V4h13l-3 4.5 3 4.5H6",
  shape: "M5 20v-7M10 20V5M15 20V9M20 20v-4",
  calendar: "M4 6h16v14H4ZM4 10.5h16M8 3.5v4M16 3.5v4",
  backups: "M3 5h18v4H3ZM5 9v11h14V9M10 13h4",
  map: "m3 6 6-2 6 2 6-2v14l-6 2-6-2-6 2ZM9 4v14M15 6v14",
  roster: "M9 4a3.5 3.5 0 1 0 0 7 3.5 3.5 0 0 0 0-7ZM2.5 20a6.5 6 0 0 1 13 0M16 4.5a3.5 3.5 0 0 1 0 6M18 14.5c2 1 3.5 3 3.5 5.5",
  journal: "M12 6c-2-1.5-5-2-9-2v14c4 0 7 .5 9 2 2-1.5 5-2 9-2V4c-4 0-7 .5-9 2Zm0 0v14",
  console: "M3 5h18v14H3ZM7 9.5l3 2.5-3 2.5M13 15h4",
  theme: "M20 14.5A8.5 8.5 0 0 1 9.5 4 8.5 8.5 0 1 0 20 14.5Z",
  leave: "M10 4H5v16h5M15 8l4 4-4 4M19 12H9",
};

export const icon = (name) =>
  svg("svg.icon", { viewBox: "0 0 24 24", "aria-hidden": "true" }, svg("path", { d: PATHS[name] }));
