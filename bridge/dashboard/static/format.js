// Numbers, times and names in words.

/** Null is a count that nobody can tell, which is not zero. */
export const number = (value) => (value === null ? "?" : Math.round(value).toLocaleString("en"));

export const counted = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;

export const sum = (values) => values.reduce((total, value) => total + value, 0);

export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** `alliance/persistent` and `tavern_affinity` as people would write them. */
export const words = (name) => capital(name.replaceAll(/[_/]/g, " "));

export const shortId = (id) => id.slice(0, 12);

export const twoDigits = (value) => String(value).padStart(2, "0");

/** Takes Unix seconds or an ISO time. */
export const dateOf = (time) => new Date(typeof time === "number" ? time * 1000 : time);

export const clock = (time) => dateOf(time).toLocaleTimeString("en-GB");

export const day = (time) =>
  dateOf(time).toLocaleDateString("en-GB", { day: "numeric", month: "short" });

export function duration(seconds) {
  if (seconds < 90) return `${Math.max(Math.round(seconds), 0)} s`;
  if (seconds < 90 * 60) return `${Math.round(seconds / 60)} min`;
  if (seconds < 48 * 3600) return `${Math.round(seconds / 3600)} h`;
  return `${Math.round(seconds / 86400)} days`;
}

export const valueText = (value) =>
  typeof value === "string" ? value : value == null ? "(none)" : JSON.stringify(value);
