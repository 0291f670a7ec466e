import { byId, setText } from "./dom.js";

/** The system's theme, until the button changes it. */
export function followTheme(repaint) {
  const setTheme = (isDark) => {
    document.documentElement.dataset.theme = isDark ? "dark" : "light";
    setText(byId("theme"), isDark ? "Light theme" : "Dark theme");
    repaint();
  };
  const system = matchMedia("(prefers-color-scheme: dark)");
  system.addEventListener("change", () => setTheme(system.matches));
  byId("theme").addEventListener("click", () => setTheme(document.documentElement.dataset.theme !== "dark"));
  setTheme(system.matches);
}
