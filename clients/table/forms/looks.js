// Choosing a character's colour and picture.

import { h, render } from "../../parts/dom.js";
import { button } from "../controls.js";

/** @import { Input } from "./inputs.js" */

const SIDES = [192, 128, 96, 64];
// Under the server's limit, with room left in the request for the rest of a sheet.
const LONGEST_PICTURE = 30_000;

/** @param {string | undefined} value @returns {Input} */
export function colorInput(value) {
  const element = h("input", { type: "color", value: value ?? "#a3abc2", oninput: () => (value = element.value) });
  return { element, read: () => value };
}

/** @param {string | undefined} value @returns {Input} */
export function pictureInput(value) {
  const shown = h("span", { class: "row", role: "status" });
  const change = (/** @type {string | undefined} */ picture, trouble = "") => {
    value = picture;
    const image = value && h("span", "portrait", h("img", { src: value, alt: "The picture" }));
    render(shown, image, value && button("Remove", () => change(undefined), { class: "small" }), trouble);
    // The form keeps its draft on this event, and the file's own came before the picture was ready.
    shown.dispatchEvent(new Event("input", { bubbles: true }));
  };
  const file = h("input", { type: "file", accept: "image/*" });
  file.onchange = async () => {
    const [chosen] = file.files ?? [];
    if (!chosen) return;
    await shrunk(chosen).then(change, () => change(value, `${chosen.name} cannot be read. Try a PNG or a JPEG.`));
    file.value = "";
  };
  change(value);
  return { element: h("div", "picture-input", file, shown), read: () => value };
}

/** A small square, from the top of a tall picture since that is where the face is. @param {Blob} file */
async function shrunk(file) {
  const image = await createImageBitmap(file);
  const whole = Math.min(image.width, image.height);
  for (const side of SIDES) {
    const canvas = h("canvas", { width: side, height: side });
    const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    context.imageSmoothingQuality = "high";
    context.drawImage(image, (image.width - whole) / 2, (image.height - whole) / 5, whole, whole, 0, 0, side, side);
    // Safari cannot write WebP and gives a PNG, which is too large for a photograph.
    for (const type of ["image/webp", "image/jpeg"]) {
      const picture = canvas.toDataURL(type, 0.85);
      if (picture.length <= LONGEST_PICTURE) return picture;
    }
  }
  throw new RangeError("no size was small enough");
}
