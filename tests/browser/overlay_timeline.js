import { Timeline } from "../../clients/overlay/timeline.js";

/**
 * Feed a timeline a script such as "1:a=1 2:undo1,a=0", in which `wait` lets the delay pass. Documents a and b start at 0.
 * It returns what comes out: "+1" for an entry that is played, and "a=1" for a change. Document c is a character.
 */
export function play(script) {
  const timeline = new Timeline(10);
  const change = (text) => ({
    kind: text[0] === "c" ? "character" : "k",
    id: text[0],
    value: text.endsWith("null") ? null : { n: Number(text.slice(2)) },
  });
  timeline.addSnapshot(0, ["a=0", "b=0"].map(change), 0);
  Array.from(timeline.release(10));
  const out = [];
  let now = 10;
  for (const step of `${script} wait`.split(" ")) {
    if (step === "wait") {
      for (const { entry, changes } of timeline.release((now += 10))) {
        if (entry?.events.length) out.push(`+${entry.seq}`);
        out.push(...changes.map(({ id, value }) => `${id}=${value?.n ?? null}`));
      }
      continue;
    }
    const [seq, ...words] = step.split(/[:,]/);
    const changes = words.filter((word) => word.includes("=")).map(change);
    const entries = words.filter((word) => word.startsWith("undo")).map((word) => Number(word.slice(4)));
    const data = { entries, character: words.includes("acts") ? "c" : null };
    const events = words.includes("blind") ? [] : [{ type: entries.length ? "log.undone" : "x.y", data }];
    if (words.includes("snapshot")) timeline.addSnapshot(Number(seq), changes, now);
    else if (words.includes("reading")) timeline.addReading(Number(seq), { ...changes[0], kind: "read" }, now);
    else timeline.addEntry({ seq: Number(seq), events, changes }, !words.includes("missed"), now);
  }
  return out.join(" ");
}
