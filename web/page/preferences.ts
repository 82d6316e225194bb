// Language and theme. They follow the browser, and nothing is stored.

import { find } from "./dom";
import { lang, say, speak } from "./words";

export function offerPreferences(onLanguage: () => void): void {
  const [language, theme] = [find("language", HTMLElement), find("theme", HTMLElement)];
  const system = matchMedia("(prefers-color-scheme: dark)");
  const root = document.documentElement;
  const isDark = () => (root.dataset.theme ? root.dataset.theme === "dark" : system.matches);
  const relabel = () => {
    theme.textContent = say(isDark() ? "light" : "dark");
    language.lang = lang === "en" ? "zh-Hans" : "en";
    find("paste", HTMLTextAreaElement).placeholder = say("pasteHint");
  };

  const wanted = new URLSearchParams(location.search).get("lang") ?? navigator.language;
  speak(wanted.startsWith("zh") ? "zh" : "en");
  relabel();

  system.addEventListener("change", relabel);
  theme.addEventListener("click", () => {
    root.dataset.theme = isDark() ? "light" : "dark";
    relabel();
  });
  language.addEventListener("click", () => {
    speak(lang === "en" ? "zh" : "en");
    relabel();
    onLanguage();
    // So that the address can be sent on in this language.
    history.replaceState(null, "", `?lang=${lang}`);
  });
}
