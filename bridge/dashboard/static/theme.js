// Light or dark: the system's choice until the reader makes one, which is all that is stored.

const root = document.documentElement;

export function restoreTheme() {
  root.dataset.theme = localStorage.getItem("theme") ?? "system";
}

export function switchTheme() {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  if (root.dataset.theme === "system" || root.dataset.theme === system) {
    localStorage.setItem("theme", system === "dark" ? "light" : "dark");
  } else {
    localStorage.removeItem("theme");
  }
  restoreTheme();
}
