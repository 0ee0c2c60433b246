// Finds account ids and replaces them with stand-ins.

/** Twelve digits, or three groups of four as the console shows them. A URL or Unicode escape may end in a digit. */
const ACCOUNT_ID = /(?<=^|\D|%[\da-f]{2}|\\u[\da-f]{4})\d{4}([- ]?)\d{4}\1\d{4}(?!\d)/gi;
const UUID_OR_HASH = /[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}|[\da-f]{32,}/gi;
const ANY_SPELLING = /\d{12,}|\d{4}([- ])\d{4}\1\d{4}/g;
/** Ids from AWS's documentation, which are nobody's. */
const STAND_INS = ["111122223333", "444455556666", "777788889999"];

const digitsOf = (text: string) => text.replace(/\D/g, "");

/** Applies `change` to every string of a JSON value. Keys are the page's own. */
function mapStrings<T>(value: T, change: (text: string) => string): T {
  return JSON.parse(JSON.stringify(value, (_key, part) => (typeof part === "string" ? change(part) : part)));
}

function idsIn(value: object): Set<string> {
  const ids = new Set<string>();
  mapStrings(value, (text) => {
    for (const [id] of text.replace(UUID_OR_HASH, "_").matchAll(ACCOUNT_ID)) ids.add(digitsOf(id));
    return "";
  });
  return ids;
}

export function countAccountIds(value: object): number {
  return [...idsIn(value)].filter((id) => !STAND_INS.includes(id)).length;
}

/** Equal ids stay equal and different ones different, so that the verdict does not change. */
export function maskAccountIds<T extends object>(value: T): T {
  const ids = idsIn(value);
  const spare = STAND_INS.filter((id) => !ids.has(id));
  let next = 999900000000;
  const standIn = () => {
    do next++;
    while (ids.has(String(next)));
    return String(next);
  };
  const masks = new Map([...ids].filter((id) => !STAND_INS.includes(id)).map((id) => [id, spare.shift() ?? standIn()]));
  const mask = (found: string, separator: string | undefined) => {
    if (separator) return masks.get(digitsOf(found))?.match(/\d{4}/g)?.join(separator) ?? found;
    // An id that is known from elsewhere is masked among other digits too.
    return [...masks].reduce((digits, [id, masked]) => digits.replaceAll(id, masked), found);
  };
  return mapStrings(value, (text) => text.replace(ANY_SPELLING, mask));
}
