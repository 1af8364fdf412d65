"""A linked script does what its modules do. What the linker refuses is in tests/browser/test_overlay_link.py."""

import shutil
import subprocess

from tests.support.browser import needed
from vtt_bridge.server.web.linker import link

MODULES = {
    "main.mjs": """
import { all, first as one } from "./deep/index.mjs";
import {
  Counter,
  later,
} from "./deep/counter.mjs";

/** @import { Gone } from "./gone.js" */
/** @type {import("./gone.js").Gone} */
const name = /** @type {import("./gone.js").Name} */ ("main"); // Not import("./gone.js").
/*
import what is needed, and never import.meta
*/
later().then((word) => console.log(name, one.name, all, Counter.made, word));
""",
    "deep/index.mjs": """
import { Counter } from "./counter.mjs";
export { name as all } from "./counter.mjs";

const name = "index";
export const first = {
  name,
  import: new Counter(),
};
""",
    "deep/counter.mjs": """
const name = "image/*";
export class Counter {
  static made = 0;
  number = ++Counter.made;
}
export async function later() {
  return await "ws://later";
}
export { name };
""",
}


def test_node_prints_the_same_for_the_modules_and_for_the_linked_script(tmp_path):
    node = needed(shutil.which("node"), "Node")
    (tmp_path / "deep").mkdir()
    for name, text in MODULES.items():
        (tmp_path / name).write_text(text)
    (tmp_path / "linked.mjs").write_text(link(tmp_path / "main.mjs"))
    for name in ("main.mjs", "linked.mjs"):
        assert subprocess.check_output([node, tmp_path / name], text=True) == "main index image/* 1 ws://later\n"
