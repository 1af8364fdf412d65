// The conditions that the test waits for, and the faults that it looks for, inside a page.
// It is added to the page's own script, since WebKit's driver reports no errors.
{
  const faults = () => JSON.parse(sessionStorage.faults ?? "[]");
  const report = (fault) => (sessionStorage.faults = JSON.stringify([...faults(), String(fault)]));
  addEventListener("error", (event) => report(event.message));
  addEventListener("unhandledrejection", (event) => report(event.reason));
  addEventListener("securitypolicyviolation", (event) => report(`violates ${event.effectiveDirective}`));

  // A modal dialog shuts out the rest of the page.
  const front = () => [...document.querySelectorAll("dialog[open]")].at(-1) ?? document.body;
  const isShown = (element) => element.checkVisibility({ visibilityProperty: true }) && !element.closest(".unseen");
  const shown = (selector, scope = front()) =>
    [...document.querySelectorAll(selector)].filter((each) => scope.contains(each) && isShown(each));
  const wordsOf = (element) => element.textContent.replace(/\s+/g, " ").trim();
  const nameOf = (control) => control.getAttribute("aria-label") ?? wordsOf(control.labels?.[0] ?? control);

  const conditions = {
    /** The last control with this name, or else the first whose name has it. */
    control(name) {
      const all = shown("button, summary, input, select, textarea").filter(
        (each) => !each.matches(":disabled, [aria-disabled=true]"),
      );
      const found = all.findLast((each) => nameOf(each) === name) ?? all.find((each) => nameOf(each).includes(name));
      found?.scrollIntoView({ block: "center" });
      return found;
    },
    shows: (selector, words) => shown(selector).some((each) => wordsOf(each).includes(words)),
    lacks: (selector) => !document.querySelector(selector),
    isWide: (width) => innerWidth === width,
    hasFaults: (count) => faults().length >= count,
  };

  // Only a table is meant to scroll sideways.
  const sticksOut = (element) =>
    !element.closest(".scroller") &&
    (element.getBoundingClientRect().right > innerWidth + 1 ||
      (getComputedStyle(element).overflowX === "auto" && element.scrollWidth > element.clientWidth + 1));
  const makesAPhoneZoom = (field) => innerWidth < 500 && parseFloat(getComputedStyle(field).fontSize) < 16;
  const FIELDS = "input:not([type=checkbox], [type=radio], [type=color], [type=file]), select, textarea";

  /** The control that the test is about to click, until the click arrives. */
  let aim;
  // An answer from the server can move a control just as it is clicked. That click must not press something else.
  const checkAim = (event) => {
    if (!aim || aim.contains(event.target)) return void (aim = undefined);
    event.preventDefault();
    event.stopPropagation();
  };
  addEventListener("click", checkAim, { capture: true });

  window.probe = {
    aimAt: (control) => void (aim = control),
    hasMissed: () => Boolean(aim),

    /** Answer with what a condition gives once it holds, or else with the text on the screen. */
    until(name, values, seconds, answer) {
      const deadline = Date.now() + 1000 * seconds;
      const look = () => {
        const found = conditions[name](...values);
        if (found) answer({ found });
        else if (Date.now() > deadline) answer({ instead: [...faults(), front().innerText].join("\n") });
        else setTimeout(look, 25);
      };
      look();
    },

    /** The errors and violations in this tab so far, and what is now drawn wrongly. */
    faults() {
      const flaws = {
        "sticks out sideways": shown("*").filter(sticksOut),
        "has text so small that an iPhone zooms in": shown(FIELDS).filter(makesAPhoneZoom),
        "has the system's look": shown("select").filter((each) => getComputedStyle(each).appearance !== "none"),
      };
      const described = Object.entries(flaws).flatMap(([flaw, elements]) =>
        elements
          .slice(0, 3)
          .map((each) => `${each.localName}.${each.className} "${nameOf(each).slice(0, 40)}" ${flaw}`),
      );
      return [...faults(), ...described];
    },
  };
}
