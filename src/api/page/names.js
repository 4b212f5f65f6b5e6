// What to call a resource, and how to shorten names so that they still differ.

const ruler = document.createElement("canvas").getContext("2d");

/** A resource may have no name. */
export const label = (resource) => resource.name || resource.addresses?.[0] || resource.id.slice(0, 8);

/** Maps each of `names` to a form that fits in `width` pixels of `font`, and that no other has. */
export function shorten(names, width, font) {
  ruler.font = font;
  const fits = (text) => ruler.measureText(text).width <= width;
  const distinct = [...new Set(names)];
  const short = new Map(distinct.map((name) => [name, cut(name, fits)]));
  // Names that have come out alike differ in what was cut, so those parts take the place of their ends.
  for (const alike of clashes(short)) {
    const start = commonStart(alike);
    for (const name of alike) short.set(name, cut(name, fits, start));
  }
  for (const alike of clashes(short)) {
    alike.sort().forEach((name, at) => short.set(name, `${cut(name, (text) => fits(`${text} #${at + 1}`))} #${at + 1}`));
  }
  return short;
}

const clashes = (short) => [...Map.groupBy(short.keys(), (name) => short.get(name)).values()].filter((it) => it.length > 1);

/** Keeps the start of a name, and either its end or the word around the letter at `position`. */
function cut(name, fits, position) {
  return fits(name) ? name : (cutBetweenWords(name, fits, position) ?? cutBetweenLetters(name, fits, position));
}

function cutBetweenWords(name, fits, position) {
  const words = name.split(/(?<=[-_. ])/);
  const needed = Math.min([...name].slice(0, position).filter((letter) => "-_. ".includes(letter)).length, words.length - 1);
  const part = (from, to) => words.slice(from, to).join("").replace(/[-_. ]$/, "");
  for (let from = 2; from <= needed; from++) {
    for (let to = words.length; to > needed; to--) {
      const text = `${part(0, 1)}…${part(from, to)}${to < words.length ? "…" : ""}`;
      if (fits(text)) return text;
    }
  }
}

function cutBetweenLetters(name, fits, position) {
  const letters = [...name];
  const part = (from, to) => letters.slice(from, to).join("");
  for (let length = Math.min(letters.length - 1, 60); length > 2; length--) {
    const head = Math.ceil(length / 3);
    const from = Math.min(letters.length - (length - head), Math.max(head, (position ?? Infinity) - 3));
    const to = from + length - head;
    const text = `${part(0, head)}${from > head ? "…" : ""}${part(from, to)}${to < letters.length ? "…" : ""}`;
    if (fits(text)) return text;
  }
  return `${letters[0]}…`;
}

/** How many letters all these names start with. */
function commonStart(names) {
  const [first, ...others] = names.map((name) => [...name]);
  const differing = first.findIndex((letter, at) => others.some((other) => other[at] !== letter));
  return differing < 0 ? first.length : differing;
}
